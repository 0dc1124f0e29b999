"""Whether two figures are the same, across units, scales and rounding."""

import math
from dataclasses import dataclass

import regex

from engine.check.words import Text
from engine.text.dates import Date
from engine.text.figures import CLOCK, ORDINAL, Figure
from engine.text.units import MONEY, SCALES, UNITS, Unit

ROUNDING = 0.05  # 1.2 million may stand for 1,234,000, but 2 million not for 2,400,000.
HEDGED_ROUNDING = 0.1  # After "about", "over" or "nearly".

_TABLE_SCALE = regex.compile(
    r"(?i)(?:\bin |[$€£¥] ?|\b(?:usd|eur|gbp|chf) |\()(?:[$€£] ?)?"
    r"(?P<word>thousands?|millions?|billions?|tausend|tsd|mio|millionen|mrd|bn|mn|(?<=[$€£])[mk])\b"
    r"|(?P<zeros>(?<![\d,.]|\d')000s?\b)|单位:\s?\D{0,3}?(?P<word>百万|万|亿)"
)
_TABLE_SCALES = SCALES | {"m": 1e6, "k": 1e3}


@dataclass(frozen=True)
class Setting:
    """What a source says once for all of its figures."""

    scale: float = 1.0  # "In thousands".
    scale_word: str = ""
    units: frozenset[Unit] = frozenset()  # Named apart from any number: "Dose (mg)".
    years: frozenset[int] = frozenset()


def setting_of(quote: Text, context: Text) -> Setting:
    scale, word = 1.0, ""
    if match := _TABLE_SCALE.search(quote.text) or _TABLE_SCALE.search(context.text):
        scale = 1e3 if match["zeros"] else _TABLE_SCALES.get(match["word"].lower(), 1.0)
        word = {1e3: "thousand", 1e6: "million", 1e9: "billion"}.get(scale, match["word"])
    written = (quote.lowers | context.lowers | set(regex.findall("[%$€£¥]", quote.text + context.text))) - {
        "m",
        "l",
        "h",
    }
    years = {date[0] for figure in quote.figures + context.figures for date in figure.dates if date[0]}
    return Setting(scale, word, frozenset(UNITS[form] for form in written if form in UNITS), frozenset(years))


def same_figure(claim: Figure, source: Figure, setting: Setting) -> bool:
    """Whether `source` bears out `claim`. Signs and bounds are judged apart, since words around them can stand in."""
    if claim.dates and source.dates:
        if len(claim.dates) == len(source.dates) == 2:  # Both are like 03/04/2024, and so in the same order.
            return claim.dates[0] == source.dates[0]
        return any(_same_date(a, b, setting) for a in claim.dates for b in source.dates)
    if (claim.dates and not claim.number) or (source.dates and not source.number):
        return claim.unit in (None, ORDINAL) and any(claim.number == date[2] for date in source.dates)
    factor = _conversion(claim.unit, source.unit, setting)
    if factor is None:
        return False
    scales = {1.0, setting.scale} if source.scale == 1 and source.kind == "amount" else {1.0}
    return any(rounds_to(source.value * scale * factor, claim) for scale in scales)


def rounds_to(exact: float, claim: Figure) -> bool:
    """Whether `claim` is a fair way to write `exact`."""
    if math.isclose(exact, claim.value, rel_tol=1e-9):
        return True
    if claim.dates or claim.unit in (CLOCK, ORDINAL) or not math.isfinite(exact) or not exact:
        return False
    error = abs(exact - claim.value)
    step = claim.scale / 10**claim.decimals
    if not claim.bound:
        return (claim.scale > 1 or claim.decimals > 0) and error <= step / 2 and error <= ROUNDING * exact
    digits = f"{claim.number:.0f}"
    step *= 1 if claim.decimals else 10 ** (len(digits) - len(digits.rstrip("0")))
    if claim.bound == "~":
        return error <= step / 2 and error <= HEDGED_ROUNDING * exact
    return (exact > claim.value) == (claim.bound == ">") and error < step and error <= HEDGED_ROUNDING * exact


def _same_date(claim: Date, source: Date, setting: Setting) -> bool:
    year = claim[0] in (None, source[0]) or (source[0] is None and claim[1] is not None and claim[0] in setting.years)
    return year and claim[1] in (None, source[1]) and claim[2] in (None, source[2])


def _conversion(claim: Unit | None, source: Unit | None, setting: Setting) -> float | None:
    """What turns the source's number into the claim's unit; None when nothing does."""
    if claim is None:
        return None if source == CLOCK else 1.0
    if source is not None:
        if (claim.dimension, source) == ("pound", UNITS["lb"]) or (claim, source.dimension) == (UNITS["lb"], "pound"):
            return 1.0
        return source.factor / claim.factor if source.dimension == claim.dimension else None
    if claim in setting.units:
        return 1.0
    for unit in setting.units:
        if unit.dimension == claim.dimension and claim.dimension not in ("time", "months"):
            return unit.factor / claim.factor
        if unit.dimension in MONEY and claim.dimension in MONEY:
            return None
    return None if claim.dimension in ("percent", "clock") else 1.0
