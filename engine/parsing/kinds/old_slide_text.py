"""The records of a PowerPoint 97-2003 file (MS-PPT), and the text that a shape's records make."""

import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import olefile

from engine.parsing.characters import in_font
from engine.parsing.flow import Flow
from engine.parsing.kinds.colours import Colour, from_bytes
from engine.parsing.kinds.numbering import BULLET, marked, spelled
from engine.parsing.kinds.runs import PLAIN, Look, written

_KIND, _WIDE, _NARROW, _STYLES, _NUMBERS, _TAGGED = 0xF9F, 0xFA0, 0xFA8, 0xFA1, 0xFAC, 0x138B
_FIELD = (0xFD8, 0xFF7, 0xFF8, 0xFF9, 0xFFA)
_TITLES, _BODIES, _FREE = (0, 6), (1, 7, 8), 4
# A style stores only the settings that its mask names: their bits and their bytes, in order. Tab stops vary.
_BULLETED, _TABS = 0xF, 0x100000
_PARAGRAPH = (
    *((_BULLETED, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2), (0x4000, 2)),
    *((0x100, 2), (0x400, 2), (0x8000, 2), (_TABS, 2), (0x10000, 2), (0xE0000, 2), (0x200000, 2)),
)
_FACE, _FONT, _SYMBOL_FONT, _SIZE, _COLOUR, _SHIFT = 0xFFFF, 0x10000, 0x800000, 0x20000, 0x40000, 0x80000
_CHARACTER = (
    (_FACE, 2),
    (_FONT, 2),
    (0x200000, 2),
    (0x400000, 2),
    (_SYMBOL_FONT, 2),
    (_SIZE, 2),
    (_COLOUR, 4),
    (_SHIFT, 2),
)
_NUMBERED, _SCHEME = 0x2000000, 0x1000000
_NUMBERING = (
    ((0x800000, 2), (_NUMBERED, 2), (_SCHEME, 4)),
    ((0x100000, 4),),
    ((1, 2), (2, 2), (4, 2), (0x40, 2), (0x20, 4)),
)
_SCHEMES = (
    *("lowerLetter {}.", "upperLetter {}.", "decimal {})", "decimal {}.", "lowerRoman ({})", "lowerRoman {})"),
    *("lowerRoman {}.", "upperRoman {}.", "lowerLetter ({})", "lowerLetter {})", "upperLetter ({})", "upperLetter {})"),
    *("decimal ({})", "decimal {}", "upperRoman ({})", "upperRoman {})"),
)
_STRUCK = 0x100  # LibreOffice's; PowerPoint had no such style.
_SHADOWED, _OWN_COLOUR = 0x210, 0xFE
_TINY_POINTS = 3


@dataclass(frozen=True)
class Record:
    kind: int
    instance: int
    holds_others: bool
    data: memoryview

    def number(self, position: int) -> int:
        return int(struct.unpack_from("<I", self.data, position)[0])

    def children(self) -> Iterator["Record"]:
        return records(self.data) if self.holds_others else iter(())

    def find(self, *kinds: int) -> Iterator["Record"]:
        """The nearest of these kinds, at any depth."""
        for child in self.children():
            yield from [child] if child.kind in kinds else child.find(*kinds)


def records(data: memoryview) -> Iterator[Record]:
    position = 0
    while position + 8 <= len(data):
        head, kind, size = struct.unpack_from("<HHI", data, position)
        yield Record(kind, head >> 4, head & 15 == 15 or kind == _TAGGED, data[position + 8 : position + 8 + size])
        position += 8 + size


def directory(stream: memoryview, edit: int) -> dict[int, int]:
    """Where each record in force begins. Each save may add to the file, and lists what it added."""
    offsets: dict[int, int] = {}
    while edit:
        save = next(records(stream[edit:]))
        listed = next(records(stream[save.number(12) :])).data
        entries = iter(struct.unpack(f"<{len(listed) // 4}I", listed))
        for entry in entries:
            for key, offset in zip(range(first := entry & 0xFFFFF, first + (entry >> 20)), entries, strict=False):
                offsets.setdefault(key, offset)
        edit = save.number(8) if save.number(8) < edit else 0
    return offsets


def last_save(file: olefile.OleFileIO) -> int:
    return int(struct.unpack_from("<I", file.openstream("Current User").read(), 16)[0])


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._position = data, 0

    def __bool__(self) -> bool:
        return self._position < len(self._data)

    def take(self, size: int) -> int:
        self._position += size
        return int.from_bytes(self._data[self._position - size : self._position], "little")

    def style(self, layout: tuple[tuple[int, int], ...]) -> tuple[int, dict[int, int]]:
        mask, found = self.take(4), {}
        for bits, size in layout:
            if mask & bits:
                found[bits] = self.take(size)
                self._position += 4 * found[bits] if layout is _PARAGRAPH and bits == _TABS else 0
        return mask, found


