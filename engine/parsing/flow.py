"""Builds pages for the formats that have structure but no geometry."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import repeat
from typing import Literal, Self

from engine.parsing.characters import CJK, clean
from engine.parsing.limits import check_characters
from engine.parsing.pages import PICTURES, Aside, Block, Cell, Page, Spot
from engine.parsing.source import Source
from engine.progress import advance

PAGE_CHARACTERS = 200_000  # About 60 printed pages. A page is loaded whole to quote it or show it.
_PLACE_CHARACTERS = 60
_HEADING_WORDS = 20
# What opens a clause, an item or a step: a bullet, "3.", "2.1", "(a)", "iv)".
MARK = re.compile(
    r"(?:[-–*+•◦▪‣·●■☐☒☑]|\d{1,3}[.)]|\d{1,3}(?:\.\d{1,3})+\.?|\((?:\d{1,3}|[a-zA-Z]{1,2}|[ivxl]+|[IVXL]+)\)"
    r"|(?:[a-zA-Z]|[ivx]+|[IVX]+)[.)])(?=\s)"
)
_BULLET = re.compile(r"^(?:[•◦▪‣●■] ?|· |[-–] (?=[^\W\d]))")
_UNSPACED = re.compile(f"[{CJK}]{{2}}")
_MARKED_LINE = re.compile(rf"\n(?=\s*{MARK.pattern})")


class Stored(str):
    """A workbook's cell: the text that it shows, with what lies behind that."""

    value: float | None
    formula: str

    def __new__(cls, text: str, value: float | None = None, formula: str = "") -> Self:
        cell = super().__new__(cls, text)
        cell.value, cell.formula = value, formula
        return cell


