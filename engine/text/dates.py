"""Dates in the ways they are written, as (year, month, day) with None for a part left out."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from engine.text.periods import in_words
from engine.text.units import CURRENCY_PREFIX, SCALES, UNITS, WORD_END, any_of

Date = tuple[int | None, int | None, int | None]


class DateSpan(NamedTuple):
    start: int
    end: int
    readings: tuple[Date, ...]  # 03/04/2024 has two in English text, the day-first one first.


class YearSpan(NamedTuple):
    start: int
    end: int
    year: int


_MONTH_NAMES = (
    "january jan januar jänner janvier enero gennaio janeiro januari",
    "february feb februar février febrero febbraio fevereiro februari",
    "march mar märz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre diciembre dicembre dezembro",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_MONTH = rf"(?P<name>{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?!\p{{L}})"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?(?!\d|[.,]\d{1,3}\b)"
_YEAR = r"(?P<year>[12]\d{3})(?!\d|[.,]\d)"
_FULL_MONTH = "|".join(names.split()[0].title() for names in _MONTH_NAMES)
_DATE = regex.compile(
    r"(?<![\p{Latin}\d]|\d[.,])(?:"
    rf"{_YEAR}\s?年\s?(?P<month>\d\d?)\s?月(?:\s?(?P<day>\d\d?)\s?[日号])?"
    r"|(?P<month>\d\d?)\s?月(?:\s?(?P<day>\d\d?)\s?[日号])?"
    r"|(?P<year>[12]\d{3})[-/.](?P<month>1[0-2]|0?[1-9])[-/.](?P<day>[0-3]?\d)(?!\d)"
    r"|(?P<first>[0-3]?\d)(?P<mark>[-/.])(?P<second>[0-3]?\d)(?P=mark)(?P<year>[12]\d{3}|(?<=/)\d\d)(?!\d)"
    rf"|{_DAY}\.?[ -](?:day of |of |de )?{_MONTH}(?:\.?,?[ -](?:de |of )?{_YEAR})?"
    rf"|{_MONTH}\.? (?:the )?{_DAY}(?:,? ?{_YEAR})?"
    rf"|{_MONTH}\.?,? (?:of |de )?{_YEAR}"
    rf"|(?<=[\w:;,] )(?-i:(?P<name>{_FULL_MONTH}))(?!\p{{L}}| \p{{Lu}})"
    r")",
    regex.IGNORECASE,
)
_MONTH_COLUMNS = regex.compile(rf"[:;] {_MONTH} [\d.,]+; {_MONTH} \d", regex.IGNORECASE)
_SPACES = str.maketrans("\u00a0\u202f\u2009", "   ")

# A count of 2000 takes the plural, so "the 2021 year" and "2021 second quarter" are periods. In a column's heading
# a year stands before signs: "2021 £m", "2021 % change".
_MEASURES = [
    form
    for form, unit in UNITS.items()
    if form not in ("年", "$", "£", "%") and not (unit.dimension in ("time", "months") and f"{form}s" in UNITS)
]
_BARE_YEAR = regex.compile(
    r"(?P<year>1\d{3}|20\d\d)(?<=(?:(?<!\d|\d[.,])|[QH]\d|\d\.\d\d?\.|\p{Lu}\p{Ll}+ \d\d?,)\d{4})"
    rf"(?<!(?:[$€£¥₹]|(?<!\p{{L}})(?i:{CURRENCY_PREFIX})) ?\d{{4}})"
    rf"(?![\d%$£]|[.,]\d{{1,3}}(?!\d)| ?(?i:{any_of([*_MEASURES, *SCALES])}){WORD_END}(?!(?<=[$€¥₹]) ?[\w(']))"
    r"|(?:\bFY ?['’]?|(?<!\S)['’])(?P<year>\d\d)(?!\d|['’]|[.,]\d)"
)
_PERIOD = regex.compile(r"FY['’]?\d*(?:[QH]\d)?|[QH][1-4]['’]?(?:\d\d){0,2}|(?:19|20)\d\d[-/]\d{2,4}")
_CENTURY_TURNS = 50  # '49 is 2049, and '50 is 1950.


def years_in(text: str) -> list[int]:
    """Every year, alone or in a date, in order and with repeats."""
    return [found.year for found in year_spans(text)]


def year_spans(text: str, earliest: int = 1900) -> list[YearSpan]:
    """Four digits that are no amount, or two as in "FY24" and "'24". Before `earliest`, a count is likelier."""
    spans = []
    for match in _BARE_YEAR.finditer(text.translate(_SPACES)):
        spans.append(YearSpan(match.start(), match.end(), with_century(int(match["year"]))))
    return [span for span in spans if span.year >= earliest]


def is_period(word: str) -> bool:
    """Whether a word that looks like a code is a year, a quarter or a half: "FY24", "Q2", "2023/24"."""
    return bool(_PERIOD.fullmatch(word))


def dates_in(text: str, language: str) -> Iterator[DateSpan]:
    """Whatever names a month, in order. A year alone is for `year_spans`."""
    text = text.translate(_SPACES)
    columns = bool(_MONTH_COLUMNS.search(text))  # In the row "Rain: May 14; June 21" those are not days.
    for match in _DATE.finditer(text):
        if columns and match["name"] and match["day"] and not match["year"]:
            yield DateSpan(match.start("name"), match.end("name"), ((None, MONTHS.get(match["name"].lower()), None),))
            continue
        year = int(match["year"]) if match["year"] else None
        if match["first"]:
            year = with_century(int(match["year"]))
            first, second = int(match["first"]), int(match["second"])
            orders = [(second, first)]
            if match["mark"] != "." and language == "en":
                orders.append((first, second))
            readings: tuple[Date, ...] = tuple((year, month, day) for month, day in orders if 1 <= month <= 12)
        elif match["name"] == "may" and language == "en":
            continue  # "Clause 4 may be waived."
        else:
            month = MONTHS.get(match["name"].lower()) if match["name"] else int(match["month"])
            readings = ((year, month, int(match["day"]) if match["day"] else None),)
        if readings:
            yield DateSpan(match.start(), match.end(), readings)


def spelled(year: int, month: int, day: int) -> str:
    """As it is read alike in every country: "24 March 2006"."""
    return in_words(f"{year}-{month}-{day}")


def with_century(year: int) -> int:
    return year + (0 if year >= 100 else 2000 if year < _CENTURY_TURNS else 1900)
