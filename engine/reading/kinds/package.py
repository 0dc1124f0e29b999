"""Checks a zipped document (Office, OpenDocument, EPUB) before its library unpacks it."""

import zipfile

from engine.reading.limits import MAX_PARTS, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, check_size
from engine.reading.pages import Unreadable
from engine.reading.source import Source

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # How Office wraps both its older formats and a file with a password.
_MARKUP = (".xml", ".xhtml", ".html", ".htm", ".rels")


def check_package(source: Source, streamed: bool = False) -> None:
    """The sizes that a zip file declares can be trusted: `zipfile` never gives more.

    Markup that is not `streamed` takes about ten times its size in memory, and has a lower limit.
    """
    if source.read(4) == COMPOUND_FILE:
        raise Unreadable(
            "This file has a password, or is in an older Office format. "
            f"Open it and save a copy as {source.suffix} without a password."
        )
    with source.open() as file, zipfile.ZipFile(file) as package:
        parts = package.infolist()
    if len(parts) > MAX_PARTS:
        raise Unreadable(
            f"This file has more than {MAX_PARTS:,} parts, which is the limit. Split it into smaller files."
        )
    check_size(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "Unpacked, this file is")
    if not streamed:
        markup = sum(part.file_size for part in parts if part.filename.lower().endswith(_MARKUP))
        check_size(markup, 2 * MAX_TEXT_BYTES, "Unpacked, this file's text and formatting take")
