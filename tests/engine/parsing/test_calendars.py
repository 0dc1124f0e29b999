"""Invitations, calendar files and Outlook's appointments give their time and place."""

import base64
import datetime as dt
import struct

import pytest

from engine.parsing.pages import Unreadable
from tests.engine.parsing.outlook_file import appointment
from tests.engine.parsing.samples import blocks, place_of, read_bytes
from tests.engine.parsing.test_mail import message

SURVEY = "SUMMARY:Roof survey", "DTSTART:20250318T143000", "DTEND:20250318T153000", r"LOCATION:Larch Room\, Café"
SAID = ["When: Tuesday 18 March 2025, 14:30 to 15:30", "Where: Larch Room, Café"]


def calendar(*lines, kind="VEVENT", own=()):
    return "\r\n".join(("BEGIN:VCALENDAR", *own, f"BEGIN:{kind}", *lines, f"END:{kind}", "END:VCALENDAR", ""))


def read_event(folder, *lines, **options):
    return read_bytes(folder, "a.ics", calendar(*lines, **options).encode())


def test_an_invitation_is_read_once_with_its_message(tmp_path):
    mail = message("Survey", "Bring the drawings.")
    mail.add_alternative(calendar(*SURVEY), "calendar", charset="latin-1")
    mail.add_attachment(calendar(*SURVEY).encode("latin-1"), "application", "ics", filename="invite.ics")
    (page,) = read_bytes(tmp_path, "a.eml", bytes(mail))
    assert blocks(page)[2:] == ["Event: Roof survey", *SAID, "Bring the drawings."]


def test_an_attached_calendar_is_read_and_a_damaged_invitation_reported(tmp_path):
    mail = message("Survey", "Bring the drawings.")
    mail.add_alternative(calendar(*SURVEY)[:60], "calendar")
    mail.add_attachment(calendar(*SURVEY), "calendar", filename="survey.ics")
    body, attached, damaged = read_bytes(tmp_path, "a.eml", bytes(mail))
    assert ("Bring the drawings." in body.text, blocks(attached)) == (True, ["Roof survey", *SAID])
    assert (damaged.state, damaged.place) == ("unread", "Invitation")


def test_people_description_and_files(tmp_path):
    page, attached = read_event(
        tmp_path,
        *SURVEY,
        "ORGANIZER;CN=Ada Wren:mailto:ada@example.org",
        "ATTENDEE;CN=Bo Finch;PARTSTAT=DECLINED:mailto:bo@example.org",
        "ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:cy@example.org",
        "DESCRIPTION:Bring the draw\r\n ings.\\n\\nPark outside.",
        f"ATTACH;ENCODING=BASE64;VALUE=BINARY;X-FILENAME=fees.txt:{base64.b64encode(b'The fee is 12.').decode()}",
        own=["METHOD:CANCEL"],
    )
    assert blocks(page) == [
        *("Roof survey", "Status: Cancelled", *SAID, "Organiser: Ada Wren <ada@example.org>"),
        *("Invited: Bo Finch <bo@example.org> (declined), cy@example.org", "Bring the drawings.", "Park outside."),
    ]
    assert (place_of(page, "Larch"), attached.text) == ("Section “Roof survey”", "The fee is 12.")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("DTSTART;VALUE=DATE:20250318 DTEND;VALUE=DATE:20250319", "When: Tuesday 18 March 2025, all day"),
        ("DTSTART;VALUE=DATE:20250318 DURATION:P2D", "When: Tuesday 18 March 2025 to Wednesday 19 March 2025"),
        ("DTSTART:20250318T143000Z DURATION:PT45M", "When: Tuesday 18 March 2025, 14:30 to 15:15 (UTC)"),
        ("DTSTART;TZID=Nowhere:20250318T143000", "When: Tuesday 18 March 2025, 14:30 (Nowhere)"),
        (
            "DTSTART;TZID=Europe/Oslo:20250318T230000 DTEND;TZID=Asia/Tokyo:20250319T190000",
            "When: Tuesday 18 March 2025, 23:00 (Europe/Oslo) to Wednesday 19 March 2025, 19:00 (Asia/Tokyo)",
        ),
        (
            "DTSTART;TZID=America/Chicago:20250318T090000 RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;UNTIL=20250701T045959Z",
            "Repeats: every 2 weeks on Tuesday, until 30 June 2025",
        ),
        ("RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1FR;COUNT=4", "Repeats: every year on the last Friday in March, 4 times"),
        ("EXDATE;VALUE=DATE:20250401,20250415", "Not on: Tuesday 1 April 2025; Tuesday 15 April 2025"),
    ],
)
def test_times(tmp_path, lines, said):
    (page,) = read_event(tmp_path, *lines.split())
    assert blocks(page)[-1] == said


