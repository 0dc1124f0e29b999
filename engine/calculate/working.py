"""A sum that the model has talked through. A small model reasons far better in its own words than in a formula.

Code picks out the equations and works each out again. The model's result is only a name for the true one.
"""

import ast
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise, permutations

from engine.calculate import dates
from engine.calculate.expression import SIGNS, parsed
from engine.calculate.figures import Figures, Operand, number_of
from engine.calculate.question import Question, is_number, value_of
from engine.calculate.value import CONSTANTS, PERCENT, Needless, Unworkable, Value
from engine.reader.prompts.calculations import RESULT
from engine.text.figures import figures_in
from engine.text.plain import plain

_SIGNS = str.maketrans("x×−÷", "**-/")
_CENT = Decimal("0.006")  # The model rounds its results.


class Working(Figures):
    def __init__(self, question: Question, found: list[Operand]) -> None:
        super().__init__(question, found)
        self._results, self._said = list[tuple[Decimal, Value]](), list[str]()
        own = [one for one in self.offered if one.day and not one.line]
        days = [Value(one.day, one.date) for one in own if one.figure.dates[0][2]]
        first, last, *_ = *days, *[Value(date.today(), f"today ({Value(date.today())})")] * 2
        self._spans = [one for one in dates.spans(first, last) if one.number and len(days) < 3]
        spans = ", or ".join(map(str, self._spans))  # The model would miscount them.
        self.hint = f"\nFrom {first.words} to {last.words} is {spans}." * bool(spans)
        for month in own[:1] if not days else ():
            length = Value(Decimal(Value(month.day).day.day), f"the days of {month.figure.text}", "{} days", asked=True)
            self._spans.append(length)

    def worked(self, written: str) -> Value:
        working, _, answer = written.replace("\n=", " =").rpartition(RESULT)
        if not working:  # It has left the result in its last equation.
            working, answer = answer, answer.rpartition("=")[2] * ("=" in answer)
        self._said = _numbers(_tokens(working))
        for line in working.split("\n"):
            for before, after in pairwise(map(_tokens, line.split("="))):
                with suppress(Unworkable, StopIteration, LookupError, ArithmeticError):
                    self._equation(before, after)
        if not (final := _numbers(_tokens(answer))):
            raise Needless if working else Unworkable
        try:
            result, worked = self.operand(final[0], True), [one for _, one in self._results]
        except Unworkable:
            return self._as_set_up(working)
        if not worked or result is worked[-1]:
            return replace(result, words=result.words[1:-1]) if worked else result
        if result not in worked and self.fitting(final[0]):  # A cap or a minimum takes the result's place.
            return self.function("min" if result.number < worked[-1].number else "max", [worked[-1], result])
        self.doubts.append(f"The result does not use {worked[-1]}, which was worked out on the way.")
        return result

    def _as_set_up(self, working: str) -> Value:
        """The model went astray in its own arithmetic, so its last expression over the sources' figures is taken."""
        for tokens in reversed([_tokens(part) for line in working.split("\n") for part in line.split("=")]):
            if isinstance(tree := _tree(tokens), ast.BinOp):
                self.steps, self.taken, self._constants, self._results = [], [], [], []
                self.doubts = ["The model's own arithmetic went wrong, so only its formula was used."]
                with suppress(Unworkable):
                    return self.value(tree)
        raise Unworkable

    def _equation(self, before: list[str], after: list[str]) -> None:
        tree = next(tree for at in range(len(before)) if isinstance(tree := _tree(before[at:]), ast.BinOp))
        result, name = self.value(tree), number_of(said := _numbers(after)[0])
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
            self.question.used.update(self.question.dated)
            self.doubts.append(f"Check {span.words}." + " The first day is not counted." * (" to " in span.words))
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
        said = _numbers(_tokens(self.question.text)) + self._said
        known = [one for one in said if self.fitting(one) or number_of(one) in dict(self._results)]
        for a, b in permutations(dict.fromkeys([*known, "1"]), 2) if str(number) not in CONSTANTS else ():
            for sign, (_, apply) in SIGNS.items():
                if number_of(b) and apply(number_of(a), number_of(b)) == number and (b != "1" or "%" in a):
                    yield self.value(ast.BinOp(parsed(a), sign(), parsed(b)))


def _fraction(value: Value) -> Decimal:
    return value.number / (100 if value.unit == PERCENT else 1)


def _numbers(tokens: list[str]) -> list[str]:
    return [one for one in tokens if one not in "+-*/()"]


def _tree(tokens: list[str]) -> ast.expr | None:
    with suppress(SyntaxError):
        return (
            None
            if len(tokens) < 3 or any(_numbers([*two])[1:] for two in pairwise(tokens))
            else parsed(" ".join(tokens))
        )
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
