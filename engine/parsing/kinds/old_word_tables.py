"""The structures of a Word 97-2003 file (MS-DOC): where its text lies, and its formatting, styles and lists."""

import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.parsing.characters import symbol_font
from engine.parsing.kinds.numbering import STYLE_CODES, Level, List, counted_template

Settings = dict[int, bytes]  # By the code of a property.

STYLE = -1  # Where a paragraph's style stands among its settings.
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES, _LISTS, _LIST_USES = 1, 12, 13, 15, 33, 73, 74
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
CELLS, _STORED_ELSEWHERE = 0xD608, (0x6646, 0x646B)
# A quick save may give one property to a piece of text, by a shorter code.
_SHORT_CODES = {0x0C: 0x260A, 0x18: 0x2416, 0x19: 0x2417, 0x41: 0x0800, 0x57: 0x0837, 0x5C: 0x083C, 0x68: 0x2A48}
_INDENTS = (0x840F, 0x8411)
_TITLE = 62


def number(data: bytes, position: int = 0, size: int = 2, signed: bool = False) -> int:
    return int.from_bytes(data[position : position + size], "little", signed=signed)


def counted_text(data: bytes, position: int) -> tuple[str, int]:
    """A text that opens with its length, and where it ends."""
    end = position + 2 + 2 * number(data, position)
    return data[position + 2 : end].decode("utf-16-le", "replace"), end


def settings(data: bytes) -> Settings:
    found, position = {}, 0
    while position + 2 < len(data):
        code, position = number(data, position), position + 2
        size = _OPERAND_BYTES[code >> 13]
        if code == CELLS:
            size, position = max(number(data, position) - 1, 0), position + 2
        elif not size:
            size, position = data[position], position + 1
        found[code], position = data[position : position + size], position + size
    return found


