"""When an event is, in words that are read alike in every country."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from typing import Any

from engine.parsing.kinds.numbering import spelled as spelled_number
from engine.text.dates import spelled

Moment = dt.date | dt.datetime

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAY_CODES = {day[:2].upper(): day for day in _DAYS}
_UNITS = {
    "DAILY": "day",
    **{f"{unit.upper()}LY": unit for unit in ("second", "minute", "hour", "week", "month", "year")},
}


def moment(when: Moment, zone: str = "") -> str:
    day = f"{_DAYS[when.weekday()]} {spelled(when.year, when.month, when.day)}"
    return f"{day}, {when:%H:%M}{f' ({zone})' if zone else ''}" if isinstance(when, dt.datetime) else day


def span(start: Moment, zone: str = "", end: Moment | None = None, end_zone: str = "") -> str:
    """Whole days are stored with the day after the last as their end."""
    if end is None or end == start:
        return moment(start, zone)
    if not isinstance(start, dt.datetime) and not isinstance(end, dt.datetime):
        last = end - dt.timedelta(days=1) if end > start else start
        return f"{moment(start)}, all day" if last == start else f"{moment(start)} to {moment(last)}"
    if zone != end_zone:
        return f"{moment(start, zone)} to {moment(end, end_zone)}"
    same_day = isinstance(end, dt.datetime) and start.toordinal() == end.toordinal()
    return f"{moment(start)} to {moment(end, zone).partition(', ')[2] if same_day else moment(end, zone)}"


def repeating(rule: Mapping[str, Sequence[Any]]) -> str:
    """A rule of RFC 5545: "every 2 weeks on Monday, until 30 June 2025". A rare part is given as it is stored."""
    parts = {name.upper(): list(values) for name, values in rule.items() if values and name.upper() != "WKST"}
    unit, (step, *_) = _UNITS.get(str(parts.pop("FREQ", [""])[0]), "time"), parts.pop("INTERVAL", [1])
    text = f"every {unit}" if step == 1 else f"every {step} {unit}s"
    if days := ", ".join(map(_day, parts.pop("BYDAY", []))):
        picked = " and ".join(map(_ordinal, parts.pop("BYSETPOS", [])))
        text += f" on the {picked} {days.replace(', ', ' or ')}" if picked else f" on {days}"
    if dates := parts.pop("BYMONTHDAY", []):
        text += f" on the {', '.join(map(_ordinal, dates))} day"
    if all(1 <= int(month) <= 12 for month in parts.get("BYMONTH", [0])):
        text += f" in {', '.join(spelled(1, int(month), 1).split()[1] for month in parts.pop('BYMONTH'))}"
    ends = [f"{count} times" for count in parts.pop("COUNT", [])]
    if all(isinstance(end, dt.date) for end in parts.get("UNTIL", [])):
        ends += [f"until {spelled(end.year, end.month, end.day)}" for end in parts.pop("UNTIL", [])]
    return ", ".join([text, *ends, *(f"{name}={','.join(map(str, values))}" for name, values in parts.items())])


def _day(code: str) -> str:
    found = re.fullmatch(r"([-+]?\d+)?(\w\w)", code.upper())
    if not found or found[2] not in _DAY_CODES:
        return code
    return f"the {_ordinal(int(found[1]))} {_DAY_CODES[found[2]]}" if found[1] else _DAY_CODES[found[2]]


def _ordinal(number: int) -> str:
    word = spelled_number(abs(number), "ordinal")
    return word if number > 0 else "last" if number == -1 else f"{word} last"
