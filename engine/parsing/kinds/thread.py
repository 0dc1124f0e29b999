"""A message's text, with each earlier message that it quotes under a heading of its own sender and date."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from engine.parsing.flow import Flow
from engine.parsing.kinds.quoting import LONGEST_FIELDS, Opening, names_sender, opening
from engine.parsing.kinds.text import add_text
from engine.progress import advance

_QUOTED = re.compile(r"(?: ?>)+ ?")
_NOT_QUOTED = re.compile(r" ?>(?:From |=| ?(?!\d+[.)] )[-$€£¥₹]?\d)")  # A mailbox's escape, or "greater than".
_LEVEL = 2  # Under the subject.


@dataclass(frozen=True)
class _Line:
    text: str
    level: int  # Of quoting.
    cited: bool = True  # Otherwise the level may only be an indent.
    add: Callable[[], None] | None = None  # None for a line of plain text, which may be wrapped.


@dataclass(frozen=True, eq=False)
class _Writer:
    heading: str
    place: str = ""


class Thread(Flow):
    def __init__(self, byline: str) -> None:
        """`byline` heads the sender's own words where they go on after a quotation."""
        super().__init__(sections=False)
        self._own = _Writer(byline or "The sender’s own words")
        self._body: list[_Line] | None = None
        self._quotes: list[bool] = []
        self._writer = self._own
        self._wrapped: list[str] = []  # Lines of plain text that have yet to be added.

    @contextmanager
    def body(self) -> Iterator[None]:
        """What readers add meanwhile is held back, since a line is known by what follows it."""
        self._body, self._quotes = [], []
        yield
        self._release()
        lines, self._body = self._body, None
        self._sort(_unquoted(lines))

    def plain(self, text: str) -> None:
        with self.body():
            self._body = [_Line(line, 0) for line in text.splitlines()]

    def quote(self, cited: bool | None) -> None:
        """A block quotation begins, which a mail program may have marked as `cited`. With None it ends."""
        self._quotes = self._quotes[:-1] if cited is None else [*self._quotes, cited]

    def lines(self, text: str, place: str = "", depth: int = 0) -> None:
        parts = text.split("\n")
        for part in parts if any(map(names_sender, parts)) or parts[0].startswith(">") else [text]:
            super().lines(part, place, depth)

    def _add(self, kind: Any, cells: Iterable[tuple[str, str]], place: str = "", *more: Any, **named: Any) -> None:
        if self._body is None:
            if kind == "heading" and self._writer is not self._own:  # It stays under its writer.
                named["level"] = named.get("level", 1) + _LEVEL
            super()._add(kind, cells, place or self._writer.place, *more, **named)
            return
        self._release()
        cells = list(cells)
        add = partial(self._add, kind, cells, place, *more, **named)
        self._body.append(_Line(" ".join(text for text, _ in cells), len(self._quotes), any(self._quotes[-1:]), add))

    def resume(self) -> None:
        """What follows is the sender's own."""
        self._turn_to(self._own)

    def _turn_to(self, writer: _Writer) -> None:
        if self._wrapped:
            text, self._wrapped = "\n".join(self._wrapped), []
            add_text(self, text)
        if writer is not self._writer:
            self._writer = writer
            super()._add("heading", [(writer.heading, "")], writer.place, level=_LEVEL)

    def _sort(self, lines: list[_Line]) -> None:
        writers = {0: self._own}  # By level.
        index = 0
        while index < len(lines):
            advance()
            line = lines[index]
            if found := _opening_at(lines, index):
                index += found.lines
                after = _next_filled(lines, index)
                # Apple's programs put the opening inside the quotation.
                inside = line.level not in writers and after < len(lines) and _opening_at(lines, after)
                level = line.level + (after < len(lines) and lines[after].level > line.level and not inside)
                writers = {outer: writer for outer, writer in writers.items() if outer < level}
                writers[level] = _Writer(found.heading, _place(found))
                self._turn_to(writers[level])
                for field in found.rest:
                    self.paragraph(field)
                continue
            index += 1
            if line.text.strip():
                if line.level not in writers and line.cited:
                    writers[line.level] = _Writer("Quoted from an earlier message", "Quoted message")
                writer = writers[max(level for level in writers if level <= line.level)]
                if writer is not self._writer or line.add:
                    self._turn_to(writer)
            if line.add:
                line.add()
            else:
                self._wrapped.append(line.text)
        self._turn_to(self._writer)


def _unquoted(lines: list[_Line]) -> list[_Line]:
    """With each ">" at the start of a line taken as a level of quoting."""
    filled = [index for index, line in enumerate(lines) if line.text.strip()]
    marks = {index: mark for index in filled if (mark := _QUOTED.match(lines[index].text))}
    unquoted = list(lines)
    for before, index, after in zip([-1, *filled], filled, [*filled[1:], -1], strict=False):
        line, alone = lines[index], before not in marks and after not in marks
        if index not in marks:
            continue
        if alone and _NOT_QUOTED.match(line.text) and not (before >= 0 and opening([lines[before].text], True)):
            continue
        level = line.level + marks[index][0].count(">")
        unquoted[index] = _Line(line.text[marks[index].end() :], level)
    return unquoted


def _next_filled(lines: list[_Line], index: int) -> int:
    while index < len(lines) and not lines[index].text.strip():
        index += 1
    return index


def _opening_at(lines: list[_Line], index: int) -> Opening | None:
    end, level = index, lines[index].level
    while end < min(len(lines), index + LONGEST_FIELDS) and (lines[end].level == level or not lines[end].text.strip()):
        end += 1
    quote_follows = end < len(lines) and lines[end].level > level and lines[end].cited
    return opening([line.text for line in lines[index:end]], quote_follows)


def _place(found: Opening) -> str:
    return ", ".join(
        filter(None, (f"Quoted message from {found.sender}" if found.sender else "Quoted message", found.date))
    )
