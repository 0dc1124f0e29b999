"""The time and place of an Outlook appointment or invitation (MS-OXOCAL)."""

import datetime as dt
import struct
import uuid
from collections.abc import Iterator
from contextlib import suppress
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta, weekday
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from engine.parsing.kinds.outlook_folders import EPOCH, Folder
from engine.parsing.kinds.times import moment, span

_APPOINTMENT = uuid.UUID("00062002-0000-0000-c000-000000000046")
_MEETING = uuid.UUID("6ed8da90-450b-101b-98da-00aa003f1305")
_TASK = uuid.UUID("00062003-0000-0000-c000-000000000046")
_START, _END, _PLACE, _ALL_DAY, _STATE = 0x820D, 0x820E, 0x8208, 0x8215, 0x8217
_SERIES, _SERIES_IN_WORDS, _REPLACED, _PROPOSED_START, _PROPOSED_END = 0x8216, 0x8232, 0x8228, 0x8250, 0x8251
_ZONE, _ZONE_RULES, _ZONE_NAME = 0x825E, 0x8233, 0x8234
_WHERE, _DUE, _PLAIN_START, _PLAIN_END = 0x0002, 0x8105, 0x0060, 0x0061
_CANCELLED = 4
_PATTERN_BYTES = {0: 0, 3: 8, 11: 8}  # By the kind of a series' pattern. The others take four.


def event_fields(message: Folder, kind: str) -> Iterator[tuple[str, str]]:
    """`kind` is the message's class, in capitals."""
    if kind.startswith("IPM.TASK") and (due := message.time(message.named(_TASK, _DUE))):
        yield "Due", moment(due.date())
    if not kind.startswith(("IPM.APPOINTMENT", "IPM.SCHEDULE.MEETING", "IPM.OLE.CLASS")):  # The last was moved.
        return

    def own(name: int) -> int:
        return message.named(_APPOINTMENT, name)

    def when(start: dt.datetime | None, end: dt.datetime | None = None) -> str:
        if start is None:
            return ""
        (first, zone), last = _local(message, start), end and _local(message, end)[0]
        if message.numbers.get(own(_ALL_DAY), 0) & 1:  # Midnight somewhere, if the zone is not given.
            noon = dt.timedelta(hours=12)
            return span((first + noon).date(), "", last and (last + noon).date())
        return span(first, zone, last, zone)

    cancelled = kind.endswith(".CANCELED") or message.numbers.get(own(_STATE), 0) & _CANCELLED
    yield "Status", "Cancelled" if cancelled else ""
    start = message.time(own(_START)) or message.time(_PLAIN_START)
    yield "When", when(start, message.time(own(_END)) or message.time(_PLAIN_END))
    yield "Where", message.text(own(_PLACE)) or message.text(message.named(_MEETING, _WHERE))
    if series := message.stored(own(_SERIES)):
        yield "Repeats", message.text(own(_SERIES_IN_WORDS)) or "[?]"
        yield "Cancelled or moved on", "; ".join(map(moment, _skipped(series)))
    yield "In place of the one on", when(message.time(own(_REPLACED)))
    yield "Proposed instead", when(message.time(own(_PROPOSED_START)), message.time(own(_PROPOSED_END)))


def _local(message: Folder, time: dt.datetime) -> tuple[dt.datetime, str]:
    """In the zone in which it was arranged, with that zone's name."""
    zone = message.stored(message.named(_APPOINTMENT, _ZONE))
    name = zone[8 : 8 + 2 * int.from_bytes(zone[6:8], "little")].decode("utf-16-le", "replace")
    with suppress(KeyError):
        return time.astimezone(ZoneInfo(WINDOWS_TO_OLSON[name])), WINDOWS_TO_OLSON[name]
    with suppress(struct.error, ValueError, OverflowError):
        time = time.astimezone(dt.timezone(_offset(message.stored(message.named(_APPOINTMENT, _ZONE_RULES)), time)))
    return time, time.tzname() or ""


def _offset(rules: bytes, time: dt.datetime) -> dt.timedelta:
    """Outlook before 2007 stores the offsets, and on which weekday of which month each begins."""
    bias, *own = struct.unpack_from("<3i", rules)
    winter, summer = (dt.timedelta(minutes=-bias - more) for more in own)

    def change(position: int, before: dt.timedelta) -> dt.datetime | None:
        month, day, week, hour = struct.unpack_from("<4H", rules, position)
        step = relativedelta(day=31 if week == 5 else 1, weekday=weekday((day - 1) % 7, -1 if week == 5 else week or 1))
        return dt.datetime(time.year, month, 1, hour, tzinfo=dt.UTC) + step - before if month else None

    ends, begins = change(16, summer), change(34, winter)
    if not (ends and begins):
        return winter
    return summer if (begins <= time < ends if begins < ends else not ends <= time < begins) else winter


def _skipped(series: bytes) -> list[dt.date]:
    try:
        position = 34 + _PATTERN_BYTES.get(struct.unpack_from("<H", series, 6)[0], 4)
        minutes = struct.unpack_from(f"<{struct.unpack_from('<I', series, position)[0]}I", series, position + 4)
        return [(EPOCH + dt.timedelta(minutes=one)).date() for one in minutes]
    except (struct.error, OverflowError):
        return []
