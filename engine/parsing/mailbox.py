"""Where the messages of a mailbox begin, what they are called, and what makes two of them the same."""

import codecs
import email.parser
import hashlib
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import BinaryIO

from engine.parsing.characters import clean
from engine.parsing.headers import HEADERS
from engine.progress import advance

_APPLE_EXTRAS = ("table_of_contents", "Info.plist")  # Beside the messages in the folder that Apple Mail exports.
_LINE_BYTES = 1 << 16
_SUBJECT_CHARACTERS = 80
# The sender may hold spaces: Mailman writes "joe at example.com".
_ANNOUNCING = re.compile(
    rb"From (?:.{0,320} )?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\w{3} +\d\d?|\d\d? \w{3} \d{4}) +\d\d?:\d\d(?::\d\d)?"
    rb"(?: +(?:[A-Z]{1,5}|[-+]?\d{2,4}|GMT[-+][\d:]+|\(.*\)|remote from \S+))*\s*$"
)
_NEARLY_ANNOUNCING = re.compile(rb"From (?:-?\s*$|(?:-|\S+@\S+|MAILER-DAEMON) +(?:.{0,40}\d\d:\d\d|\s*$))")
_HEADER = re.compile(rb"[!-9;-~]+:|>From ")
_MAIL_HEADER = re.compile(
    rb"(?:From|To|Date|Subject|Received|Return-Path|Delivered-To|Message-ID|MIME-Version|Status|(?:X|Content)-[\w-]+):",
    re.IGNORECASE,
)
_QUOTED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_LASTING_HEADER = re.compile(rb"^(?:From|To|Cc|Date|Subject|Message-ID):.*(?:\n[ \t].*)*", re.IGNORECASE | re.MULTILINE)


def is_apple_mailbox(path: PurePath) -> bool:
    """Apple Mail exports a folder, `Name.mbox`, with the messages in a file called `mbox`."""
    return path.name == "mbox" and path.parent.suffix.lower() == ".mbox"


def is_apple_extra(path: PurePath) -> bool:
    return path.name in _APPLE_EXTRAS and path.parent.suffix.lower() == ".mbox"


def spans(file: BinaryIO) -> Iterator[tuple[int, int]]:
    """Where each message starts and ends. Not every program escapes a "From" that begins a line of the text."""
    start, position = None, len(codecs.BOM_UTF8) if file.read(3) == codecs.BOM_UTF8 else 0
    file.seek(position)
    line = file.readline(_LINE_BYTES)
    while line:
        following = file.readline(_LINE_BYTES)
        if line.startswith(b"From ") and _announces(line, following, first=start is None):
            if start is not None:
                yield start, position
            start = position + len(line)
            advance()
        elif start is None and line.strip():
            return
        position, line = position + len(line), following
    if start is not None:
        yield start, position


def _announces(line: bytes, following: bytes, first: bool) -> bool:
    if _ANNOUNCING.match(line):
        return first or bool(_HEADER.match(following))
    return bool((first or _NEARLY_ANNOUNCING.match(line)) and _MAIL_HEADER.match(following))


def unescaped(message: bytes) -> bytes:
    return _QUOTED_FROM.sub(rb"\1", message)


def name_of(number: int, message: bytes) -> str:
    """The start of the message is enough."""
    subject = str(email.parser.BytesHeaderParser(policy=HEADERS).parsebytes(message).get("Subject", ""))
    subject = clean(re.sub(r"[/\\]", " ", subject))[:_SUBJECT_CHARACTERS]
    return f"{f'{number:04} {subject}'.strip()}.eml"


def identity(message: bytes) -> str:
    """Stays the same when a mail program marks the message as read, moves it, or puts another after it."""
    head, _, body = message.replace(b"\r\n", b"\n").partition(b"\n\n")
    return hashlib.sha256(b"\n".join([*_LASTING_HEADER.findall(head), b"", body.strip()])).hexdigest()
