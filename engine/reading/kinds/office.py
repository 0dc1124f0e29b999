"""The way in to Office files: removes a password, and picks the reader by content, since their endings often lie."""

import importlib
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

import olefile

from engine.reading.kinds.package import COMPOUND_FILE
from engine.reading.pages import Locked, Page, Unreadable
from engine.reading.source import Source

_BY_STREAM = {
    "WordDocument": "old_word",
    "Workbook": "old_workbook",
    "Book": "old_workbook",
    "PowerPoint Document": "old_slides",
}
_BY_PART = {
    "word/": "word",
    "ppt/": "slides",
    "xl/workbook.xml": "workbook",
    "content.xml": "open_document",
    "encrypted-package": "open_document",
}
# What programs export under the older endings, knowing that Office will open it.
_BY_OPENING = (
    (rb"\{\\rtf", "rich_text"),
    (rb"\x09[\x00\x02\x04\x08][\x04-\x10]\x00", "old_workbook"),
    (rb"(?is)(?:[\w-]+: [^\n]*\n)*MIME-Version:", "mail"),
    (rb"(?is)(?!.*<\?mso-application).*<(?:html|table)\b", "html"),
    (rb"[^\n\0<]*\t[^\n\0]*\n[^\n\0]*\t", "delimited"),
)
_READ_ONLY = ("VelvetSweatshop", "/01Hannes Ruescher/01")  # Office's own, for files that only forbid changes.


def read(source: Source) -> Iterator[Page | Source]:
    if source.read(4) == COMPOUND_FILE:
        source = _unlocked(source)
    yield from importlib.import_module(f"engine.reading.kinds.{_reader(source)}").read(source)


def _reader(source: Source) -> str:
    opening = source.read(4096)
    with source.open() as file:
        if opening.startswith(COMPOUND_FILE):
            found = [reader for stream, reader in _BY_STREAM.items() if olefile.OleFileIO(file).exists(stream)]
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


def _unlocked(source: Source) -> Source:
    import msoffcrypto  # Slow to load, and newer files without a password have no need of it.
    from msoffcrypto.exceptions import DecryptionError, FileFormatError, InvalidKeyError, ParseError

    with source.open() as file:
        try:
            office = msoffcrypto.OfficeFile(file)
            if not office.is_encrypted():
                return source
            for password in filter(None, (source.password, *_READ_ONLY)):
                try:
                    office.load_key(
                        password=password, **({"verify_password": True} if office.format == "ooxml" else {})
                    )
                except InvalidKeyError:
                    continue
                office.decrypt(plain := io.BytesIO())
                return replace(source, content=plain.getvalue())
        except (DecryptionError, FileFormatError, ParseError, OSError, ValueError) as error:
            raise Unreadable(
                "This file is damaged, or has a password or protection of a kind that Stackroom cannot use. "
                "Open it and save a copy without."
            ) from error
    raise Locked(
        "That password does not open this file. Try another."
        if source.password
        else "This file is locked. Enter its password to read it."
    )
