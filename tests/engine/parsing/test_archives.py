import contextlib
import io
import itertools
import struct
import zipfile
import zlib

import pytest

from engine.parsing import archive, limits
from engine.parsing.formats import read_pages, unpack
from engine.parsing.pages import Locked, Unreadable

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


def named_in(code_page, *names):
    """As Windows writes an archive: the names in its own code page, without the flag for UTF-8."""
    raw = [name.encode(code_page) for name in names]
    content = zipped({chr(ord("A") + number) * len(name): "Text" for number, name in enumerate(raw)})
    for number, name in enumerate(raw):
        content = content.replace(bytes([ord("A") + number]) * len(name), name)
    return content


@pytest.mark.parametrize(
    ("code_page", "names"),
    [
        ("cp932", ["価格表.txt"]),
        ("cp932", ["表.txt"]),
        ("cp932", ["ソフト/一覧表.txt", "ﾒﾓ.txt", "A社契約.txt"]),
        ("gbk", ["租赁合同.txt"]),
        ("big5", ["許功蓋.txt"]),
        ("cp949", ["계약서.txt"]),
        ("cp866", ["Договор аренды.txt", "Акт.txt"]),
        ("cp850", ["Køb.txt"]),
        ("cp437", ["Größe.txt", "résumé.txt"]),
        ("cp852", ["Umowa sprzedaży.txt"]),
        ("utf-8", ["価格表.txt"]),
    ],
)
def test_names_are_read_in_the_code_page_they_were_written_in(code_page, names):
    assert [member.name for member in unpack(named_in(code_page, *names), "a.zip")] == [f"a.zip/{n}" for n in names]


def test_a_backslash_between_folders_and_a_name_repeated_in_unicode_are_understood():
    assert next(unpack(named_in("cp932", "資料\\価格表.txt"), "a.zip")).name == "a.zip/資料/価格表.txt"
    entry, true_name = zipfile.ZipInfo("__.txt"), "ქართ.txt".encode()
    entry.extra = struct.pack("<HHBI", 0x7075, 5 + len(true_name), 1, zlib.crc32(b"__.txt")) + true_name
    assert next(unpack(zipped({entry: "Text"}), "a.zip")).name == "a.zip/ქართ.txt"


def test_a_member_too_large_for_its_format_is_never_unpacked(monkeypatch):
    content = bytearray(zipped({"huge.txt": "a", "small.txt": "Rent"}))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 450 * limits.MB)
    opened, real = [], zipfile.ZipFile.open
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda self, entry: opened.append(entry.filename) or real(self, entry))
    huge, small = unpack(bytes(content), "a.zip")
    assert (huge.content, small.content) == (None, b"Rent") and "450 MB, and the limit is 100 MB" in huge.problem
    assert "450 MB" in next(read_pages(bytes(content), "attached.zip")).reason
    assert set(opened) == {"small.txt"}


@pytest.mark.parametrize(
    ("name", "whole"), [("a.zip", zipped({"café.txt": "Rent", "b/c.txt": "Fee"})), ("a.mbox", MAILBOX)]
)
def test_no_damaged_byte_raises_anything_but_a_reason(name, whole):
    for at, byte in itertools.product(range(len(whole)), (0x00, 0x7F, 0xFF)):
        with contextlib.suppress(Unreadable, Locked):
            for member in unpack(whole[:at] + bytes([byte]) + whole[at + 1 :], name):
                assert member.name.encode() and (member.content is not None or member.problem)


def test_a_subject_that_cannot_be_decoded_does_not_cost_the_message():
    (member,) = unpack(b"From a@example.org Mon Jan  1 10:00:00 2024\nSubject: =?utf-7?q?+2D0-?=\n\nHello\n", "a.mbox")
    assert member.content.endswith(b"Hello\n")
    assert "Hello" in "".join(page.text for page in read_pages(member.content, member.name))


@pytest.mark.parametrize(
    "line",
    [
        b"From joe at example.com  Mon Jan  1 10:00:00 2024",
        b"From 1789@xxx Mon Jan 01 10:00:00 +0000 2024",
        b'From "Joe Bloggs"@example.com Mon Jan  1 10:00 GMT 2024',
        b"From joe@example.com Mon, 1 Jan 2024 10:00:00 +0100 (CET)",
        b"From joe@example.com lun. janv.  1 10:00:00 2024",
        b"From - ",
        b"From ",
    ],
)
def test_every_program_s_separator_is_known_and_no_sentence_is_taken_for_one(line):
    text = (
        b"From next May the office opens at 09:00 sharp.\nDate: to be agreed\n\nFrom then Mon Jan 8 09:00\nwe rest.\n"
    )
    message = b"Subject: Hours\n\n" + text
    first, second = unpack(b"\xef\xbb\xbf" + (line + b"\n" + message) * 2, "a.mbox")
    assert first.content == second.content == message


def test_apple_mail_s_export_in_an_archive_is_a_mailbox():
    files = {"Inbox.mbox/": "", "Inbox.mbox/mbox": MAILBOX, "Inbox.mbox/table_of_contents": "\0"}
    names = [member.name for member in unpack(zipped(files), "a.zip")]
    assert names == ["a.zip/Inbox.mbox/0001 Café 1 2.eml", "a.zip/Inbox.mbox/0002 Reply.eml"]
