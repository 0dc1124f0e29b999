"""Days that are named from the writer's own: "yesterday", "last Tuesday", "two weeks ago", "on 5 March"."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

import regex
from dateutil.relativedelta import relativedelta

from engine.text.figures import figures_in
from engine.text.periods import iso
from engine.text.units import UNITS, any_of


def _numbered(first: int, *names: str) -> dict[str, int]:
    return {name: number for number, own in enumerate(names, first) for name in own.split("|")}


_DAYS = _numbered(
    -2,
    "day before yesterday|vorgestern|avant-hier|anteayer",
    "yesterday|last night|gestern|ayer",
    "today|tonight|this morning|this afternoon|this evening|heute|aujourd'hui|aujourd’hui|hoy",
    "tomorrow|demain",
    "day after tomorrow|übermorgen|après-demain|pasado mañana",
)
_OWN_DAYS = {"de": {"morgen": 1}, "fr": {"hier": -1}}  # Elsewhere, or with a capital, these mean something else.
_WEEKDAYS = _numbered(
    0,
    *("monday|montag|lundi|lunes", "tuesday|dienstag|mardi|martes", "wednesday|mittwoch|mercredi|miércoles"),
    *("thursday|donnerstag|jeudi|jueves", "friday|freitag|vendredi|viernes", "saturday|samstag|samedi|sábado"),
    "sunday|sonntag|dimanche|domingo",
)
_WAYS = _numbered(-1, "last|letzten|letztes|letzte|vergangenen|dernier|pasado", "this", "next|nächsten|prochain")
_SPANS = {"week": UNITS["week"], "month": UNITS["month"], "year": UNITS["year"]}
_NAMED = regex.compile(
    rf"\b(?:(?P<day>{any_of([*_DAYS, 'morgen', 'hier'])})"
    rf"|(?:(?P<way>{any_of(_WAYS)}) )?(?P<weekday>{any_of(_WEEKDAYS)})(?: (?P<way>dernier|pasado|prochain))?"
    r"(?:,? (?:the )?(?P<nth>\d\d?)(?:st|nd|rd|th))?"
    rf"|(?<!\bthe )(?P<way>last|next) (?P<span>{any_of(_SPANS)}))\b",
    regex.IGNORECASE,
)
_NEAR = 91  # Days. A date without a year is this close to the writer's own, whatever the tense seems to be.


class Relative(NamedTuple):
    start: int
    end: int
    shift: relativedelta
    weekday: int | None = None
    way: int = 0  # Of a weekday: last or next.
    parts: int = 3  # Of the date that are known: the year, the month, the day.
    nth: int = 0  # The day of the month that goes with a weekday.

    def counted_from(self, day: date, ahead: bool) -> str:
        """`ahead`: the sentence speaks of what is to come."""
        if self.nth:
            near = (day + timedelta(more) for more in sorted(range(-_NEAR, _NEAR), key=abs))
            return next((str(one) for one in near if (one.day, one.weekday()) == (self.nth, self.weekday)), "")
        if self.weekday is not None:
            way = self.way or (1 if ahead else -1)
            day += timedelta(way * ((way * (self.weekday - day.weekday())) % 7 or 7 * abs(self.way)))
        day += self.shift
        return iso(*(day.year, day.month, day.day)[: self.parts])


def relatives_in(text: str, language: str) -> Iterator[Relative]:
    counted = list(_counted(text, language))
    for one in _NAMED.finditer(text):
        (start, end), way = one.span(), _WAYS.get((one["way"] or "").lower(), 0)
        if any(other.end == end for other in counted):
            continue
        if one["weekday"]:
            yield Relative(
                start, end, relativedelta(), _WEEKDAYS[one["weekday"].lower()], way, nth=int(one["nth"] or 0)
            )
        elif one["span"]:
            yield _moved(start, end, way, one["span"].lower())
        elif (days := _DAYS.get(one["day"].lower(), _OWN_DAYS.get(language, {}).get(one["day"]))) is not None:
            yield Relative(start, end, relativedelta(days=days))
    yield from counted


def _counted(text: str, language: str) -> Iterator[Relative]:
    for words, way in ((" ago", -1), (" from today", 1)):
        for figure in figures_in(text, language) if words in text else ():
            name = next((name for name in ("day", *_SPANS) if UNITS[name] == figure.unit), "")
            if name and text.startswith(words, figure.end) and figure.value < 1000:
                found = _moved(figure.start, figure.end + len(words), way * int(figure.value), name)
                yield found._replace(parts=3) if way > 0 else found  # A period that is granted is exact.


def with_year(month: int, day: int | None, own: date, ahead: bool) -> str:
    """In the year that puts it next before the writer's own day, or next after."""
    options = [date(own.year + more, month, 1) + relativedelta(day=day or own.day) for more in (-1, 0, 1)]
    best = min(options, key=lambda one: (abs((one - own).days) > _NEAR and (one > own) != ahead, abs(one - own)))
    return iso(best.year, month, day and best.day)


def _moved(start: int, end: int, count: int, unit: str) -> Relative:
    """Weeks tell only the month."""
    return Relative(start, end, relativedelta(**{f"{unit}s": count}), parts={"day": 3, "year": 1}.get(unit, 2))
