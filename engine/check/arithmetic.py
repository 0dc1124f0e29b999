"""Sums, differences, ratios and percentage changes of cited figures, worked out by code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import regex

from engine.check import lexicon
from engine.check.amounts import rounds_to
from engine.check.numbers import nearness, share
from engine.check.sources import Source, Witness, claimed, witnesses
from engine.check.words import Text, Token, read
from engine.text.figures import Figure
from engine.text.units import MONEY

_CHANGE = r"chang|increas|decreas|grow|grew|ris[e]|rose|f[ae]ll|drop|declin"
_ASKS = {
    "percentage change": rf"(?:percent\w*|%) (?:\w+ )?(?:{_CHANGE})|growth rate|what percent\w* did|in percent",
    "share": r"as a (?:percent\w*|share|proportion) of|what (?:percent\w*|share|proportion) of",
    "ratio": r"\bratio (?:of|between)|how many times",
    "difference": rf"difference|how (?:much|many) (?:more|less|fewer|higher|lower)|how (?:much|many) .*\b(?:{_CHANGE})"
    rf"|\b(?:{_CHANGE})\w* (?:in|of) .*\b(?:from|between)\b",
    "sum": r"\bsum of|combined|together|altogether|\bin total|\bplus\b|\btotal\b.*\band\b",
}
_ASKS_WHY = regex.compile(r"(?i)\b(?:why|caus|reason|dr[io]ve|explain)")
_OPERATION_WORDS = regex.compile(
    rf"(?:{_CHANGE}|percent|differen|ratio|share|proportion|sum|combin|together|altogether|plus|times|rate"
    r"|more|less|fewer|higher|lower|compar).*"
)
_SAYS = {
    "percentage change": regex.compile(rf"(?i)\b(?:{_CHANGE}|up\b|down\b|more|less|higher|lower)"),
    "share": regex.compile(r"(?i)\bof\b"),
    "ratio": regex.compile(r"(?i)ratio|times|twice"),
    "difference": regex.compile(
        rf"(?i)\b(?:{_CHANGE}|differen|up\b|down\b|more|less|fewer|higher|lower|exceed|remain)"
    ),
    "sum": regex.compile(r"(?i)\b(?:total|sum|combined|together|altogether|in all)"),
}
_RISE = regex.compile(r"(?i)\b(?:increas|grow|grew|rise|rose|up\b)")
_FALL = regex.compile(r"(?i)\b(?:decreas|f[ae]ll|drop|declin|down\b)")


@dataclass(frozen=True)
class Calculation:
    text: str  # The result, with its inputs.
    sources: tuple[int, ...]


@dataclass(frozen=True)
class Operand:
    witness: Witness
    token: Token
    figure: Figure

    @property
    def scale(self) -> float:
        return (
            self.witness.setting.scale if self.figure.scale == 1 and self.figure.kind == "amount" else self.figure.scale
        )

    @property
    def value(self) -> float:
        negative = self.figure.sign == "-" or (self.figure.sign == "(" and self.witness.quote.label_end > 0)
        return self.figure.number * self.scale * (self.figure.unit.factor if self.figure.unit else 1) * (-1) ** negative

    @property
    def year(self) -> int | None:
        part = share(self.witness.quote, self.token)
        years = {
            t.figure.dates[0][0] for t in self.witness.quote.tokens if t.at in part and t.figure and t.figure.dates
        }
        return years.pop() if len(years) == 1 else None


def calculate(question: str, sources: Sequence[Source]) -> Calculation | None:
    """The result that an English question asks for, if it plainly asks for one and points to exactly two figures."""
    operation = next((name for name, pattern in _ASKS.items() if regex.search(pattern, question, regex.I)), None)
    if operation is None or _ASKS_WHY.search(question):
        return None
    asked = read(question, "en")
    pair = _pointed_to(asked, witnesses(sources, "en"))
    if pair is None:
        return None
    a, b = pair
    if operation in ("percentage change", "difference") and a.year and b.year and a.year < b.year:
        a, b = b, a
    elif operation == "percentage change" and not (a.year and b.year and a.year > b.year):
        return None  # Nothing says which is the base.
    elif (operation == "share" and not regex.search("(?i)as a", question)) or (
        operation == "difference" and not (a.year and b.year and a.year != b.year) and a.value < b.value
    ):
        a, b = b, a
    if _result(operation, a, b) is None:
        return None
    return Calculation(f"The {operation} is {_shown(operation, a, b)}: {_formula(operation, a, b)}.", _cited(a, b))


def derive(figure: Figure, claim: Text, question: Text, candidates: Sequence[Witness]) -> Calculation | None:
    """The working behind a figure that no source gives.

    The sentence has to name the operation and single out its two inputs. Among the numbers of a table, some pair
    gives almost any result by chance.
    """
    stated = [
        o for o in _operands(candidates) if any(o.token in o.witness.find(t, o.witness.quote) for t in claim.tokens)
    ]
    pairs = [_pointed_to(text, candidates) for text in (claim, question)]
    for few in (stated, _operands(candidates)):
        if len(distinct := list({operand.value: operand for operand in few}.values())) == 2:
            pairs.append((distinct[0], distinct[1]))
    for a, b in (order for pair in pairs if pair for order in permutations(pair)):
        for operation, says in _SAYS.items():
            result = _result(operation, a, b)
            if result is None or not says.search(f"{claim.text} {question.text}"):
                continue
            if operation in ("difference", "percentage change") and not _right_way(claim, a, b, result):
                continue
            if _states(figure, abs(result), operation, a):
                return Calculation(f"{_formula(operation, a, b)} = {_shown(operation, a, b)}", _cited(a, b))
    return None


def operation_word(token: Token) -> bool:
    return bool(_OPERATION_WORDS.fullmatch(token.lower) or _RISE.match(token.lower))


def _operands(candidates: Sequence[Witness]) -> list[Operand]:
    return [
        Operand(witness, token, figure)
        for witness in candidates
        for token in witness.quote.tokens
        if (figure := token.figure) and figure.kind not in ("date", "ordinal", "clock") and not figure.weak
        if token.at >= witness.quote.label_end
    ]


def _pointed_to(text: Text, candidates: Sequence[Witness]) -> tuple[Operand, Operand] | None:
    """The two figures that the text's words fit best, in the order it names them; None if that is not exactly two."""
    words = [t for t in claimed(text) if not operation_word(t) and (not t.figure or t.figure.dates)]
    fits = [
        (o, {i for i, n in enumerate(nearness(words, o.witness, o.token)) if n == 2}) for o in _operands(candidates)
    ]
    best = [(operand, fit) for operand, fit in fits if fit and not any(fit < other for _, other in fits)]
    # Of rows that fit alike, "Revenue" is meant rather than "Deferred revenue".
    best = [(o, fit) for o, fit in best if _unasked(o, text) == min(_unasked(p, text) for p, f in best if f == fit)]
    best = list({operand.value: (operand, fit) for operand, fit in reversed(best)}.values())
    if len(best) != 2:
        return None
    (a, a_fit), (b, b_fit) = best
    named = [i for i, word in enumerate(words) if word.kind != "word"]
    if a_fit == b_fit or not all(a.witness.knows(words[i]) or b.witness.knows(words[i]) for i in named):
        return None
    if any(words[i].figure and i not in a_fit | b_fit for i in named) and (a.year or b.year):
        return None  # A period was asked for that neither figure is from.
    plain = [a.witness.knows(word) or b.witness.knows(word) for word in words if word.kind == "word"]
    if plain and 2 * sum(plain) <= len(plain):
        return None  # The years fit, but the row is about something else.
    return (a, b) if min(a_fit - b_fit) < min(b_fit - a_fit) else (b, a)


