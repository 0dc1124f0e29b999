"""An Outlook file (MSG) is a compound file whose folders hold numbered properties (MS-OXMSG)."""

import datetime as dt
import struct
import uuid
from functools import cached_property

import olefile

from engine.parsing.kinds.code_pages import code_page
from engine.parsing.kinds.text import decode

BODY_CODE_PAGE, _CODE_PAGE = 0x3FDE, 0x3FFD
EPOCH = dt.datetime(1601, 1, 1, tzinfo=dt.UTC)
_NEVER = 0x0CB34557A3DD4000  # The year 4501.
_NAMES = "__nameid_version1.0/__substg1.0_{:04X}0102"
_SETS, _ENTRIES, _FIRST_SET, _FIRST_NAMED = 2, 3, 3, 0x8000


class Folder:
    """A message, a recipient or an attachment."""

    def __init__(self, file: olefile.OleFileIO, path: str, header: int, encoding: str | None = None) -> None:
        self._file, self.path = file, path
        name = f"{path}__properties_version1.0"
        table = file.openstream(name).read()[header:] if file.exists(name) or not path else b""
        rows = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        self.numbers = {name: value if kind == 0x40 else value & 0xFFFFFFFF for kind, name, value in rows}
        in_mail = self.numbers.get(BODY_CODE_PAGE, 0)  # That of its names too, if it is one of Windows' own.
        self._encoding = encoding or code_page(self.numbers.get(_CODE_PAGE) or in_mail * (874 <= in_mail <= 1258))

    def stored(self, name: int, kind: str = "0102") -> bytes:
        path = f"{self.path}__substg1.0_{name:04X}{kind}"
        return self._file.openstream(path).read() if self._file.exists(path) else b""

    def text(self, name: int) -> str:
        wide, narrow = self.stored(name, "001F"), self.stored(name, "001E").rstrip(b"\0")
        return (wide.decode("utf-16-le", "replace") or decoded(narrow, self._encoding)).rstrip("\0")

    def time(self, name: int) -> dt.datetime | None:
        ticks = self.numbers.get(name, 0)
        return EPOCH + dt.timedelta(microseconds=ticks // 10) if 0 < ticks < _NEVER else None

    def named(self, group: uuid.UUID, name: int) -> int:
        """The number that this file gives to one of a group of properties, or 0."""
        return self._names.get((group.bytes_le, name), 0)

    @cached_property
    def _names(self) -> dict[tuple[bytes, int], int]:
        paths = map(_NAMES.format, (_SETS, _ENTRIES))
        groups, entries = (self._file.openstream(path).read() if self._file.exists(path) else b"" for path in paths)
        return {
            (groups[16 * ((group >> 1) - _FIRST_SET) :][:16], name): _FIRST_NAMED + index
            for name, group, index in struct.iter_unpack("<IHH", entries[: len(entries) // 8 * 8])
            if not group & 1 and group >> 1 >= _FIRST_SET
        }

    def person(self, name: int, *addresses: int) -> str:
        """Within a company, Exchange gives a path such as /O=EXCHANGELABS/… for an address."""
        address = next((text for text in map(self.text, addresses) if "@" in text and not text.startswith("/")), "")
        shown = "" if self.text(name).startswith("/") else self.text(name)
        return f"{shown} <{address}>" if shown and address not in ("", shown) else shown or address

    def inner(self, kind: str) -> list["Folder"]:
        entry = self._file.root
        for step in self.path.split("/")[:-1]:
            entry = entry.kids_dict[step.lower()]
        names = sorted(kid.name for kid in entry.kids if kid.name.startswith(f"__{kind}_version1.0_"))
        return [Folder(self._file, f"{self.path}{name}/", 8, self._encoding) for name in names]


def decoded(content: bytes, encoding: str | None) -> str:
    return content.decode(encoding, "replace") if encoding else decode(content) if content else ""
