"""The colours and places of the shapes on a PowerPoint 97-2003 slide (MS-PPT, MS-ODRAW)."""

import struct
from collections.abc import Iterator

from engine.parsing.kinds.canvas import EVERYWHERE, Canvas, mapped, turned
from engine.parsing.kinds.colours import CLEAR, WHITE, Colour, from_bytes
from engine.parsing.kinds.old_slide_text import Record
from engine.parsing.pages import Box

GROUP, SHAPE, SLIDE_FACTS = 0xF003, 0xF004, 0x3EF
POINT = 8  # In the file's measure.
_DRAWING, _GROUP_BOX, _IDENTITY, _INNER_BOX, _BOX = 0xF002, 0xF009, 0xF00A, 0xF00F, 0xF010
_OPTIONS, _SCHEME, _PLACEHOLDER = (0xF00B, 0xF122), 0x7F0, 0xBC3
_TURN, _PICTURE, _FILL_KIND, _FILL_COLOUR, _OPACITY, _FILL_SWITCHES, _MODEL = (
    4,
    0x104,
    0x180,
    0x181,
    0x182,
    0x1BF,
    0x301,
)
_FILLED, _OPAQUE, _FROM_SCHEME, _FLIPPED = 0x10, 0x10000, 8, 0xC0
_RECTANGLES, _LINES = (1, 202), (20, *range(32, 41))
_MASTERS_SHAPES, _MASTERS_SCHEME, _MASTERS_BACKGROUND = 1, 2, 4


def options(shape: Record) -> dict[int, int]:
    listed = (struct.iter_unpack("<HI", one.data[: 6 * one.instance]) for one in shape.find(*_OPTIONS))
    return {name & 0x3FFF: value for pairs in listed for name, value in pairs}


def box_of(shape: Record) -> tuple[int, int, int, int]:
    """Left, top, right and bottom."""
    box = next(shape.find(_BOX, _INNER_BOX), None)
    if box is None:
        return 0, 0, 0, 0
    first, second, right, bottom = struct.unpack_from("<4h" if len(box.data) == 8 else "<4i", box.data)
    return (first, second, right, bottom) if box.kind == _INNER_BOX else (second, first, right, bottom)


def identity(shape: Record) -> int:
    return next((found.number(0) for found in shape.find(_IDENTITY)), 0)


def is_placeholder(shape: Record) -> bool:
    return any(shape.find(_PLACEHOLDER))


def _follows(slide: Record, what: int) -> bool:
    return any(len(facts.data) > 20 and facts.data[20] & what for facts in slide.find(SLIDE_FACTS))


class Paint:
    def __init__(self, lineage: list[Record]) -> None:
        """`lineage` is a slide and then its masters."""

        def source(what: int) -> Record:
            return next((one for one in lineage if not _follows(one, what)), lineage[-1])

        schemes = [bytes(one.data) for one in source(_MASTERS_SCHEME).find(_SCHEME) if one.instance == 1]
        self.scheme = [from_bytes(scheme[at:]) for scheme in schemes[:1] for at in range(0, len(scheme), 4)]
        self._models = {identity(shape): shape for master in lineage[1:] for shape in master.find(SHAPE)}
        drawings = source(_MASTERS_BACKGROUND).find(_DRAWING)
        fills = [self._fill(one) for drawing in drawings for one in drawing.children() if one.kind == SHAPE]
        self.canvas = Canvas(next((WHITE if fill == CLEAR else fill for fill in fills), None))
        self.backdrop = lineage[1:2] if _follows(lineage[0], _MASTERS_SHAPES) else []
        self.grounds: dict[int, Colour] = {}  # By a shape's identity, as are the boxes.
        self.boxes: dict[int, Box] = {}
        for holder in (*self.backdrop, lineage[0]):
            for shape, box in (found for group in holder.find(GROUP) for found in _placed(group, [])):
                if holder is lineage[0] or not is_placeholder(shape):
                    self._draw(shape, box)

    def _draw(self, shape: Record, box: Box) -> None:
        kind, upright = next((found.instance for found in shape.find(_IDENTITY)), 0), not options(shape).get(_TURN)
        self.boxes[identity(shape)] = box = box if upright else turned(box)
        fill = CLEAR if kind in _LINES else self._fill(shape)
        self.grounds[identity(shape)] = self.canvas.draw(box, fill, upright and kind in _RECTANGLES)

    def _fill(self, shape: Record) -> Colour:
        own = options(shape)
        model = options(self._models[own[_MODEL]]) if own.get(_MODEL) in self._models else {}
        switches = next((s for one in (own, model) if (s := one.get(_FILL_SWITCHES, 0)) >> 16 & _FILLED), _FILLED)
        own = model | own
        if own.get(_PICTURE):
            return None
        if not switches & _FILLED:
            return CLEAR
        if own.get(_FILL_KIND) or own.get(_OPACITY, _OPAQUE) < _OPAQUE:
            return None
        stored = own.get(_FILL_COLOUR, WHITE).to_bytes(4, "little")
        if stored[3] == _FROM_SCHEME:
            return next(iter(self.scheme[stored[0] :]), None)
        return from_bytes(stored) if stored[3] in (0, 2, 4) else None


def _placed(group: Record, frames: list[tuple[Box, Box]]) -> Iterator[tuple[Record, Box]]:
    for shape in list(group.children())[1:]:
        left, top, right, bottom = (edge / POINT for edge in box_of(shape))
        box = (left, top, right, bottom) if any(box_of(shape)) else EVERYWHERE
        if shape.kind == GROUP:
            yield from _placed(shape, [(_inner(shape), box), *frames])
            continue
        for frame in frames:
            box = mapped(box, *frame)
        yield shape, box


def _inner(group: Record) -> Box:
    for itself in list(group.children())[:1]:
        if not options(itself).get(_TURN) and not any(one.number(4) & _FLIPPED for one in itself.find(_IDENTITY)):
            for found in itself.find(_GROUP_BOX):
                left, top, right, bottom = (edge / POINT for edge in struct.unpack_from("<4i", found.data))
                return left, top, right, bottom
    return EVERYWHERE
