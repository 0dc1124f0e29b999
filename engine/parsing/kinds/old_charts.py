"""Charts of Office 97-2003: Excel's (MS-XLS) and Microsoft Graph's (MS-OGRAPH), which share most of their records."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import olefile

from engine.parsing.flow import Flow
from engine.parsing.kinds.cell_formats import BUILT_IN, shown
from engine.parsing.kinds.charts import Series, add_series, caption
from engine.parsing.kinds.package import COMPOUND_FILE
from engine.parsing.pages import Page
from engine.parsing.source import Source

Record = tuple[int, bytes]
Area = Callable[[bytes], list[str]]  # What stands in the cells that a stored formula names.

_SERIES, _SOURCE, _TEXT, _TEXT_OF, _COPIES = 0x1003, 0x1051, 0x100D, 0x1027, 0x1065
_FORMAT, _ORIENTATION, _GRAPH_NUMBER, _GRAPH_LABEL = 0x041E, 0x1055, 0x0003, 0x0004
_NUMBER, _LABEL = 0x0203, 0x0204
_NAME, _VALUES, _LABELS = 0, 1, 2


@dataclass
class _Stored:
    name: str = ""
    sources: dict[int, bytes] = field(default_factory=dict)


def records(stream: bytes) -> Iterator[Record]:
    position = 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        yield kind, stream[position + 4 : (position := position + 4 + size)]


def text_at(data: bytes, position: int) -> str:
    """The rest of a record, which opens with a flag for wide characters."""
    wide = any(flag & 1 for flag in data[position : position + 1])
    return data[position + 1 :].decode("utf-16-le" if wide else "latin-1", "replace")


def add_excel_chart(flow: Flow, chart: list[Record], area: Area) -> None:
    """One whose cells are in another workbook keeps copies of them."""
    copies: dict[tuple[int, int], dict[int, str]] = {}
    role = 0
    for kind, data in chart:
        if kind == _COPIES:
            role = data[0]
        elif role and kind in (_NUMBER, _LABEL):
            point, index = struct.unpack_from("<HH", data)
            text = shown(struct.unpack_from("<d", data, 6)[0], None) if kind == _NUMBER else text_at(data, 8)
            copies.setdefault((role, index), {})[point] = text

    def series(index: int, stored: _Stored) -> Series:
        name, values, labels = (
            area(stored.sources.get(role, b"")[2:]) or _listed(copies.get((role, index), {}))
            for role in (_NAME, _VALUES, _LABELS)
        )
        return stored.name or " ".join(name), labels, values

    title, found = _outline(chart)
    add_series(flow, title, (series(index, stored) for index, stored in enumerate(found)))


def read(source: Source) -> Iterator[Page | Source]:
    """A Microsoft Graph object, which has a small sheet of its own."""
    content = source.read()
    if content.startswith(COMPOUND_FILE):
        with olefile.OleFileIO(content) as file:
            content = file.openstream("Workbook").read()
    chart = list(records(content))
    patterns = dict(BUILT_IN)
    lines: dict[int, dict[int, str]] = {}  # The first holds the labels, and each further one a series.
    in_rows = next((data[0] for kind, data in chart if kind == _ORIENTATION), 1)
    for kind, data in chart:
        if kind == _FORMAT:
            patterns[int.from_bytes(data[:2], "little")] = text_at(data, 4)
        elif kind in (_GRAPH_NUMBER, _GRAPH_LABEL):
            row, column, pattern = struct.unpack_from("<HHxH", data)
            value = text_at(data, 8) if kind == _GRAPH_LABEL else struct.unpack_from("<d", data, 7)[0]
            line, point = (row, column) if in_rows else (column, row)
            lines.setdefault(line, {})[point] = shown(value, patterns.get(pattern))
    title, found = _outline(chart)
    drawn = dict.fromkeys(int.from_bytes(stored.sources.get(_VALUES, b""), "little") for stored in found)
    table = [_listed(lines[index]) for index in drawn if index and index in lines]
    add_series(flow := Flow(), title, ((line[0], _listed(lines.get(0, {}))[1:], line[1:]) for line in table))
    yield from flow.whole()


def _listed(points: dict[int, str]) -> list[str]:
    return [points.get(index, "") for index in range(max(points, default=-1) + 1)]


def _outline(chart: list[Record]) -> tuple[str, list[_Stored]]:
    """Its caption, and its series. Titles have sources and texts too, which come later."""
    series: list[_Stored] = []
    titles: list[str] = []
    axes: list[str] = []
    text = ""
    for kind, data in chart:
        if kind == _SERIES:
            series.append(_Stored())
        elif kind == _SOURCE and series:
            series[-1].sources.setdefault(data[0], data[6:])
        elif kind == _TEXT and series and len(series[-1].sources) == 1:
            series[-1].name = text_at(data, 3)
        elif kind == _TEXT:
            text = text_at(data, 3)
        elif kind == _TEXT_OF:
            if text and data[0] != 4:  # Not the label of one point.
                (titles if data[0] == 1 else axes).append(text)
            text = ""
    return caption(titles, axes), series