def unread_page(place: str, reason: str) -> Page:
    return Page(0, state="unread", reason=f"{place}: {reason}", place=place)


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
        self._struck: list[str] = []
        self._figure = False
        self._pictures: dict[bytes, None] = {}
        self._scans: list[Source] = []
        self.left_out: set[str] = set()  # See `Page.left_out`.
        self._held: list[Page | Source] = []
        self._length = self._total = self._turned = 0
        self._columns: tuple[Sequence[tuple[str, str]], str, Sequence[int]] | None = None
        self._gathered: dict[Callable[[Flow, list[str]], None], list[str]] = {}

    def gather(self, line: str, add: "Callable[[Flow, list[str]], None]") -> None:
        """Keeps lines until something else comes, and then has `add` add them together."""
        self._gathered.setdefault(add, []).append(line)

    def _release(self) -> None:
        gathered, self._gathered = self._gathered, {}
        for add, lines in gathered.items():
            add(self, lines)

    def heading(self, text: str, level: int, depth: int = 0) -> None:
        """`depth` is that of its number. Contracts often set whole clauses in a heading's style, to number them."""
        self._release()
        text = clean(text)
        words = text.count(" ")
        if depth and (words > _HEADING_WORDS or (words > 5 and text.endswith((*".;:,", "; and", "; or")))):
            self.paragraph(text, depth=depth)
        elif text:
            if self._sections:
                short = text if len(text) <= _PLACE_CHARACTERS else text[:_PLACE_CHARACTERS].rstrip() + "…"
                self._section = f"Section “{short}”"
            self._add("heading", [(text, "")], level=level, depth=depth)

    def lines(self, text: str, place: str = "", depth: int = 0) -> None:
        """A paragraph with line breaks of the writer's own, after which there may be items that were typed by hand."""
        for index, part in enumerate(_MARKED_LINE.split(text)):
            self.paragraph(part, place, 0 if index else depth)

    def paragraph(self, text: str, place: str = "", depth: int = 0) -> None:
        text = _BULLET.sub("• ", clean(text)).rstrip()
        while len(text) > PAGE_CHARACTERS:
            cut = max(text.rfind(". ", 0, PAGE_CHARACTERS) + 1, 0) or text.rfind(" ", 0, PAGE_CHARACTERS)
            cut = cut if cut > PAGE_CHARACTERS // 2 else PAGE_CHARACTERS
            self._add("paragraph", [(text[:cut], "")], place)
            text = text[cut:].lstrip()
        if text:
            self._add("paragraph", [(text, "")], place, depth=depth)

    def spotted(self, parts: Iterable[tuple[str, int, str]], speaker: str = "", running: bool = False) -> None:
        """A paragraph whose parts each have a line number, a time or both. `running` is for a header or footer."""
        text, spots = "", list[Spot]()
        for part, line, time in parts:
            if part := clean(part):
                text += "" if not text or _UNSPACED.match(text[-1] + part[0]) else " "
                if (line or time) and not (spots and spots[-1][1:] == (line, time)):
                    spots.append(Spot(len(text), line, time))
                text += part
        if text:
            self._add("paragraph", [(text, "")])
            aside: Aside = "running" if running else ""
            self._blocks[-1] = replace(self._blocks[-1], spots=tuple(spots), speaker=speaker, aside=aside)

    def columns(self, cells: Sequence[tuple[str, str]], place: str = "", columns: Sequence[int] = ()) -> None:
        self._add("columns", cells, place, columns=columns)
        self._columns = cells, place, columns

    def row(self, cells: Sequence[tuple[str, str]], place: str = "", columns: Sequence[int] = ()) -> None:
        """`cells` are the filled ones, already clean, each with its heading. `columns` says where each stands."""
        self._add("row", cells, place, columns=columns)

    def hide(self, text: str) -> None:
        if text := clean(text):
            self._hidden.append(text)

    def strike(self, text: str) -> None:
        if text := clean(text):
            self._struck.append(text)

    @contextmanager
    def figure(self) -> Iterator[None]:
        """What is added meanwhile was read from a chart."""
        self._release()
        self._figure = True
        try:
            yield
        finally:
            self._figure = False

    def picture(self, content: bytes) -> None:
        self._pictures[content] = None

    def attach(self, content: bytes, name: str, place: str) -> None:
        self._held.append(Source(content, name, place=self._within(place)))

    def unread(self, place: str, reason: str) -> None:
        if (page := unread_page(self._within(place), reason)) not in self._held:
            self._held.append(page)

    def whole(self) -> Iterator[Page | Source]:
        yield from self.pages()
        yield from self.held()

    def held(self) -> Iterator[Page | Source]:
        """What follows the text: pictures of print, the files that it holds, and what could not be read."""
        self.sort_pictures()
        yield from self._scans
        yield from self._held

    def sort_pictures(self) -> None:
        """Into those of print, which are read, and the rest."""
        if self._pictures:
            from engine.parsing.kinds.image import scans_among  # Plain text need not wait for Pillow and NumPy.

            self._scans = list(scans_among(self._pictures, self._within("Picture")))
            self.left_out.update([PICTURES] * (len(self._scans) < len(self._pictures)))
            self._pictures = {}

    def _within(self, place: str) -> str:
        return f"{self.place}, {place[0].lower()}{place[1:]}" if self.place else place

    def pages(self) -> list[Page]:
        """At least one. They are numbered later, when their place in the whole document is known."""
        self._release()
        if self._lines or not self._turned:
            self._turn()
        self.sort_pictures()
        if self._pages and self.left_out:
            self._pages[-1] = replace(self._pages[-1], left_out=tuple(sorted(self.left_out)))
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
        depth: int = 0,
        columns: Sequence[int] = (),
    ) -> None:
        advance()
        if self._gathered:
            self._release()
        if kind != "row":
            self._columns = None
        if self._length >= PAGE_CHARACTERS:
            self._turn()
            if headings := self._columns:
                self.columns(*headings)
        start = position = self._length
        spans, texts = [], []
        for (text, heading), column in zip(cells, columns or repeat(None), strict=False):
            value, formula = (text.value, text.formula) if isinstance(text, Stored) else (None, "")
            spans.append(Cell(position, position + len(text), heading, False, "", column, value, formula))
            texts.append(str(text))
            position += len(text) + 1
        self._lines.append(" ".join(texts))
        kept = tuple(spans) if kind in ("row", "columns") else ()
        place = place or (", ".join(filter(None, (self.place, self._section))) if self._section else "")
        self._blocks.append(Block(kind, start, position - 1, kept, level, place, depth=depth, figure=self._figure))
        self._length = position

    def _turn(self) -> None:
        self._total += self._length
        check_characters(self._total)
        place = self.place
        self._turned += 1
        if self._turned > 1:
            place = f"{place}, part {self._turned}" if place else f"Part {self._turned}"
        text, hidden, struck = "\n".join(self._lines), " ".join(self._hidden), " ".join(self._struck)
        self._pages.append(Page(0, text, tuple(self._blocks), place=place, hidden=hidden, struck=struck))
        self._lines, self._blocks, self._hidden, self._struck, self._length = [], [], [], [], 0