def test_utc_is_given_in_the_calendar_s_own_zone(tmp_path):
    (page,) = read_event(tmp_path, "DUE:20250701T230000Z", kind="VTODO", own=["X-WR-TIMEZONE:Europe/Oslo"])
    assert blocks(page) == ["Task", "Due: Wednesday 2 July 2025, 01:00 (Europe/Oslo)"]


def test_a_damaged_time_is_reported_and_the_rest_read(tmp_path):
    page, damaged = read_event(tmp_path, "SUMMARY:Survey", "DTSTART:soon", "LOCATION:Larch Room")
    assert (blocks(page), "DTSTART" in damaged.reason) == (["Survey", "Where: Larch Room"], True)


def test_a_damaged_event_fails_alone(tmp_path):
    page, damaged = read_event(tmp_path, "BEGIN:VALARM", "END:VEVENT", "BEGIN:VEVENT", *SURVEY)
    assert (blocks(page), damaged.place) == (["Roof survey", *SAID], "Event 1")


def test_a_calendar_that_was_cut_short_is_refused(tmp_path):
    with pytest.raises(Unreadable, match="incomplete"):
        read_bytes(tmp_path, "a.ics", calendar(*SURVEY).encode()[:-20])


ZONE = "W. Europe Standard Time"
RULES = struct.pack("<3i4x4H6x4x4H6x", -60, 0, -60, 10, 0, 5, 3, 3, 0, 5, 2)


@pytest.mark.parametrize(
    ("zone", "time"),
    [
        ({}, "12:30 to 13:30 (UTC)"),
        ({0x825E: struct.pack("<6xH", len(ZONE)) + ZONE.encode("utf-16-le")}, "14:30 to 15:30 (Europe/Berlin)"),
        ({0x8233: RULES}, "14:30 to 15:30 (UTC+02:00)"),
    ],
)
def test_an_outlook_appointment(tmp_path, zone, time):
    named = {0x820D: dt.datetime(2025, 4, 1, 12, 30), 0x820E: dt.datetime(2025, 4, 1, 13, 30), 0x8208: "Larch Room"}
    (page,) = read_bytes(tmp_path, "a.msg", appointment("Survey", named | zone))
    assert blocks(page) == ["Survey", f"When: Tuesday 1 April 2025, {time}", "Where: Larch Room", "Bring the drawings."]


def test_a_cancelled_series_of_whole_days_in_outlook(tmp_path):
    skipped = (dt.date(2025, 4, 8) - dt.date(1601, 1, 1)).days * 24 * 60
    named = {
        0x820D: dt.datetime(2025, 3, 31, 22),
        0x820E: dt.datetime(2025, 4, 1, 22),
        0x8215: True,
        0x8216: struct.pack("<6xH30x2I", 1, 1, skipped),
        0x8232: "every Tuesday",
    }
    (page,) = read_bytes(tmp_path, "a.msg", appointment("Survey", named, "IPM.Schedule.Meeting.Canceled"))
    assert blocks(page)[1:5] == [
        "Status: Cancelled",
        "When: Tuesday 1 April 2025, all day",
        "Repeats: every Tuesday",
        "Cancelled or moved on: Tuesday 8 April 2025",
    ]
