"""PowerPoint 97-2003 presentations (MS-PPT). The libraries that read their text lose the columns of tables."""

import struct
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

import olefile

from engine.parsing.characters import symbol_font
from engine.parsing.flow import Flow, overflow_last
from engine.parsing.grid import GridRow, add_grid
from engine.parsing.kinds.comments import comment
from engine.parsing.kinds.embedded import add_object, add_stored_pictures, inflated
from engine.parsing.kinds.old_slide_paint import (
    GROUP,
    POINT,
    SHAPE,
    SLIDE_FACTS,
    Paint,
    box_of,
    identity,
    is_placeholder,
    options,
)
from engine.parsing.kinds.old_slide_text import Record, Text, directory, last_save, records
from engine.parsing.pages import Page
from engine.parsing.source import Source

_SLIDE_LIST, _LISTED, _TEXT_OPENS, _TEXT_ELSEWHERE, _FONT = 0xFF0, 0x3F3, 0xF9F, 0xF9E, 0xFB7
_COMMENT, _STRING, _OBJECT, _OBJECT_USED, _NUMBERS_FOR, _NUMBERS = 0x2EE0, 0xFBA, 0xFC3, 0xBC1, 0xFAF, 0xFAC
_TEXT_BOX, _PIN = 0xF00D, 0x2EE1
_MARGINS, _MARGIN_FLAGS, _FOOTER, _HAS_FOOTER = 0xFD9, 0xFDA, 2, 0x200000
_IS_TABLE = 0x39F
_SAVE_BYTES = 28  # The record of a save is longer if it names a key.
_SLIDES, _MASTERS, _NOTES = 0, 1, 2
_SAME_HEIGHT = 144  # A quarter of an inch: shapes this nearly level are read from left to right.


@dataclass
class _Listed:
    """A slide or its notes. The text of its placeholders may be stored apart from it."""

    record: Record | None  # None if the file has lost it.
    texts: list[list[Record]] = field(default_factory=list)
    paint: Paint | None = None


def read(source: Source) -> Iterator[Page | Source]:
    with source.open() as stream, olefile.OleFileIO(stream) as file:
        deck = _Deck(file.openstream("PowerPoint Document").read(), last_save(file))
        pictures = file.openstream("Pictures").read() if file.exists("Pictures") else b""
    flows = [deck.slide(slide, number) for number, slide in enumerate(deck.listed(_SLIDES).values(), 1)]
    add_stored_pictures(whole := Flow(), pictures, drawings=not deck.objects)
    whole.sort_pictures()
    for flow in flows[:1]:
        flow.left_out |= whole.left_out
    yield from overflow_last(iter(flow.pages()) for flow in flows)
    if pictures and deck.had_password:
        whole.unread("Pictures", "They stay locked in this older format. Open the presentation and save it as PPTX.")
    for flow in (whole, *flows):
        yield from flow.held()