class Tables:
    def __init__(self, main: bytes, table: bytes, data: bytes) -> None:
        self._main, self._table, self.data = main, table, data
        self.fonts = list(self._fonts())
        self._styles = list(self._stored_styles())
        self._merged_styles: dict[int, Settings] = {}
        self.lists = dict(enumerate(self._lists(), 1))
        self._pieces = list(self._stored_pieces())
        self._characters = sorted(self._formats(_CHARACTER_PAGES), key=lambda span: span[0])
        self._paragraphs = sorted(self._formats(_PARAGRAPH_PAGES), key=lambda span: span[0])

    def part(self, index: int) -> bytes:
        start, size = struct.unpack_from("<II", self._main, 0x9A + 8 * index)
        return self._table[start : start + size]

    def placed(self, index: int, width: int) -> tuple[tuple[int, ...], list[bytes]]:
        """A list of positions, and the records of this width that stand between them."""
        return _placed(self.part(index), width)

    def runs(self, start: int, end: int, cuts: Sequence[int] = ()) -> Iterator[tuple[int, str, Settings, Settings]]:
        """The position, text and settings of each run, and its paragraph's.

        A run lies within one paragraph, and one begins at each of `cuts`, which are in order.
        """
        first = max(bisect_right(self._pieces, start, key=lambda piece: piece[0]) - 1, 0)
        for low, high, offset, width, extra in self._pieces[first:]:
            if low >= end:
                break
            at, stop = offset + (max(start, low) - low) * width, offset + (min(end, high) - low) * width
            if stop > len(self._main):
                raise ValueError("The text runs past the end of the file.")
            while at < stop:
                (run_end, own), (block_end, block) = _at(self._characters, at), _at(self._paragraphs, at)
                position = low + (at - offset) // width
                cut = cuts[following] if (following := bisect_right(cuts, position)) < len(cuts) else high
                until = min(run_end, block_end, stop, offset + (cut - low) * width)
                text = self._main[at:until].decode("utf-16-le" if width == 2 else "cp1252", "replace")
                yield position, text, own | extra, block | extra
                at = until

    def style(self, index: int) -> Settings:
        """With those of the styles that it is based on."""
        if index not in self._merged_styles:
            self._merged_styles[index] = {}  # Styles can be based on each other in a ring.
            if index < len(self._styles):
                _, base, own = self._styles[index]
                self._merged_styles[index] = self.style(base) | own
        return self._merged_styles[index]

    def heading_level(self, index: int) -> int:
        kind = self._styles[index][0] if index < len(self._styles) else 0
        return kind + 1 if 1 <= kind <= 9 else int(kind == _TITLE)

    def _stored_pieces(self) -> Iterator[tuple[int, int, int, int, Settings]]:
        data, position, shared = self.part(_PIECES), 0, []
        while data[position] == 1:
            shared.append(settings(data[position + 3 : (position := position + 3 + number(data, position + 1))]))
        bounds, records = _placed(data[position + 5 :], 8)
        for (low, high), record in zip(pairwise(bounds), records, strict=True):
            narrow, offset = divmod(number(record, 2, 4) & 0x7FFFFFFF, 1 << 30)
            change = number(record, 6)
            short = _SHORT_CODES.get(change >> 1 & 0x7F)
            extra = shared[change >> 1] if change & 1 else {short: record[7:]} if short else {}
            yield low, high, offset >> narrow, 2 - narrow, extra

    def _formats(self, index: int) -> Iterator[tuple[int, int, Settings]]:
        """By where in the file the text lies. They are stored in pages of 512 bytes."""
        for record in dict.fromkeys(self.placed(index, 4)[1]):
            start = 512 * (number(record, 0, 4) & 0x3FFFFF)
            page = self._main[start : start + 512]
            count = page[511]
            for item, (low, high) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", page))):
                at = 2 * page[4 * (count + 1) + item * (1 if index == _CHARACTER_PAGES else 13)]
                if index == _CHARACTER_PAGES or not at:
                    yield low, high, settings(page[at + 1 : at + 1 + page[at]]) if at else {}
                    continue
                stored = page[at + 1 : at + 2 * page[at]] if page[at] else page[at + 2 : at + 2 + 2 * page[at + 1]]
                own = settings(stored[2:]) | {STYLE: stored[:2]}
                for code in _STORED_ELSEWHERE:
                    if code in own:
                        at = number(own[code], 0, 4)
                        own |= settings(self.data[at + 2 : at + 2 + number(self.data, at)])
                yield low, high, own

    def _fonts(self) -> Iterator[str]:
        data, position = self.part(_FONTS), 4
        while position < len(data):
            name = data[position + 40 : (position := position + 1 + data[position])]
            yield symbol_font(name.decode("utf-16-le", "replace").partition("\0")[0])

    def _stored_styles(self) -> Iterator[tuple[int, int, Settings]]:
        """Which of Word's own it is, the style that it is based on, and its settings."""
        data = self.part(_STYLES)
        position = 2 + number(data)
        for _ in range(number(data, 2)):
            style = data[position + 2 : (position := position + 2 + number(data, position))]
            base, kind = divmod(number(style, 2), 16)
            at = counted_text(style, number(data, 4))[1] + 2
            own: Settings = {}
            for skipped in {1: (2, 0), 2: (0,)}.get(kind, ()):  # A paragraph's settings open with the style's number.
                size = number(style, at)
                own |= settings(style[at + 2 + skipped : at + 2 + size])
                at += 2 + size + size % 2
            yield number(style) & 0xFFF, base, own

    def _lists(self) -> Iterator[List]:
        listed = self.part(_LISTS)
        count = number(listed)
        position, schemes = number(self._main, 0x9A + 8 * _LISTS, 4) + 2 + 28 * count, {}
        for index in range(count):
            scheme, levels = listed[2 + 28 * index :][:28], {}
            for depth in range(1 if scheme[26] & 1 else 9):
                levels[depth], position = _level(self._table, position)
            schemes[scheme[:4]] = levels
        uses = self.part(_LIST_USES)
        position = 4 + 16 * number(uses, 0, 4)
        for use in (uses[start : start + 16] for start in range(4, min(position, len(uses)), 16)):
            items, position = List(use[:4], dict(schemes.get(use[:4], {}))), position + 4
            for _ in range(use[12]):
                start, flags, position = number(uses, position, 4), number(uses, position + 4, 1), position + 8
                if flags & 0x20:
                    items.levels[flags & 15], position = _level(uses, position)
                    start = items.levels[flags & 15].start
                if flags & 0x10 and flags & 15 in items.levels:
                    items.starts[flags & 15] = start
                    items.levels[flags & 15] = replace(items.levels[flags & 15], start=start)
            yield items


def _placed(data: bytes, width: int) -> tuple[tuple[int, ...], list[bytes]]:
    if len(data) < 4:
        return (), []
    count = (len(data) - 4) // (4 + width)
    rest = data[4 * (count + 1) :]
    return struct.unpack_from(f"<{count + 1}I", data), [rest[i * width : (i + 1) * width] for i in range(count)]


def _at(spans: list[tuple[int, int, Settings]], position: int) -> tuple[int, Settings]:
    """The settings at a place in the file, and where they end."""
    index = bisect_right(spans, position, key=lambda span: span[0])
    if index and spans[index - 1][1] > position:
        return spans[index - 1][1:]
    return spans[index][0] if index < len(spans) else 1 << 32, {}


def _level(data: bytes, position: int) -> tuple[Level, int]:
    start, style, flags, characters, paragraph, restart = struct.unpack_from("<iBB18xBBB", data, position)
    own = settings(data[position + 28 : position + 28 + paragraph])
    text, end = counted_text(data, position + 28 + paragraph + characters)
    indent = sum(number(own.get(code, b""), signed=True) for code in _INDENTS)
    named = STYLE_CODES.get(style, "decimal")
    return Level(named, counted_template(text), start, bool(flags & 4), restart if flags & 8 else None, indent), end
