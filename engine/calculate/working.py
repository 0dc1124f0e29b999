"""A sum that the model has talked through. A small model reasons far better in its own words than in a formula.

Code picks out the equations and works each out again. The model's result is only a name for the true one.
"""

import ast
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, permutations

from engine.calculate import dates
from engine.calculate.expression import SIGNS, parsed
from engine.calculate.figures import CONSTANTS, Figures, number_of
from engine.calculate.question import is_number, value_of
from engine.calculate.value import PERCENT, Needless, Unworkable, Value
from engine.reader.prompts.calculations import RESULT
from engine.text.figures import figures_in
from engine.text.plain import plain

_SIGNS = str.maketrans("x×−÷", "**-/")
_CENT = Decimal("0.006")  # The model rounds its results.


class Working(Figures):
    def spans(self) -> str:
        """The time between the question's two dates, or since its one. The model would miscount it."""
        self._results: list[tuple[Decimal, Value]] = []
        self._spans, days = list[Value](), [one.date for one in self.offered if one.date and not one.line]
        if len(days) not in (1, 2):
            return ""
        first, last = (self.value(parsed(f'"{day}"' if day else "today")) for day in (*days, "")[:2])
        self._today, self.notes = self.notes, []
        self._spans = [span for name in ("days", "months", "years") if (span := dates.span(name, first, last)).number]
        return f"\nFrom {first.words} to {last.words} is {', or '.join(map(str, self._spans))}."

    def worked(self, written: str) -> Value:
        working, _, answer = written.rpartition(RESULT)
        self._said = [one for one in _tokens(working) if one[-1] not in "+-*/()"]
        for before, after in (pair for line in working.split("\n") for pair in pairwise(map(_tokens, line.split("=")))):
            with suppress(Unworkable, StopIteration, ArithmeticError):
                self._equation(before, after)
        if not (final := [one for one in _tokens(answer) if one[-1] not in "+-*/()"]):
            raise Needless if working else Unworkable
        result, last = self.operand(final[0], True), self._results[-1][1] if self._results else None
        if last and result.amount != last.amount and all(result is not one for _, one in self._results):
            if any(one.line and value_of(one.figure).amount == result.amount for one in self.taken[-1:]):
                return self.function("min" if result.number < last.number else "max", [last, result])
        if last and result is not last:
            self.doubts.append(f"The result does not use {last}, which was worked out on the way.")
        return replace(result, words=result.words[1:-1]) if result is last else result

    def _equation(self, before: list[str], after: list[str]) -> None:
        tree = next(tree for at in range(len(before)) if isinstance(tree := _tree(before[at:]), ast.BinOp))
        said = next(one for one in after if one[-1] not in "+-*/()")
        result, name = self.value(tree), number_of(said)
        if said[-1] == "%" and result.unit != PERCENT and result.number in (name, name * 100):
            result = replace(result, amount=name * 100, unit=PERCENT, text="")
        if abs(name - _fraction(result)) > _CENT:
            if _tree(after[:3]) or after[0] == "(":
                return  # It only wrote the same again, a little simpler.
            self.doubts.append(f"The model made {result} into {said}, so it may have gone on wrongly.")
        self._results.append((name, replace(result, words=f"({result.words})")))

    def operand(self, written: str, signed: bool) -> Value:
        number, slack = number_of(written), _CENT * (number_of(written) > 1)
        if earlier := next((one for name, one in reversed(self._results) if abs(name - number) <= slack), None):
            return earlier
        if span := next((one for one in self._spans if one.number == number and not self.fitting(written)), None):
            self.notes += self._today
            self.doubts.append(f"Check {span.words}. The first day is not counted.")
            return self.step(span.words[0].upper() + span.words[1:], span)
        if not self.fitting(written) and (found := next(self._implied(number), None)):
            self.doubts.append(f"{found} is not in the sources, and was taken to be {found.words}.")
            return replace(found, words=f"({found.words})")
        value = super().operand(written, signed)
        return value if _fraction(value) == number else Value(number, written)  # 8 for 8%, or 45 for 45 cents.

    def _implied(self, number: Decimal) -> Iterator[Value]:
        """A figure that the model did in its head from two that it has mentioned or was given."""
        for _, one in self._results[-1:]:
            if one.number % 1 and number in (math.floor(one.number), math.ceil(one.number)):
                yield self.step(f"{one} rounded", Value(number, f"{one.words} rounded", asked=True))
        given = [str(value_of(one).number) + "%" * (value_of(one).unit == PERCENT) for one in self.question.given]
        known = [one for one in (*given, *self._said) if self.fitting(one) or number_of(one) in dict(self._results)]
        for a, b in permutations(dict.fromkeys([*known, "1"]), 2) if number not in CONSTANTS else ():
            for sign, (_, apply) in SIGNS.items():
                if number_of(b) and apply(number_of(a), number_of(b)) == number and (b != "1" or "%" in a):
                    yield self.value(ast.BinOp(parsed(a), sign(), parsed(b)))


def _fraction(value: Value) -> Decimal:
    return value.number / (100 if value.unit == PERCENT else 1)


def _tree(tokens: list[str]) -> ast.expr | None:
    with suppress(SyntaxError):
        tree = parsed(" ".join(tokens)) if len(tokens) > 2 else None
        numbers = [one[-1] not in "+-*/()" for one in tokens]
        return None if any(a and b for a, b in pairwise(numbers)) else tree
    return None


def _tokens(text: str) -> list[str]:
    """Numbers, signs and brackets. Words are dropped."""
    text = plain(text).replace("(", " ( ").replace(")", " ) ").replace("*", " * ")
    tokens, at = list[str](), 0
    for figure in (*filter(is_number, figures_in(text, "en")), None):
        gap = text[at : figure.end - len(figure.text) if figure else None].translate(_SIGNS).split()
        tokens += [word for word in gap if len(word) == 1 and word in "+-*/()"]
        if figure:
            value, at = value_of(figure), figure.end
            tokens.append(f"{value.number:f}" + "%" * (value.unit == PERCENT))
    return tokens