def _unasked(operand: Operand, text: Text) -> int:
    quote = operand.witness.quote
    return sum(token.content and token.key not in text.keys for token in quote.tokens[: quote.label_end])


def _result(operation: str, a: Operand, b: Operand) -> float | None:
    units = {operand.figure.unit.dimension for operand in (a, b) if operand.figure.unit}
    if a.figure.kind != b.figure.kind or len(units) > 1:
        return None
    if operation in ("sum", "difference"):
        return a.value + b.value if operation == "sum" else a.value - b.value
    if b.value <= 0:
        return None
    return {"ratio": a.value, "share": 100 * a.value, "percentage change": 100 * (a.value - b.value)}[
        operation
    ] / b.value


def _right_way(claim: Text, a: Operand, b: Operand, result: float) -> bool:
    """Whether `b` is the earlier figure, and the sentence's "rose" or "fell" agrees with the result."""
    if a.year and b.year and a.year != b.year:
        if a.year < b.year:
            return False
    elif a.witness is b.witness and "from" in [t.lower for t in a.witness.quote.tokens[: a.token.at][-1:]]:
        return False
    falls = bool(_FALL.search(claim.text) or claim.lowers & lexicon.LOSS_WORDS)
    return not (result < 0 and _RISE.search(claim.text)) and not (result > 0 and falls and not _RISE.search(claim.text))


