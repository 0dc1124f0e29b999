"""What lies over the cells of an Excel 97-2003 sheet (MS-XLS), all of which xlrd passes over."""

import re
import struct
from dataclasses import dataclass, field

from engine.parsing.kinds.old_charts import Record, records, text_at
from engine.parsing.kinds.runs import tick

_BEGIN, _END, _CONTINUED, _SHEET, _BOOK_LINK, _SHEET_LINKS = 0x0809, 0x000A, 0x003C, 0x0085, 0x01AE, 0x0017
_OBJECT, _TEXT, _SHAPE, _PICTURES = 0x005D, 0x01B6, 0x00EC, 0x00EB
_MARGINS = {0x0014: "header", 0x0015: "footer"}
_RULES = {0x01B0: 12, 0x0879: 24}  # Conditional formats, and where each lists its cells.
_PAINTING = (0x00E9, 0x00B0, 0x0872)  # A background picture, a pivot table and a table.
_CHART = b"\x20\x00"
_TICKED, _LISTS, _SLIDERS, _COMMENT = (11, 12), (18, 20), (16, 17), 25  # Kinds of object.
_EXCELS_OWN = 0x100  # Such as the arrow of a filter.
_ANCHOR = re.compile(rb"(?s)\x10\xf0\x12\x00\x00\x00..(.{14})")


@dataclass
class Drawings:
    """Those of one sheet."""

    name: str
    charts: list[list[Record]] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    ticks: list[tuple[int, int, str]] = field(default_factory=list)  # Row, column and text.
    has_lists: bool = False
    has_sliders: bool = False
    painted: bool = False  # Its cells may have colours that their formats do not give.
    rules: list[tuple[int, ...]] = field(default_factory=list)  # First and last row, first and last column.
    margins: list[tuple[str, str]] = field(default_factory=list)  # Which it is, and its codes.


class Book:
    def __init__(self, stream: bytes) -> None:
        common, *parts = _parts(stream)
        names = [text_at(data, 7) for kind, data in common if kind == _SHEET]
        self.sheets = [_drawings(name, part) for name, part in zip(names, parts, strict=False)]
        self.pictures = b"".join(data for kind, data in _joined(common) if kind == _PICTURES)
        own = [data[2:4] == b"\x01\x04" for kind, data in common if kind == _BOOK_LINK]
        links = next((data[2:] for kind, data in _joined(common) if kind == _SHEET_LINKS), b"")
        self._links = [
            "".join(names[first : first + 1]) if any(own[book : book + 1]) else ""
            for book, first, _ in struct.iter_unpack("<3H", links[: len(links) // 6 * 6])
        ]

    def area(self, formula: bytes) -> tuple[str, range, range] | None:
        """The sheet, rows and columns, if the formula is one plain reference."""
        if len(formula) == 11 and formula[0] & 0x1F == 0x1B:
            link, top, bottom, left, right = struct.unpack_from("<3HBxB", formula, 1)
        elif len(formula) == 7 and formula[0] & 0x1F == 0x1A:
            link, top, left = struct.unpack_from("<2HB", formula, 1)
            bottom, right = top, left
        else:
            return None
        return "".join(self._links[link : link + 1]), range(top, bottom + 1), range(left, right + 1)


def _parts(stream: bytes) -> list[list[Record]]:
    """What the sheets have in common, and then each sheet. A chart on a sheet is a part within it."""
    parts: list[list[Record]] = []
    depth = 0
    for kind, data in records(stream):
        if kind == _BEGIN and not depth:
            parts.append([])
        if depth or kind == _BEGIN:
            parts[-1].append((kind, data))
            depth += (kind == _BEGIN) - (kind == _END)
    return parts


def _joined(part: list[Record]) -> list[Record]:
    joined: list[tuple[int, list[bytes]]] = []
    for kind, data in part:
        if kind != _CONTINUED:
            joined.append((kind, []))
        joined[-1][1].append(data)
    return [(kind, b"".join(pieces)) for kind, pieces in joined]


def _drawings(name: str, part: list[Record]) -> Drawings:
    found = Drawings(name)
    chart: list[Record] = []
    row = column = drawn = missing = 0
    for kind, data in part:
        chart.append((kind, data))
        if kind == _BEGIN and data[2:4] == _CHART:
            found.charts.append(chart := [])
        elif kind == _END:
            chart = []
        elif kind == _CONTINUED and missing > 0:
            missing -= len(text := text_at(data, 0))
            if drawn in _TICKED:
                found.ticks[-1] = row, column, found.ticks[-1][2] + text
            elif drawn != _COMMENT:
                found.texts[-1] += text
        elif kind in (_SHAPE, _CONTINUED) and (anchor := _ANCHOR.search(data)):
            column, top, bottom = struct.unpack("<Bxxx H6xH", anchor[1])
            row = (top + bottom) // 2
        elif kind == _OBJECT and len(data) >= 10:
            drawn, flags = struct.unpack_from("<HxxH", data, 4)
            found.has_lists |= drawn in _LISTS and not flags & _EXCELS_OWN
            found.has_sliders |= drawn in _SLIDERS
            if drawn in _TICKED:
                found.ticks.append((row, column, tick(_is_ticked(data))))
        elif kind == _TEXT:
            missing = int.from_bytes(data[10:12], "little")
            found.texts.append("")
        elif kind in _MARGINS:
            found.margins.append((_MARGINS[kind], text_at(data, 2)))
        elif kind in _RULES:
            areas = data[_RULES[kind] + 2 :]
            found.rules += struct.iter_unpack("<4H", areas[: len(areas) // 8 * 8])
        elif kind in _PAINTING:
            found.painted = True
    return found


def _is_ticked(stored: bytes) -> bool:
    return any(kind == 0x12 and data[:1] == b"\x01" for kind, data in records(stored))
