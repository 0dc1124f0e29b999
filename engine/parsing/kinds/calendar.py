"""Calendar files (ICS), also as the invitation in a message."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any
from zoneinfo import ZoneInfo

import icalendar

from engine.parsing.flow import Flow
from engine.parsing.kinds.html import add_html
from engine.parsing.kinds.text import add_text, decode
from engine.parsing.kinds.times import Moment, repeating, span
from engine.parsing.limits import MAX_DATA_BYTES, check_size
from engine.parsing.pages import Page, Unreadable
from engine.parsing.source import Source

Entry = Any

_KINDS = {"VEVENT": "Event", "VTODO": "Task", "VJOURNAL": "Journal entry", "VFREEBUSY": "Busy times"}
_METHODS = {"CANCEL": "Cancelled", "COUNTER": "Proposed change", "DECLINECOUNTER": "Proposed change, declined"}
_WORDED = {"LOCATION": "Where", "CONFERENCE": "Online", "URL": "Link", "CONTACT": "Contact", "COMMENT": "Comment"}
_CALENDAR = re.compile(rb"(?im)^(?=BEGIN:VCALENDAR)")
_EVENT = re.compile(rb"(?im)^BEGIN:VEVENT\s*\n(?:(?!BEGIN:VEVENT).*\n)*?END:VEVENT\s*\n")
_DAMAGED = "This calendar is damaged or incomplete, or is another kind of file. Export it again."


def read(source: Source) -> Iterator[Page | Source]:
    flow = Flow()
    add_calendar(flow, source.read(), titled=True)
    yield from flow.whole()


def add_calendar(flow: Flow, content: bytes, titled: bool, encoding: str | None = None) -> None:
    """In a message, the entries are not `titled`, lest the message's text fall under them. Raises Unreadable.

    Events are parsed one at a time, which takes little memory and lets a damaged one fail alone.
    """
    check_size(len(content), MAX_DATA_BYTES, "This calendar is")
    _, *calendars = _CALENDAR.split(_as_utf8(content, encoding))
    if not calendars:
        raise Unreadable(_DAMAGED)
    for stored in calendars:
        if (calendar := _parsed(_EVENT.sub(b"", stored))) is None:
            raise Unreadable(_DAMAGED)
        if titled:
            flow.heading(str(calendar.get("X-WR-CALNAME", "")), 1)
            flow.paragraph(str(calendar.get("X-WR-CALDESC", "")))
        events = (_parsed(found[0]) for found in _EVENT.finditer(stored))
        for number, entry in enumerate(chain(events, calendar.walk()), 1):
            if entry is None:
                flow.unread(f"Event {number}", "It is damaged. Export the calendar again.")
            elif entry.name in _KINDS:
                _Entry(entry, calendar).add(flow, titled)


def _parsed(content: bytes) -> Entry | None:
    try:
        return next(iter(icalendar.Component.from_ical(content, multiple=True)), None)
    except (ValueError, TypeError, KeyError, IndexError, AttributeError):  # Each kind of value fails in its own way.
        return None


def _as_utf8(content: bytes, encoding: str | None) -> bytes:
    """A long line may be folded in the middle of a character."""
    for fold in (b"\r\n ", b"\r\n\t", b"\n ", b"\n\t"):
        content = content.replace(fold, b"")
    with suppress(LookupError, UnicodeError):
        return content.decode(encoding or "utf-8-sig").encode()
    return decode(content).encode()


class _Entry:
    def __init__(self, entry: Entry, calendar: Entry) -> None:
        self._entry, self._method = entry, str(calendar.get("METHOD", "")).upper()
        self._home: dt.tzinfo | None = None  # Google gives times in UTC, and the calendar's own zone beside them.
        with suppress(KeyError, ValueError, OSError):
            self._home = ZoneInfo(str(calendar["X-WR-TIMEZONE"]))
        self._faults = [name or "a line" for name, _ in entry.errors]

    def add(self, flow: Flow, titled: bool) -> None:
        kind, title = _KINDS[self._entry.name], " ".join(map(str, self._all("SUMMARY")))
        if titled:
            flow.heading(title or kind, 2)
        else:
            flow.paragraph(f"{kind}: {title}" if title else "")
        for label, text in self._fields():
            flow.paragraph(f"{label}: {text}" if text.strip() else "")
        if described := "\n".join(map(str, self._all("DESCRIPTION"))):
            if "</" in described or "<br" in described:  # Google's are web pages.
                add_html(flow, described.replace("\n", "<br>"), titled=False)
            else:
                add_text(flow, described)
        else:
            add_html(flow, " ".join(map(str, self._all("X-ALT-DESC"))) or "<p>", titled=False)
        for file in self._all("ATTACH"):
            self._attach(flow, file)
        if self._faults:
            flow.unread(
                f"{kind} {title}".rstrip(),
                f"Part of it is damaged ({', '.join(dict.fromkeys(self._faults))}). Export the calendar again.",
            )

    def _all(self, name: str) -> list[Any]:
        found = self._entry.get(name, [])
        return found if isinstance(found, list) else [found]

    def _fields(self) -> Iterator[tuple[str, str]]:
        status = str(self._entry.get("STATUS", "")).capitalize().replace("-", " ")
        yield "Status", _METHODS.get(self._method) or ("" if status == "Confirmed" else status)
        for start, zone in self._moments("DTSTART")[:1]:
            yield "When", span(start, zone, *self._end(start, zone))
        for name, label in _WORDED.items():
            yield label, "; ".join(map(str, self._all(name)))
        for rule in self._all("RRULE"):
            if isinstance(rule, dict):
                yield "Repeats", repeating(self._until_at_home(rule))
        for name, label in (
            *(("RDATE", "Also on"), ("EXDATE", "Not on"), ("RECURRENCE-ID", "In place of the one on")),
            *(("DUE", "Due"), ("COMPLETED", "Completed"), ("FREEBUSY", "Busy from")),
        ):
            yield label, "; ".join(span(*found) for found in self._moments(name))
        for name, label in (("ORGANIZER", "Organiser"), ("ATTENDEE", "Invited")):
            yield label, ", ".join(map(_person, self._all(name)))

    def _moments(self, name: str) -> list[tuple[Moment, str]]:
        """Each with the name of its time zone, as the file gives it."""
        found: list[tuple[Moment, str]] = []
        for value in self._all(name):
            try:
                times = [one.dt for one in getattr(value, "dts", [value])]
            except (ValueError, AttributeError):
                self._faults.append(name)
                continue
            for time in (time[0] if isinstance(time, tuple) else time for time in times):
                zone = str(value.params.get("TZID", ""))
                if not isinstance(time, dt.date):
                    self._faults.append(name)
                elif isinstance(time, dt.datetime) and time.tzinfo and zone in ("", "UTC"):
                    found.append((time.astimezone(self._home), str(self._home)) if self._home else (time, "UTC"))
                else:
                    found.append((time, zone))
        return found

    def _end(self, start: Moment, zone: str) -> tuple[Moment | None, str]:
        for length in self._all("DURATION"):
            with suppress(ValueError, AttributeError, TypeError, OverflowError):
                return start + length.dt, zone
        return next(iter(self._moments("DTEND")), (None, ""))

    def _until_at_home(self, rule: dict[str, list[Any]]) -> dict[str, list[Any]]:
        """A rule ends at a time in UTC, which may fall on another day."""
        zones = [start.tzinfo for start, _ in self._moments("DTSTART") if isinstance(start, dt.datetime)]
        ends = [
            end.astimezone(zones[0]) if isinstance(end, dt.datetime) and end.tzinfo and any(zones) else end
            for end in rule.get("UNTIL", [])
        ]
        return {**rule, "UNTIL": ends}

    def _attach(self, flow: Flow, file: Any) -> None:
        names = (file.params.get(name) for name in ("FILENAME", "X-FILENAME", "X-APPLE-FILENAME"))
        name = str(next(filter(None, names), "unnamed"))
        if isinstance(file, icalendar.vBinary):
            flow.attach(file.bytes, name, f"Attachment {name}")
        elif not str(file).lower().startswith("cid:"):  # A message's own attachment.
            flow.paragraph(f"Linked file: {file}")


def _person(person: Any) -> str:
    address, name = str(person).split(":", 1)[-1], person.params.get("CN", "")
    answer = str(person.params.get("PARTSTAT", "")).lower()
    shown = f"{name} <{address}>" if name and name != address and "@" in address else name or address
    return f"{shown} ({answer})" if answer and answer != "needs-action" else shown
