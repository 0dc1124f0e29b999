"""Files and drawings that are placed inside a document."""

import re
import struct
import zlib
from pathlib import PureWindowsPath

import olefile

from engine.parsing.characters import clean
from engine.parsing.flow import Flow
from engine.parsing.kinds.package import COMPOUND_FILE
from engine.parsing.limits import MAX_WHOLE_BYTES

SAVE_AS_PDF = "Save the document as a PDF and add that."
_PLACE = "Embedded file"
_OFFICE_STREAMS = (
    "WordDocument",
    "Workbook",
    "Book",
    "PowerPoint Document",
    "EncryptedPackage",
    "__properties_version1.0",
)
_OBJECT_STREAMS = ("Package", "package_stream", "Workbook", "CONTENTS", "\x01Ole10Native")
_MADE_UP = re.compile(r"object\.|oleObject\d|Microsoft_")  # Names that no person gave.
_OFFICE_FILE = "object.doc"  # Of any kind, since its content picks its reader.
# The records in which the older formats store a picture (MS-ODRAW): an instance, a kind and a length.
_STORED_PICTURE = re.compile(
    rb"(?s)(?:[\xa0\xb0]\x46\x1d|[\x20\x30]\x6e\x1d|[\x00\x10]\x6e\x1e"  # JPEG and PNG.
    rb"|[\x40\x50]\x3d\x1a|[\x60\x70]\x21\x1b)\xf0(....)"
)
_EMF_TEXT, _WMF_TEXT = (83, 84), (0x0521, 0x0A32)  # The records that draw text.
_PLACEABLE_WMF = b"\xd7\xcd\xc6\x9a"


def add_object(flow: Flow, content: bytes, name: str = "") -> None:
    """Office keeps its own newer files as they are, and wraps anything else in a compound file."""
    if not content.startswith(COMPOUND_FILE):
        _attach(flow, content, name)
        return
    try:
        with olefile.OleFileIO(content) as file:
            if any(map(file.exists, _OFFICE_STREAMS)):
                _attach(flow, content, _OFFICE_FILE)
            else:
                add_stored_object(flow, file, "")
    except (OSError, ValueError, struct.error):
        _attach(flow, b"", "")


def add_stored_object(flow: Flow, file: olefile.OleFileIO, folder: str) -> None:
    """An object that is a folder of a compound file."""
    stored = (name for name in _OBJECT_STREAMS if file.exists(folder + name))
    content = file.openstream(folder + name).read() if (name := next(stored, "")) else b""
    if name == _OBJECT_STREAMS[-1]:
        add_packaged(flow, content[4:])
    else:
        _attach(
            flow, content, {b"PK": _OFFICE_FILE, b"\x09\x08": "object.xls", b"%P": "object.pdf"}.get(content[:2], "")
        )


def _attach(flow: Flow, content: bytes, name: str) -> None:
    if name := clean(PureWindowsPath(name).name):
        flow.attach(content, name, _PLACE if _MADE_UP.match(name) else f"{_PLACE} {name}")
    else:
        flow.unread(_PLACE, f"It is an object of another program, such as an old equation. {SAVE_AS_PDF}")


def add_packaged(flow: Flow, data: bytes) -> None:
    try:
        name, content = _packaged(data)
    except (ValueError, struct.error):
        name, content = "", b""
    _attach(flow, content, name)


def _packaged(data: bytes) -> tuple[str, bytes]:
    """The name and content of a file that was inserted as an icon."""
    if data[:2] != b"\x02\x00":
        return "", b""
    label, path, rest = data[2:].split(b"\0", 2)
    start = 8 + struct.unpack_from("<I", rest, 4)[0]
    (size,) = struct.unpack_from("<I", rest, start)
    return (path or label).decode("cp1252", "replace"), rest[start + 4 : start + 4 + size]


def add_stored_pictures(flow: Flow, stream: bytes, drawings: bool) -> None:
    """Where a file has objects, its `drawings` are their previews."""
    position = 0
    while found := _STORED_PICTURE.search(stream, position):
        position = found.end() + int.from_bytes(found[1], "little")
        content = stream[found.end() + (32 if found[0][0] & 0x10 else 16) : position]
        if position > len(stream):
            position = found.end()
        elif found[0][2] > 0x1B:
            flow.picture(content[1:])
        elif drawings:
            add_picture(flow, inflated(content[34:]))


def inflated(content: bytes | memoryview) -> bytes:
    try:
        return zlib.decompressobj().decompress(content, MAX_WHOLE_BYTES)
    except zlib.error:
        return b""


def add_picture(flow: Flow, content: bytes) -> None:
    """A table pasted as a picture is often a Windows metafile, which nothing here can draw."""
    if _metafile_with_text(content):
        flow.unread("Drawing", f"It is a Windows metafile with text in it. {SAVE_AS_PDF}")
    else:
        flow.picture(content)


def _metafile_with_text(content: bytes) -> bool:
    enhanced = content[40:44] == b" EMF"
    if not (enhanced or content.startswith((_PLACEABLE_WMF, b"\x01\x00\x09\x00"))):
        return False
    position = 0 if enhanced else 40 if content.startswith(_PLACEABLE_WMF) else 18
    while position + 8 <= len(content):
        first, second = struct.unpack_from("<II" if enhanced else "<IH", content, position)
        if (first in _EMF_TEXT) if enhanced else (second in _WMF_TEXT):
            return True
        position += max(second if enhanced else 2 * first, 6)
    return False
