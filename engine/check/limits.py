"""A rule's limit, such as "at least 30 days", against the figures of a clause."""

from typing import NamedTuple

from engine.check.lexicon import NEGATORS
from engine.text.figures import Figure, figures_in
from engine.text.plain import plain
from engine.text.terms import WORD
from engine.text.units import UNITS

_DAY = UNITS["day"].factor
_SECONDS = {"time": 1.0, "months": 365 / 12 * _DAY, "working days": 7 / 5 * _DAY}
_ROUGHLY = 0.05  # Months and working days are no exact number of days.


class Compared(NamedTuple):
    holds: bool
    words: str


def against(rule: str, clause: str, language: str) -> Compared | None:
    """None unless the rule sets one limit, and all the clause's figures of that kind fall on one side of it."""
    limits = [one for one in figures_in(plain(rule), language) if one.bound in ("<", ">") and one.unit]
    if len(limits) != 1:
        return None
    limit, found = limits[0], dict[bool, Figure]()
    before = WORD.findall(plain(rule)[: limit.start].lower().replace("n't", " not"))
    if any(word in NEGATORS.get(language, ()) for word in before):  # It may or may not turn the limit round.
        return None
    for figure in figures_in(plain(clause), language):
        if (ratio := _ratio(figure, limit)) is not None:
            found.setdefault(ratio >= 1 if limit.bound == ">" else ratio <= 1, figure)
    if len(found) != 1:
        return None
    ((holds, figure),) = found.items()
    words = ("at least", "less than") if limit.bound == ">" else ("no more than", "more than")
    return Compared(holds, f"The figure of {figure.text} is {words[not holds]} the rule's {limit.text}.")


def _ratio(figure: Figure, limit: Figure) -> float | None:
    if not (figure.unit and limit.unit and limit.value):
        return None
    ratio = figure.value * figure.unit.factor / (limit.value * limit.unit.factor)
    if figure.unit.dimension == limit.unit.dimension:
        return round(ratio, 9)
    if not {figure.unit.dimension, limit.unit.dimension} <= _SECONDS.keys():
        return None
    ratio *= _SECONDS[figure.unit.dimension] / _SECONDS[limit.unit.dimension]
    return 1.0 if abs(ratio - 1) < _ROUGHLY else ratio
