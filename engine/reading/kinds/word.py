"""Word documents. python-docx opens the package; its paragraphs leave out too much, so the XML is walked here."""

import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from engine.reading.flow import Flow
from engine.reading.grid import GridRow, add_grid
from engine.reading.kinds.image import scans_among
from engine.reading.kinds.package import check_package
from engine.reading.kinds.word_numbering import Numbering, value
from engine.reading.pages import Page
from engine.reading.source import Source

Element = Any

_P, _TABLE, _ROW, _CELL, _RUN, _TEXT, _BOX = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:r", "w:t", "w:txbxContent"))
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # A second copy for old readers.
_GONE = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("w:rt"), _FALLBACK}
_MARKS = {qn("w:tab"): " ", qn("w:ptab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_NOTES = {qn(f"w:{kind}Reference"): kind for kind in ("footnote", "endnote", "comment")}
_OFF = ("0", "false", "off")
_TINY_HALF_POINTS = 6


def read(source: Source) -> Iterator[Page | Source]:
    check_package(source)
    with source.open() as file:
        document = docx.Document(file)
    flow = Flow()
    _Reader(document, flow).read()
    yield from flow.pages()
    yield from scans_among((part.blob for part in document.part.package.image_parts), "Picture")


class _Reader:
    def __init__(self, document: Any, flow: Flow) -> None:
        self._document, self._flow = document, flow
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element.iter(qn("w:style"))}
        self._numbering = Numbering(next(self._parts("numbering"), None))
        self._notes = {
            (kind, note.get(qn("w:id"))): note
            for kind in _NOTES.values()
            for part in self._parts(f"{kind}s")
            for note in part.iter(qn(f"w:{kind}"))
        }
        self._counts = dict.fromkeys(_NOTES.values(), 0)
        self._asides: list[tuple[str, Element]] = []  # Notes and text boxes met in the block being read.
        self._dark_page = document.element.find(qn("w:background")) is not None

    def read(self) -> None:
        self._margins("header")
        self._blocks(self._document.element.body)
        for diagram in self._parts("diagramData"):
            for paragraph in diagram.iter(qn("a:p")):
                self._flow.paragraph("".join(text.text or "" for text in paragraph.iter(qn("a:t"))), "Diagram")
        self._margins("footer")

    def _parts(self, kind: str) -> Iterator[Element]:
        for link in self._document.part.rels.values():
            if not link.is_external and link.reltype.endswith(f"/{kind}"):
                yield parse_xml(link.target_part.blob)

    def _margins(self, kind: str) -> None:
        for text in dict.fromkeys(self._all_text(part) for part in self._parts(kind)):
            if any(map(str.isalpha, text)):
                self._flow.paragraph(text, kind.capitalize())

    def _blocks(self, parent: Element) -> None:
        for element in _children(parent, (_P, _TABLE)):
            if element.tag == _TABLE:
                self._table(element)
            elif level := self._level(element):
                self._flow.heading(self._paragraph(element), level)
            else:
                self._flow.paragraph(self._paragraph(element))
            asides, self._asides = self._asides, []
            for label, aside in asides:
                if label:
                    self._flow.paragraph(f"{label}: {self._all_text(aside)}", label)
                else:
                    self._blocks(aside)

    def _table(self, table: Element) -> None:
        rows = [list(_children(row, (_CELL,))) for row in _children(table, (_ROW,))]
        if all(len(row) < 2 for row in rows) or table.find(f".//{_TABLE}") is not None:  # A frame, or a page layout.
            for cell in (cell for row in rows for cell in row):
                self._blocks(cell)
            return
        grid: list[GridRow] = []
        for row in filter(None, rows):
            line = next(row[0].iterancestors(_ROW))
            cells = [""] * _span(value(line, "trPr/gridBefore"), 0)
            for cell in row:
                above = grid[-1].cells[len(cells) :] if grid else ()
                merged = value(cell, "tcPr/vMerge") in ("", "continue")
                cells.append(above[0] if merged and above else self._all_text(cell))
                cells += [""] * (_span(value(cell, "tcPr/gridSpan"), 1) - 1)
            grid.append(GridRow(cells, heads=value(line, "trPr/tblHeader") not in (None, *_OFF)))
        add_grid(self._flow, grid)

    def _all_text(self, parent: Element) -> str:
        return " ".join(self._paragraph(paragraph) for paragraph in _children(parent, (_P,)))

    def _lineage(self, style_id: str | None) -> Iterator[Element]:
        for _ in range(10):  # Styles can be based on each other in a ring.
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = value(style, "basedOn")

    def _inherited(self, paragraph: Element, path: str) -> str | None:
        holders = (paragraph, *self._lineage(value(paragraph, "pPr/pStyle")))
        return next((found for holder in holders if (found := value(holder, path)) is not None), None)

    def _level(self, paragraph: Element) -> int:
        for style in self._lineage(value(paragraph, "pPr/pStyle")):
            if named := re.fullmatch(r"heading (\d)|title", (value(style, "name") or "").lower()):
                return int(named[1] or 0) + 1
        outline = self._inherited(paragraph, "pPr/outlineLvl") or ""
        if outline.isdecimal() and int(outline) < 9:
            return int(outline) + 2
        runs = [run for run in paragraph.iter(_RUN) if (run.findtext(_TEXT) or "").strip()]
        if not runs or any(value(run, "rPr/b") in (None, *_OFF) for run in runs):
            return 0
        text = "".join(run.findtext(_TEXT) for run in runs).strip()
        return 6 if len(text) < 80 and text[-1] not in ".:,;" else 0  # Many people make a heading with the bold button.

    def _paragraph(self, paragraph: Element) -> str:
        list_id = self._inherited(paragraph, "pPr/numPr/numId")
        marker = self._numbering.advance(list_id, self._inherited(paragraph, "pPr/numPr/ilvl")) if list_id else ""
        hidden: list[str] = []
        text = "".join(self._inline(paragraph, paragraph, hidden))
        self._flow.hide("".join(hidden))
        return f"{marker} {text}" if marker and text.strip() else text

    def _inline(self, parent: Element, paragraph: Element, hidden: list[str]) -> Iterator[str]:
        for element in parent:
            tag = element.tag
            if tag in (_TEXT, qn("m:t")):
                yield element.text or ""
            elif tag in _MARKS:
                yield _MARKS[tag]
            elif tag in _NOTES:
                self._note(_NOTES[tag], element.get(qn("w:id")))
            elif tag == _BOX:
                self._asides.append(("", element))
            elif tag == _RUN and self._unseen(element, paragraph):
                hidden += self._inline(element, paragraph, hidden)
            elif tag not in _GONE:
                raised = tag == _RUN and value(element, "rPr/vertAlign") == "superscript"
                yield " " if raised and (element.findtext(_TEXT) or "")[:1].isdigit() else ""
                yield from self._inline(element, paragraph, hidden)

    def _note(self, kind: str, note_id: str) -> None:
        if (note := self._notes.pop((kind, note_id), None)) is not None:
            self._counts[kind] += 1
            author = note.get(qn("w:author"))
            self._asides.append((f"Comment by {author}" if author else f"{kind.title()} {self._counts[kind]}", note))

    def _unseen(self, run: Element, paragraph: Element) -> bool:
        styles = (*self._lineage(value(run, "rPr/rStyle")), *self._lineage(value(paragraph, "pPr/pStyle")))
        holders = [found for holder in (run, *styles) if (found := holder.find(qn("w:rPr"))) is not None]

        def setting(name: str) -> str | None:
            return next((found for holder in holders if (found := value(holder, name)) is not None), None)

        size = setting("sz") or ""
        if setting("vanish") not in (None, *_OFF) or (size.isdecimal() and int(size) < _TINY_HALF_POINTS):
            return True
        if (setting("color") or "").upper() != "FFFFFF" or self._dark_page or setting("highlight"):
            return False
        # White type is visible on shading, and may be in a table or a box, whose colour can come from anywhere.
        fills = [shade.get(qn("w:fill")) for holder in (paragraph, *styles) for shade in holder.iter(qn("w:shd"))]
        boxed = next(paragraph.iterancestors(_CELL, _BOX), None) is not None
        return not boxed and all(fill in (None, "auto", "FFFFFF") for fill in fills)


def _children(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The nearest descendants of these kinds, through content controls and tracked insertions."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif element.tag not in _GONE:
            yield from _children(element, tags)


def _span(text: str | None, least: int) -> int:
    return min(max(int(text), least), 64) if text and text.isdecimal() else least
