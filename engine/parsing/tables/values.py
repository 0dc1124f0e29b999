"""A column's cells as numbers or dates. The column as a whole settles what 1.200 and 03/04/2024 mean."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import regex

from engine.text.dates import Date, dates_in, with_century
from engine.text.figures import DECIMAL_POINT_LANGUAGES, figures_in
from engine.text.plain import plain

BLANK = frozenset({"", "-", "–", "—", "−"})
_PLAIN = re.compile(r"-?\d+(?:\.(\d+))?")
_NUMBER = re.compile(r"(\D{0,12}?)(\d(?:[\d.,'’\s]*\d)?|\.\d+)(\D{0,16})")
_DIGITS = {
    False: re.compile(r"(?:\d+|\d{1,3}(?:(?:,\d\d)*(?:[,'’\s]\d{3})+))?(?:\.(\d+))?"),
    True: re.compile(r"(?:\d+|\d{1,3}(?:[.'’\s]\d{3})+)(?:,(\d+))?"),
}
_BARE = {
    False: str.maketrans("", "", ",'’ \u00a0\u202f\u2009"),
    True: str.maketrans(",", ".", ".'’ \u00a0\u202f\u2009"),
}
_UNIT_BEFORE, _UNIT_AFTER = re.compile(r"(?:[A-Z]{0,3}[$€£¥₹] ?|[A-Z]{3} |kr\.? )?"), re.compile(r"(?: [^\W\d]{1,8})?")
_SIDE = re.compile(r"(?i)(?<=[\d)]) ?(cr|dr)\.?$")
_HOURS = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d))?")
_MONTH = regex.compile(
    r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])|(?P<month>0?[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d)"
)
_SHORT_YEAR = regex.compile(
    r"(?<=^\d\d?(?:[- ]\p{L}{3,}[- ]|\.\d\d?\.|-\d\d?-))(\d\d)$"
)  # In prose it could be anything.
_TIME = re.compile(r"[ T]\d\d?:\d\d.*")


class Number(NamedTuple):
    value: float
    decimals: int
    unit: tuple[str, str]  # What is written before and after it.


def numbers(cells: Collection[str], language: str) -> dict[str, Number]:
    """Those of the distinct cells that hold one number and nothing else."""
    comma = language not in DECIMAL_POINT_LANGUAGES
    sides = {cell: side for cell in cells if cell[-1:] in "Rr." and (side := _SIDE.search(cell))}
    cells = [*cells, *(cell[: side.start()] for cell, side in sides.items())]
    read, misfits = _read(cells, comma)
    if misfits and not (other := _read(cells, not comma))[1]:
        read = other[0]
    # A statement marks the side that is the exception. If it marks both, credits are the negative one.
    negative = min((side[1].lower() for side in sides.values()), default="")
    for cell, side in sides.items():
        if number := read.get(cell[: side.start()]):
            read[cell] = number._replace(value=-abs(number.value)) if side[1].lower() == negative else number
    return read


def has_sides(cells: Collection[str]) -> bool:
    """Whether amounts are marked as credits or debits."""
    return any(cell[-1:] in "Rr." and _SIDE.search(cell) for cell in cells)


def _read(cells: Collection[str], comma: bool) -> tuple[dict[str, Number], bool]:
    """With a comma or a point before the decimals, and whether some number is not written so."""
    read, misfits = {}, False
    for cell in cells:
        if not comma and (bare := _PLAIN.fullmatch(cell)):  # Most cells, at a third of the cost.
            read[cell] = Number(float(cell), len(bare[1] or ""), ("", ""))
        elif hours := _HOURS.fullmatch(cell):
            read[cell] = Number(int(hours[1]) + int(hours[2]) / 60 + int(hours[3] or 0) / 3600, 2, ("", " hours"))
        elif (parts := _NUMBER.fullmatch(cell)) and (dress := _dress(parts[1], parts[3])):
            if fit := _DIGITS[comma].fullmatch(parts[2]):
                read[cell] = Number(float(parts[2].translate(_BARE[comma])) * dress[0], len(fit[1] or ""), dress[1])
            else:
                misfits = True
    return read, misfits


@lru_cache(maxsize=1024)
def _dress(before: str, after: str) -> tuple[float, tuple[str, str]] | None:
    """The factor and the unit that these signs give any number. Parsing each cell whole would take minutes."""
    text = plain(f"{before.removeprefix('about ')}5{after}")
    sign = -1 if re.match(r"[^5]*-|\(.*\)$|.*\(5\)", text) or text.endswith("-") else 1
    if re.match(r"[^\W\d]+-", text):
        return None  # A code such as "SO-5".
    before, _, after = re.sub(r"[-+()]", "", text).strip().partition("5")
    figures = figures_in(f"{before}5{after}", "en")
    if len(figures) == 1 and figures[0].text == f"{before}5{after}" and not figures[0].dates:
        scale = figures[0].scale
        return sign * scale, (before, after if scale == 1 else "")
    return (sign, (before, after)) if _UNIT_BEFORE.fullmatch(before) and _UNIT_AFTER.fullmatch(after) else None


def dates(cells: Collection[str], language: str) -> tuple[dict[str, str], bool | None]:
    """Each date in ISO 8601, to the day or the month, and whether months stand first. None if that cannot be told."""
    days = {cell: _SHORT_YEAR.sub(lambda year: str(with_century(int(year[1]))), _TIME.sub("", cell)) for cell in cells}
    readings: dict[str, list[str]] = {}
    month_first = day_first = False
    for day in set(days.values()):
        if month := _MONTH.fullmatch(day):
            readings[day] = [f"{month['year']}-{int(month['month']):02}"]
        elif (found := next(dates_in(day, language), None)) and found[:2] == (0, len(day)) and found.readings[0][0]:
            readings[day] = [iso(reading) for reading in found.readings]
            if lead := re.match(r"(\d\d?)[-/](\d\d?)[-/]", day):
                day_first, month_first = day_first or int(lead[1]) > 12, month_first or int(lead[2]) > 12
    unsure = day_first == month_first and any(len(set(found)) > 1 for found in readings.values())
    read = {cell: readings[day][-month_first] for cell, day in days.items() if day in readings}
    return read, None if unsure else month_first


def iso(date: Date) -> str:
    """As far as it is known: 2024, 2024-03 or 2024-03-31, and -03-31 without a year."""
    return "-".join((str(date[0] or ""), *(f"{part:02}" for part in date[1:] if part)))