class Text:
    def __init__(self, parts: list[Record], fonts: list[str], scheme: Sequence[Colour], ground: Colour) -> None:
        self._scheme, self._ground = scheme, ground
        self._parts, self._fonts = {part.kind: bytes(part.data) for part in parts}, fonts
        self._kind = int.from_bytes(self._parts.get(_KIND, b"\x04"), "little")
        self.is_title = self._kind in _TITLES
        self.is_free = self._kind == _FREE  # Neither a title nor a body, which on a master are only prompts.

    def line(self, flow: Flow) -> str:
        return " ".join(text for text, _ in self.paragraphs(flow))

    def paragraphs(self, flow: Flow) -> Iterator[tuple[str, int]]:
        """Each with its mark, and its depth."""
        wide = self._parts.get(_WIDE, b"")
        # Styles count in halves of a wide character, which are joined last.
        text = "".join(map(chr, struct.unpack(f"<{len(wide) // 2}H", wide))) or self._parts.get(_NARROW, b"").decode(
            "latin-1"
        )
        if text.strip() == "*" and any(kind in self._parts for kind in _FIELD):  # The slide's number or the date.
            return
        blocks, looks = self._styles(len(text))
        numbering = list(self._numbering())
        counts: dict[int, tuple[int, int]] = {}  # By level: the scheme, and the last number.
        for line in re.finditer("[^\r]+", text):
            level, bulleted = blocks[line.start()]
            before, counts = counts.get(level), {outer: count for outer, count in counts.items() if outer < level}
            mark = BULLET * bulleted
            for scheme in numbering[looks[line.start()][1] :][: int(bulleted)]:
                if scheme is not None:
                    counts[level] = scheme, before[1] + 1 if before and before[0] == scheme else scheme >> 16
                    style, around = _SCHEMES[scheme & 0xFFFF if scheme & 0xFFFF < len(_SCHEMES) else 3].split()
                    mark = around.format(spelled(counts[level][1], style))
            styled = zip(line[0], looks[line.start() : line.end()], strict=True)
            runs = [(in_font(one, symbols, private_only=True), look) for one, (look, _, symbols) in styled]
            whole = written(runs, flow).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            yield marked(mark, whole.replace("\x0b", "\n")), level + 1 if mark else 0

    def _styles(self, length: int) -> tuple[list[tuple[int, bool]], list[tuple[Look, int, str]]]:
        """For each character: its paragraph's level and bullet; and its look, numbering and font for symbols."""
        cursor, usual = _Cursor(self._parts.get(_STYLES, b"")), self._kind in _BODIES
        blocks: list[tuple[int, bool]] = []
        looks: list[tuple[Look, int, str]] = []
        while cursor and len(blocks) <= length:
            count, level, (mask, found) = cursor.take(4), cursor.take(2), cursor.style(_PARAGRAPH)
            blocks += [(min(level, 8), bool(found[_BULLETED] & 1) if mask & 1 else usual)] * min(count, length + 1)
        while cursor and len(looks) <= length:
            count, (_, found) = cursor.take(4), cursor.style(_CHARACTER)
            font, symbols = (
                "".join(self._fonts[found[key] :][:1]) if key in found else "" for key in (_FONT, _SYMBOL_FONT)
            )
            shift = found.get(_SHIFT, 0)
            look = Look(
                hidden=found.get(_SIZE, _TINY_POINTS) < _TINY_POINTS,
                struck=bool(found.get(_FACE, 0) & _STRUCK),
                shift=0 if not shift else 1 if shift < 0x8000 else -1,
                font=font,
                colour=self._colour(found[_COLOUR]) if _COLOUR in found else None,
                ground=None if found.get(_FACE, 0) & _SHADOWED else self._ground,
            )
            looks += [(look, found.get(_FACE, 0) >> 10 & 15, symbols)] * min(count, length + 1)
        return blocks + [(0, usual)] * (length - len(blocks)), looks + [(PLAIN, 0, "")] * (length - len(looks))

    def _colour(self, value: int) -> Colour:
        stored = value.to_bytes(4, "little")
        return from_bytes(stored) if stored[3] == _OWN_COLOUR else next(iter(self._scheme[stored[3] :]), None)

    def _numbering(self) -> Iterator[int | None]:
        """Each is a scheme, with the number to start at in its upper half."""
        cursor = _Cursor(self._parts.get(_NUMBERS, b""))
        while cursor:
            found, _, _ = (cursor.style(layout)[1] for layout in _NUMBERING)
            yield found.get(_SCHEME, 0x10003) if found.get(_NUMBERED) else None
