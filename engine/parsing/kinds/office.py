"""The way in to Office files: removes a password, and picks the reader by content, since their endings often lie."""

import importlib
import re
import zipfile
from collections.abc import Iterator

import olefile

from engine.parsing.kinds.package import COMPOUND_FILE
from engine.parsing.kinds.passwords import unlocked
from engine.parsing.pages import Page, Unreadable
from engine.parsing.source import Source

_BY_STREAM = {
    "WordDocument": "old_word",
    "Workbook": "old_workbook",
    "Book": "old_workbook",
    "PowerPoint Document": "old_slides",
    "__properties_version1.0": "outlook",
}
_GRAPH = b"\x09\x08\x10\x00\x80\x06"  # Microsoft Graph calls its stream a workbook too.
_BY_PART = {
    "word/": "word",
    "ppt/": "slides",
    "xl/workbook.xml": "workbook",
    "content.xml": "open_document",
}
# What programs export under the older endings, knowing that Office will open it.
_BY_OPENING = (
    (rb"\{\\rtf", "rich_text"),
    (re.escape(_GRAPH), "old_charts"),
    (rb"\x09[\x00\x02\x04\x08][\x04-\x10]\x00", "old_workbook"),
    (rb"(?is)(?:[\w-]+: [^\n]*\n)*MIME-Version:", "mail"),
    (rb"(?is)(?!.*<\?mso-application).*<(?:html|table)\b", "html"),
    (rb"[^\n\0<]*\t[^\n\0]*\n[^\n\0]*\t", "delimited"),
)


def read(source: Source) -> Iterator[Page | Source]:
    source = unlocked(source)
    yield from importlib.import_module(f"engine.parsing.kinds.{_reader(source)}").read(source)


def _reader(source: Source) -> str:
    opening = source.read(4096)
    with source.open() as file:
        if opening.startswith(COMPOUND_FILE):
            stored = olefile.OleFileIO(file)
            found = [reader for stream, reader in _BY_STREAM.items() if stored.exists(stream)]
            if stored.exists("Workbook") and stored.openstream("Workbook").read(6) == _GRAPH:
                return "old_charts"
        elif opening.startswith(b"PK") or source.suffix not in (".doc", ".xls"):
            names = zipfile.ZipFile(file).namelist()
            found = [reader for part, reader in _BY_PART.items() if any(name.startswith(part) for name in names)]
        else:
            opening = opening.decode("utf-16", "ignore").encode() if opening.startswith(b"\xff\xfe") else opening
            found = [
                reader for pattern, reader in _BY_OPENING if re.match(pattern, opening.lstrip(b"\xef\xbb\xbf\r\n"))
            ]
    if not found:
        raise Unreadable("This file is damaged, or is not the kind that its name says. Open it and save it again.")
    return found[0]