def _states(figure: Figure, result: float, operation: str, a: Operand) -> bool:
    percent = figure.kind == "percent"
    if operation in ("share", "percentage change"):
        return percent and rounds_to(result, replace(figure, bound=figure.bound or "~"))
    if operation == "ratio":
        return figure.unit is None and rounds_to(result, figure)
    ours, theirs = figure.unit, a.figure.unit
    if ours and theirs and ours.dimension != theirs.dimension and (figure.kind, a.figure.kind) != ("points", "percent"):
        return False
    if percent != (a.figure.kind == "percent") and figure.kind != "points":
        return False
    unit = ours or theirs
    return any(rounds_to(result / scale / (unit.factor if unit else 1), figure) for scale in (1, a.scale))


def _shown(operation: str, a: Operand, b: Operand) -> str:
    result = _result(operation, a, b) or 0.0
    if operation not in ("sum", "difference"):
        return _digits(result) + ("" if operation == "ratio" else "%")
    model = a if a.figure.unit or not b.figure.unit else b
    unit = model.figure.unit
    number = result / model.scale / (unit.factor if unit else 1)
    if model.figure.kind == "percent" and operation == "difference":
        return f"{_digits(number)} percentage points"
    parts = regex.fullmatch(r"(\D*)\d(?:[\d,.']*\d)?(.*)", regex.sub(r"[()]|^-", "", model.figure.text))
    before, after = (
        parts.groups() if parts else ("", regex.sub(r"^.*?(?= \w+$|$)", "", model.figure.text) if unit else "")
    )
    if model.scale != model.figure.scale:
        after = f" {model.witness.setting.scale_word}{after}"
    money = unit is not None and unit.dimension in MONEY
    return f"{'-' if number < 0 else ''}{before if money else ''}{_digits(abs(number), 6)}{after}"


def _digits(number: float, decimals: int = 2) -> str:
    return f"{number:,.{decimals}f}".rstrip("0").rstrip(".")


def _formula(operation: str, a: Operand, b: Operand) -> str:
    x, y = (o.figure.text + (f" in {o.year}" if o.year and a.year != b.year else "") for o in (a, b))
    return {
        "sum": f"{x} + {y}",
        "difference": f"{x} − {y}",
        "ratio": f"{x} ÷ {y}",
        "share": f"{x} ÷ {y}",
        "percentage change": f"({x} − {y}) ÷ {b.figure.text}",
    }[operation]


def _cited(a: Operand, b: Operand) -> tuple[int, ...]:
    return tuple(dict.fromkeys((a.witness.index, b.witness.index)))