class _Deck:
    def __init__(self, stream: bytes, edit: int) -> None:
        self._stream = memoryview(stream)
        self._offsets = directory(self._stream, edit)
        self._document = self._at(self._offsets[self._at(edit).number(16)])
        self.had_password = len(self._at(edit).data) > _SAVE_BYTES
        names = (bytes(font.data[:64]).decode("utf-16-le", "replace") for font in self._document.find(_FONT))
        self._fonts = [symbol_font(name.partition("\0")[0]) for name in names]
        self.objects = {found.number(8): found.number(16) for found in self._document.find(_OBJECT)}
        self._notes, self._masters = self.listed(_NOTES), self.listed(_MASTERS)
        self._shown: set[str] = set()

    def listed(self, which: int) -> dict[int, _Listed]:
        found: dict[int, _Listed] = {}
        lists = (one for one in self._document.find(_SLIDE_LIST) if one.instance == which)
        for record in (record for one in lists for record in one.children()):
            if record.kind == _LISTED:
                last = found[record.number(12)] = _Listed(self._stored(record.number(0)))
            elif record.kind == _TEXT_OPENS:
                last.texts.append([record])
            elif found and last.texts:
                last.texts[-1].append(record)
        numbering = self._document.find(_NUMBERS_FOR, _NUMBERS)
        for owner, numbers in zip(numbering, numbering, strict=False):
            if which == _SLIDES and owner.number(0) in found:
                for text in found[owner.number(0)].texts[owner.instance : owner.instance + 1]:
                    text.append(numbers)
        return found

    def slide(self, slide: _Listed, number: int) -> Flow:
        flow = Flow(f"Slide {number}", sections=False)
        if slide.record is None:
            flow.unread("Content", "It is missing from the file. Open the presentation and save it again.")
            return flow
        slide.paint = paint = Paint(self._lineage(slide.record))
        for group in slide.record.find(GROUP):
            self._add_group(flow, group, slide)
        for shape in (shape for master in paint.backdrop for shape in master.find(SHAPE) if not is_placeholder(shape)):
            text = self._text(shape, _Listed(None, paint=paint))
            if text.is_free and (words := self._text(shape, _Listed(None)).line(Flow())) not in self._shown:
                self._shown.add(words)
                for line, depth in text.paragraphs(flow):
                    flow.lines(line, f"{flow.place}, master", depth)
        if (footer := self._footer(slide.record)) not in self._shown:
            self._shown.add(footer)
            flow.paragraph(footer)
        if (notes := self._notes.get(next(slide.record.find(SLIDE_FACTS)).number(16))) and notes.record:
            for text in (self._text(shape, notes) for shape in notes.record.find(SHAPE)):
                for line, depth in text.paragraphs(flow):
                    flow.lines(line, f"{flow.place}, notes", depth)
        if comments := list(slide.record.find(_COMMENT)):
            for shape in slide.record.find(SHAPE):
                if identity(shape) in paint.boxes:
                    paint.canvas.write(paint.boxes[identity(shape)], self._text(shape, slide).line(Flow()))
        for one in comments:
            parts = {part.instance: bytes(part.data).decode("utf-16-le", "replace") for part in one.find(_STRING)}
            pins = (struct.unpack_from("<2i", pin.data, 20) for pin in one.find(_PIN))
            on = "".join(paint.canvas.pinned(x / POINT, y / POINT) for x, y in pins)
            flow.paragraph(comment(parts.get(0), on, parts.get(1, "")), f"{flow.place}, comments")
        for used in slide.record.find(_OBJECT_USED):
            if stored := self._stored(self.objects.get(used.number(0), 0)):
                add_object(flow, inflated(stored.data[4:]) if stored.instance else bytes(stored.data))
        return flow

    def _lineage(self, slide: Record) -> list[Record]:
        """With its master. The master of title slides has another over it."""
        lineage = [slide]
        for _ in range(2):
            for facts in lineage[-1].find(SLIDE_FACTS):
                if (master := self._masters.get(facts.number(12))) and master.record:
                    lineage.append(master.record)
        return lineage

    def _footer(self, slide: Record) -> str:
        """Its own, or that of all slides."""
        for margins in (*slide.find(_MARGINS), *(one for one in self._document.find(_MARGINS) if one.instance == 3)):
            shown = any(flags.number(0) & _HAS_FOOTER for flags in margins.find(_MARGIN_FLAGS))
            texts = (part for part in margins.find(_STRING) if shown and part.instance == _FOOTER)
            return "".join(bytes(part.data).decode("utf-16-le", "replace") for part in texts)
        return ""

    def _stored(self, key: int) -> Record | None:
        return self._at(self._offsets[key]) if key in self._offsets else None

    def _at(self, offset: int) -> Record:
        return next(records(self._stream[offset:]))

    def _text(self, shape: Record, slide: _Listed) -> Text:
        parts = [part for box in shape.find(_TEXT_BOX) for part in box.children()]
        if parts and parts[0].kind == _TEXT_ELSEWHERE:
            parts = [part for text in slide.texts[parts[0].number(0) :][:1] for part in text]
        scheme, ground = (slide.paint.scheme, slide.paint.grounds.get(identity(shape))) if slide.paint else ([], None)
        return Text([*parts, *shape.find(_NUMBERS)], self._fonts, scheme, ground)

    def _add_group(self, flow: Flow, group: Record, slide: _Listed) -> None:
        itself, *members = group.children()
        if options(itself).get(_IS_TABLE, 0) & 1:
            cells = [(box_of(cell), self._text(cell, slide)) for cell in members]
            add_grid(
                flow, _rows([(box, text.line(flow)) for box, text in cells if box[0] < box[2] and box[1] < box[3]])
            )
            return

        def order(shape: Record) -> tuple[bool, int, int]:
            left, top, _, _ = box_of(shape)
            return shape.kind != SHAPE or not self._text(shape, slide).is_title, top // _SAME_HEIGHT, left

        for shape in sorted(members, key=order):
            if shape.kind == GROUP:
                self._add_group(flow, shape, slide)
            elif (text := self._text(shape, slide)).is_title:
                flow.heading(text.line(flow), 1)
            else:
                for line, depth in text.paragraphs(flow):
                    flow.lines(line, depth=depth)


def _rows(cells: list[tuple[tuple[int, int, int, int], str]]) -> Iterator[GridRow]:
    """A table is only a group of boxes."""
    lefts, tops = (sorted({box[axis] for box, _ in cells}) for axis in (0, 1))
    for top in tops:
        row = {bisect_left(lefts, box[0]): text for box, text in cells if box[1] <= top < box[3] - 1}
        yield GridRow([row.get(column, "") for column in range(len(lefts))])
