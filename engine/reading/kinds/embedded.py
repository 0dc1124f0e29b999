"""Files and drawings that are placed inside a document."""

import struct
from pathlib import PureWindowsPath

import olefile

from engine.reading.characters import clean
from engine.reading.flow import Flow
from engine.reading.kinds.package import COMPOUND_FILE

SAVE_AS_PDF = "Save the document as a PDF and add that."
_PLACE = "Embedded file"
_OFFICE_STREAMS = ("WordDocument", "Workbook", "Book", "PowerPoint Document", "EncryptedPackage")
_EMF_TEXT, _WMF_TEXT = (83, 84), (0x0521, 0x0A32)  # The records that draw text.
_PLACEABLE_WMF = b"\xd7\xcd\xc6\x9a"


def add_object(flow: Flow, content: bytes, name: str = "") -> None:
    """Office keeps its own newer files as they are, and wraps anything else in a compound file."""
    try:
        name, content = _unwrapped(content) if content.startswith(COMPOUND_FILE) else (name, content)
    except (OSError, ValueError, struct.error):
        name = ""
    _attach(flow, content, name)


def _attach(flow: Flow, content: bytes, name: str) -> None:
    if name := clean(PureWindowsPath(name).name):
        flow.attach(content, name, f"{_PLACE} {name}")
    else:
        flow.unread(_PLACE, f"It is an object of another program, such as an old equation. {SAVE_AS_PDF}")


def _unwrapped(content: bytes) -> tuple[str, bytes]:
    """An Office file of any kind may be called .doc, since its content picks its reader."""
    with olefile.OleFileIO(content) as storage:
        if any(map(storage.exists, _OFFICE_STREAMS)):
            return "object.doc", content
        for stream in ("Package", "package_stream", "CONTENTS"):
            if storage.exists(stream):
                inner = storage.openstream(stream).read()
                return {b"PK\x03\x04": "object.doc", b"%PDF": "object.pdf"}.get(inner[:4], ""), inner
        return _packaged(storage.openstream("\x01Ole10Native").read()[4:])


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
