"""What the readers of DOCX, DOC and RTF do alike with paragraphs and tables."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from engine.parsing.flow import Flow
from engine.parsing.grid import GridRow, add_grid
from engine.parsing.kinds.comments import Anchors, byline, comment, edge
from engine.parsing.kinds.numbering import BULLET, List, Numbering, marked, spelled
from engine.parsing.kinds.runs import Look, Run
from engine.parsing.kinds.text_tables import after_mark, tabbed_rows

_BOLD = 6  # The rank of a heading that is only bold.
_SAME_EDGE = 60  # In twentieths of a point.


def heading_level(style_name: str) -> int:
    named = re.fullmatch(r"heading (\d)|title", style_name.lower())
    return int(named[1] or 0) + 1 if named else 0


def bold_level(text: str) -> int:
    """The rank of a paragraph that is bold throughout. Many people make a heading with the bold button."""
    text = text.strip()
    return _BOLD if 0 < len(text) < 80 and text[-1] not in ".:,;" else 0


def add_paragraph(flow: Flow, text: str, level: int, depth: int) -> None:
    if not depth and "\t" in text and _may_be_row(text, level):
        for line in text.split("\n"):
            flow.gather(line, _add_tabbed)
    elif level and not text.startswith(BULLET):
        flow.heading(text, level, depth)
    else:
        flow.lines(text, depth=depth)


def _may_be_row(text: str, level: int) -> bool:
    if level:
        return level == _BOLD and len(after_mark(text).strip().split("\t")) > 2
    return any(after_mark(line).count("\t") + line.startswith("\t") > 1 for line in text.split("\n"))


def _add_tabbed(flow: Flow, lines: list[str]) -> None:
    """People type tables with tabs. With two columns, they are more often terms and what these mean."""
    rows = tabbed_rows(lines)
    if len(rows) > 1 and any(sum(map(bool, row)) > 2 for row in rows):
        add_grid(flow, map(GridRow, rows))
    else:
        for line in lines:
            flow.paragraph(line)


def note_label(kind: str, count: int) -> str:
    return f"{kind.title()} {spelled(count, 'lowerRoman' if kind == 'endnote' else 'decimal')}"


@dataclass
class Paragraph:
    level: int = 0  # As a heading.
    items: List | None = None
    index: int = 0  # Its level in that list.
    mark: str = ""  # As the file shows it, for when it defines no list.
    in_table: bool = False


@dataclass
class RowShape:
    edges: Sequence[int] = ()  # Where each cell ends.
    merged: Sequence[int] = ()  # The cells that continue the one above.
    heads: bool = False


class Story:
    """Text that is stored as one stream, with marks where paragraphs, cells and rows end.

    One that is `apart`, such as a note, is gathered as `text` and not added to the flow.
    """

    def __init__(self, flow: Flow, apart: bool = False) -> None:
        self.text = ""
        self._flow, self._apart, self._numbering = flow, apart, Numbering()
        self._runs: list[Run] = []
        self._bold = True
        self._cell: list[tuple[str, int, int]] = []  # Paragraphs, each with its rank and depth.
        self._cells: list[list[tuple[str, int, int]]] = []
        self._rows: list[tuple[list[list[tuple[str, int, int]]], RowShape]] = []
        self._asides: list[tuple[str, Callable[[], str]]] = []  # A comment's words are known when its paragraph ends.
        self._anchors = Anchors()

    @property
    def in_paragraph(self) -> bool:
        return any(text for text, _ in self._runs)

    def add(self, text: str, look: Look, bold: bool = True) -> None:
        self._runs.append((text, look))
        self._bold = self._bold and (bold or not text.strip())

    def aside(self, label: str, text: str) -> None:
        """A note, or with no label a text box. It follows the paragraph or the table that it belongs to."""
        if text.strip():
            self._asides.append((label, lambda: f"{label}: {text}" if label else text))

    def edge(self, key: str) -> None:
        """The range of a comment begins or ends here."""
        self._runs.append(edge(key))

    def comment(self, key: str, author: str, text: str) -> None:
        self._runs += [edge(key)] * 2  # It may have no range.
        self._asides.append((byline(author), lambda: comment(author, self._anchors.on(key), text)))

    def end_paragraph(self, paragraph: Paragraph, look: Look) -> None:
        """`look` is that of the paragraph's end. If that was deleted, the text runs on and takes no number."""
        if look.deleted:
            self._runs.append((" ", look))
            return
        text, bold = self._anchors.written(self._runs, self._flow), self._bold
        self._runs, self._bold = [], True
        if look.hidden and not text.strip():
            return
        mark, depth = self._numbering.advance(paragraph.items, paragraph.index)
        if paragraph.items is None and paragraph.mark:
            mark, depth = paragraph.mark, paragraph.index + 1
        if text.strip() and not mark:
            self._numbering.interrupt()
        made = marked(mark, text), paragraph.level or (bold_level(text) if bold else 0), depth
        if self._apart:
            self.text += f"{made[0]}\n"
        elif paragraph.in_table:
            self._cell.append(made)
        else:
            self._end_table()
            add_paragraph(self._flow, *made)
            self._add_asides()

    def end_cell(self, paragraph: Paragraph) -> None:
        self.end_paragraph(replace(paragraph, in_table=True), Look())
        self._cells.append(self._cell)
        self._cell = []

    def end_row(self, shape: RowShape) -> None:
        if any(text.strip() for cell in self._cells for text, _, _ in cell):
            self._rows.append((self._cells, shape))
        self._cells = []

    def finish(self) -> str:
        self.end_paragraph(Paragraph(), Look())
        return self.text + "".join(f"{text()}\n" for _, text in self._asides)

    def _add_asides(self) -> None:
        for label, text in self._asides:
            for part in [text()] if label else text().split("\n"):
                self._flow.paragraph(part, label)
        self._asides = []

    def _end_table(self) -> None:
        self._cells += [self._cell] if self._cell else []
        self.end_row(RowShape())
        rows, self._rows, self._cell = self._rows, [], []
        if all(len(cells) < 2 for cells, _ in rows):  # A frame.
            for made in (made for cells, _ in rows for cell in cells for made in cell):
                add_paragraph(self._flow, *made)
            return
        # A cell that spans columns is simply wider.
        widest = max(rows, key=lambda row: len(row[0]))[1].edges
        grid: list[GridRow] = []
        for cells, shape in rows:
            texts: list[str] = []
            for index, cell in enumerate(cells):
                if index and len(cells) == len(shape.edges) < len(widest):
                    texts += [""] * (bisect_left(widest, shape.edges[index - 1] + _SAME_EDGE) - len(texts))
                above = grid[-1].cells[len(texts) :] if grid and index in shape.merged else ()
                texts.append(above[0] if above else " ".join(text for text, _, _ in cell))
            grid.append(GridRow(texts, heads=shape.heads))
        add_grid(self._flow, grid)
