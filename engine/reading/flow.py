"""Builds pages for the formats that have structure but no geometry."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from engine.reading.characters import clean
from engine.reading.limits import check_characters
from engine.reading.pages import Block, Cell, Page

PAGE_CHARACTERS = 200_000  # About 60 printed pages. A page is loaded whole to quote it or show it.
_PLACE_CHARACTERS = 60


def overflow_last(parts: Iterable[Iterator[Page]]) -> Iterator[Page]:
    """The first page of each slide or sheet, then what did not fit, so that page 3 is always the third of them."""
    started = []
    for pages in parts:
        yield next(pages)
        started.append(pages)
    for pages in started:
        yield from pages


class Flow:
    """Takes blocks in reading order. Text too long for one page goes on to further pages."""

    def __init__(self, place: str = "", sections: bool = True) -> None:
        self.place = place
        self._sections, self._section = sections, ""
        self._pages: list[Page] = []
        self._lines: list[str] = []
        self._blocks: list[Block] = []
        self._hidden: list[str] = []
        self._length = self._total = self._turned = 0
        self._columns: tuple[Sequence[tuple[str, str]], str] | None = None

    def heading(self, text: str, level: int) -> None:
        if text := clean(text):
            if self._sections:
                short = text if len(text) <= _PLACE_CHARACTERS else text[:_PLACE_CHARACTERS].rstrip() + "…"
                self._section = f"Section “{short}”"
            self._add("heading", [(text, "")], level=level)

    def paragraph(self, text: str, place: str = "") -> None:
        text = clean(text)
        while len(text) > PAGE_CHARACTERS:
            cut = max(text.rfind(". ", 0, PAGE_CHARACTERS) + 1, 0) or text.rfind(" ", 0, PAGE_CHARACTERS)
            cut = cut if cut > PAGE_CHARACTERS // 2 else PAGE_CHARACTERS
            self._add("paragraph", [(text[:cut], "")], place)
            text = text[cut:].lstrip()
        if text:
            self._add("paragraph", [(text, "")], place)

    def columns(self, cells: Sequence[tuple[str, str]], place: str = "") -> None:
        self._add("columns", cells, place)
        self._columns = cells, place

    def row(self, cells: Sequence[tuple[str, str]], place: str = "") -> None:
        """`cells` are the filled ones, already clean, each with its heading."""
        self._add("row", cells, place)

    def hide(self, text: str) -> None:
        if text := clean(text):
            self._hidden.append(text)

    def pages(self) -> list[Page]:
        """At least one. They are numbered later, when their place in the whole document is known."""
        if self._lines or not self._turned:
            self._turn()
        return self.full_pages()

    def full_pages(self) -> list[Page]:
        """Those filled since the last call, so that a long table need not be held whole."""
        pages, self._pages = self._pages, []
        return pages

    def _add(
        self,
        kind: Literal["heading", "paragraph", "columns", "row"],
        cells: Iterable[tuple[str, str]],
        place: str = "",
        level: int = 0,
    ) -> None:
        if kind != "row":
            self._columns = None
        if self._length >= PAGE_CHARACTERS:
            self._turn()
            if columns := self._columns:
                self.columns(*columns)
        start = position = self._length
        spans, texts = [], []
        for text, heading in cells:
            spans.append(Cell(position, position + len(text), heading))
            texts.append(text)
            position += len(text) + 1
        self._lines.append(" ".join(texts))
        kept = tuple(spans) if kind in ("row", "columns") else ()
        place = place or (", ".join(filter(None, (self.place, self._section))) if self._section else "")
        self._blocks.append(Block(kind, start, position - 1, kept, level, place))
        self._length = position

    def _turn(self) -> None:
        self._total += self._length
        check_characters(self._total)
        place = self.place
        self._turned += 1
        if self._turned > 1:
            place = f"{place}, part {self._turned}" if place else f"Part {self._turned}"
        self._pages.append(
            Page(0, "\n".join(self._lines), tuple(self._blocks), place=place, hidden=" ".join(self._hidden))
        )
        self._lines, self._blocks, self._hidden, self._length = [], [], [], 0
