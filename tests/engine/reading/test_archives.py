import io
import struct
import zipfile

import pytest

from engine.reading import archive, limits
from engine.reading.formats import read_pages, unpack
from engine.reading.pages import Locked, Unreadable

MAILBOX = b"""From ines@example.org Fri Mar 15 10:00:00 2024
From: Ines <ines@example.org>
Subject: =?utf-8?q?Caf=C3=A9_1/2?=

The fee is 12.

From the first of May it is 14.
>From June it is 15.

From - Sat Mar 16 10:00:00 2024
Subject: Reply

Agreed.
"""


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in files.items():
            package.writestr(name, content)
    return file.getvalue()


def test_each_file_is_a_member_or_has_a_reason():
    files = {"2024/lease.txt": "Rent", "../../up.txt": "Up", "song.mp3": "ID3", "__MACOSX/._lease.txt": "x"}
    found = list(unpack(zipped(files | {"more.zip": zipped({"in.txt": "In"}), "cut.zip": "PK"}), "a.zip"))
    assert [(member.name, member.content) for member in found] == [
        ("a.zip/2024/lease.txt", b"Rent"),
        ("a.zip/up.txt", b"Up"),
        ("a.zip/song.mp3", None),
        ("a.zip/more.zip/in.txt", b"In"),
        ("a.zip/cut.zip", None),
    ]
    assert (".mp3" in found[2].problem, "damaged" in found[4].problem) == (True, True)


def test_a_damaged_member_fails_alone():
    content = bytearray(zipped({"bad.txt": "words " * 50, "good.txt": "Rent"}))
    content[40] ^= 0xFF
    bad, good = unpack(bytes(content), "a.zip")
    assert (bad.content, "damaged" in bad.problem, good.content) == (None, True, b"Rent")


def test_limits_are_judged_from_the_listing(monkeypatch):
    content = bytearray(zipped({"a.txt": "a", "b.txt": "b", "c.txt": "c"}))
    for start in (content.index(b"PK\x01\x02"), content.rindex(b"PK\x01\x02")):
        struct.pack_into("<I", content, start + 24, limits.MAX_ARCHIVE_BYTES * 3 // 4)
    with pytest.raises(Unreadable, match="the limit is 4,096 MB"):
        next(unpack(bytes(content), "a.zip"))
    monkeypatch.setattr(archive, "MAX_MEMBERS", 1)
    for name, many in (("a.zip", bytes(content)), ("a.mbox", MAILBOX)):
        with pytest.raises(Unreadable, match="limit of 1 files or messages"):
            next(unpack(many, name))


def test_archives_within_archives_stop_at_the_limit():
    content = zipped({"a.txt": "Deep"})
    for _ in range(limits.MAX_NESTING + 1):
        content = zipped({"a.zip": content})
    (member,) = unpack(content, "a.zip")
    assert "archives deep" in member.problem


def test_an_archive_with_a_password_says_so():
    content = bytearray(zipped({"a.txt": "a"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(Locked, match="Unpack it"):
        next(unpack(bytes(content), "a.zip"))


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_mailbox_is_cut_only_where_a_message_begins(ending):
    first, second = unpack(MAILBOX.replace(b"\n", ending), "a.mbox")
    assert (first.name, second.name) == ("a.mbox/0001 Café 1 2.eml", "a.mbox/0002 Reply.eml")
    (page,) = read_pages(first.content, first.name)
    assert page.text.endswith("The fee is 12.\nFrom the first of May it is 14.\nFrom June it is 15.")
