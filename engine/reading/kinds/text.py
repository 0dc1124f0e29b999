"""Plain text."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

import chardet

from engine.reading.characters import CJK
from engine.reading.flow import Flow
from engine.reading.grid import GridRow, add_grid
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source

WRAPPED_FROM = 45  # Characters: text wrapped by hand or by a mail program has lines at least this long.
_ITEM = re.compile(r"([-*•>]|\(?\d{1,3}[.):]|\(?[a-z]\))\s|[^\W\d][\w ]{0,30}:\s|\[?\d{4}-\d\d-\d\d")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_CELL_GAP = re.compile(r"\t| {2,}")
_CJK_BREAK = re.compile(f"(?<=[{CJK}])\n(?=[{CJK}])")


def decode(data: bytes) -> str:
    # Left to choose among every old code page, a short Windows file is often taken for a DOS or Mac one.
    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) or 1, prefer_superset=True
    )
    if found["encoding"] is None:
        raise Unreadable("This file does not hold text. Check that its name has the right ending.")
    return data.decode(found["encoding"], "replace")


def read(source: Source) -> Iterator[Page]:
    flow = Flow()
    add_text(flow, decode(source.read()))
    yield from flow.pages()


def add_text(flow: Flow, text: str) -> None:
    for blank, group in groupby(map(str.strip, text.splitlines()), lambda line: not line):
        if blank:
            continue
        lines = list(group)
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]) and not _CELL_GAP.search(lines[0]):
            flow.heading(lines[0], 1 if lines[1][0] == "=" else 2)
            del lines[:2]
        lines = [line for line in lines if line.strip("-=_ \t")]
        if _is_table(lines):
            add_grid(flow, (GridRow(_CELL_GAP.split(line)) for line in lines))
        else:
            for paragraph in _unwrapped(lines):
                flow.paragraph(_CJK_BREAK.sub("", "\n".join(paragraph)))


def _is_table(lines: list[str]) -> bool:
    gaps = {len(_CELL_GAP.findall(line)) for line in lines}
    return len(lines) > 2 and len(gaps) == 1 and gaps != {0} and not any(".  " in line for line in lines)


def _unwrapped(lines: list[str]) -> Iterator[list[str]]:
    """A line break is kept unless the line was full and the sentence goes on."""
    width = max(map(len, lines), default=0)
    flowing = 4 * sum(line[0].isalpha() and not line[0].isupper() for line in lines[1:]) >= len(lines) - 1
    start = 0
    for index, (upper, lower) in enumerate(pairwise(lines), 1):
        length = len(upper) if upper.isascii() else len(upper.encode("gb18030", "replace"))
        full = length >= WRAPPED_FROM and length + len(lower.split(None, 1)[0]) >= 0.85 * width
        runs_on = lower[0].islower() and not lines[0][0].islower() and length > 20
        if (_ITEM.match(lower) and not runs_on) or not (runs_on or (full and flowing and width <= 200)):
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]
