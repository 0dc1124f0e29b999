"""Dates in the ways they are written, as (year, month, day) with None for a part left out."""

from collections.abc import Iterator

import regex

Date = tuple[int | None, int | None, int | None]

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


def dates_in(text: str, language: str) -> Iterator[tuple[int, int, tuple[Date, ...]]]:
    """Each date's span and its possible readings: 03/04/2024 has two."""
    columns = bool(_MONTH_COLUMNS.search(text))  # In the row "Rain: May 14; June 21" those are not days.
    for match in _DATE.finditer(text):
        if columns and match["name"] and match["day"] and not match["year"]:
            yield match.start("name"), match.end("name"), ((None, MONTHS.get(match["name"].lower()), None),)
            continue
        year = int(match["year"]) if match["year"] else None
        if match["first"]:
            year = year + 2000 if year is not None and year < 100 else year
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
            yield match.start(), match.end(), readings
