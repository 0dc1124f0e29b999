"""JSON files. Each value is written with the names that lead to it, and a list of records is a table."""

import json
import re
from collections.abc import Iterator
from typing import Any

from engine.parsing.flow import Flow
from engine.parsing.kinds.records import PIECE, add_records, add_value, within_limit
from engine.parsing.kinds.text import decode
from engine.parsing.pages import Page, Unreadable
from engine.parsing.source import Source
from engine.progress import advance

Path = tuple[str, ...]

_SPACE = re.compile(r"\s*")
_LARGE = object()  # Stands for a list or an object that has to be read a part at a time.
# Figures stay as typed, and an object is a tuple of pairs, so that a name given twice loses nothing.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_float=str, parse_int=str, parse_constant=str, strict=False)


def read(source: Source) -> Iterator[Page]:
    return within_limit(_pages(source))


def _pages(source: Source) -> Iterator[Page]:
    flow = Flow()
    try:
        for _ in _Walker(decode(source.read()), flow).file():
            yield from flow.full_pages()
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"This is not valid JSON, at line {error.lineno}, column {error.colno}. Correct it, or rename it to .txt."
        ) from None
    except RecursionError:
        raise Unreadable("This JSON file is nested too deeply to read. Rename it to .txt to read it as text.") from None
    yield from flow.pages()


class _Walker:
    """Values take many times the memory of their text, so only a piece of the text is parsed at a time.

    Its iterators pause whenever something has been added to the flow.
    """

    def __init__(self, text: str, flow: Flow) -> None:
        self._text, self._flow, self._at = text, flow, 0
        self._piece, self._start = "", -1

    def file(self) -> Iterator[None]:
        """Logs and exports put a value on each line."""
        if not self._next():
            return
        if (first := self._value()) is _LARGE:
            yield from self._large(())
            yield from self._items((), "", 2)
        elif self._next():
            self._at, self._start, self._piece = 0, -1, ""
            yield from self._items((), "")
        else:
            _add(self._flow, first, ())

    def _next(self) -> str:
        if space := _SPACE.match(self._text, self._at):
            self._at = space.end()
        return self._text[self._at : self._at + 1]

    def _take(self, mark: str) -> None:
        if self._next() != mark:
            raise json.JSONDecodeError(f"Expecting {mark}", self._text, self._at)
        self._at += 1

    def _value(self) -> Any:
        advance()
        if self._next() not in ("[", "{"):
            value, self._at = _DECODER.raw_decode(self._text, self._at)
            return value
        while True:
            try:
                value, end = _DECODER.raw_decode(self._piece, self._at - self._start)
            except json.JSONDecodeError:  # It goes on beyond the piece. A real fault is met again on the way in.
                if self._start == self._at:
                    return _LARGE
                self._piece, self._start = self._text[self._at : self._at + PIECE], self._at
            else:
                self._at = self._start + end
                return value

    def _large(self, path: Path) -> Iterator[None]:
        closing = "]" if self._next() == "[" else "}"
        self._at += 1
        yield from self._items(path, closing) if closing == "]" else self._members(path)
        self._take(closing)

    def _members(self, path: Path) -> Iterator[None]:
        more = self._next() != "}"
        while more:
            if self._next() != '"':
                raise json.JSONDecodeError("Expecting a name", self._text, self._at)
            name = self._value()
            self._take(":")
            if (value := self._value()) is _LARGE:
                yield from self._large((*path, name))
            else:
                _add(self._flow, value, (*path, name))
                yield
            if more := self._next() != "}":
                self._take(",")

    def _items(self, path: Path, closing: str, number: int = 1) -> Iterator[None]:
        """Those of a list, or with no `closing` mark the values that follow each other in the file."""
        held: list[object] = []
        start, more = self._at, self._next() != closing
        while more:
            if (value := self._value()) is not _LARGE:
                held.append(value)
            if value is _LARGE or self._at - start > PIECE or self._next() == closing:
                _add_items(self._flow, held, path, number)
                held, number, start = [], number + len(held), self._at
                yield
            if value is _LARGE:
                yield from self._large((*path, str(number)))
                number += 1
            if (more := self._next() != closing) and closing:
                self._take(",")


def _add(flow: Flow, value: object, path: Path) -> None:
    if (text := _simple(value)) is not None:
        add_value(flow, path, text, f"Entry {' › '.join(path)}" if path else "")
    elif isinstance(value, tuple):
        for name, inner in value:
            _add(flow, inner, (*path, name))
    elif isinstance(value, list):
        _add_items(flow, value, path, 1)


def _add_items(flow: Flow, items: list[object], path: Path, first: int) -> None:
    entry = " › ".join((*path, ""))
    records = enumerate(map(_record, items), first)
    rows = [(record, f"Entry {entry}{number}") for number, record in records if record is not None]
    if len(rows) == len(items) > (first == 1):
        add_records(flow, path, rows, first)
    else:
        for number, inner in enumerate(items, first):
            _add(flow, inner, (*path, str(number)))


def _simple(value: object) -> str | None:
    """A value that fits in a cell, as does a short list of words or figures."""
    if isinstance(value, list):
        short = len(value) <= 20 and all(isinstance(item, str) and len(item) <= 40 for item in value)
        return "; ".join(value) if short else None
    return value if isinstance(value, str) else None if isinstance(value, tuple) else json.dumps(value)


def _record(value: object, prefix: str = "") -> list[tuple[str, str]] | None:
    """An object's names and values, unless it holds a list of its own."""
    if not isinstance(value, tuple):
        return None
    fields = []
    for name, inner in value:
        if (text := _simple(inner)) is not None:
            fields.append((prefix + name, text))
        elif (nested := _record(inner, f"{prefix}{name} › ")) is not None:
            fields += nested
        else:
            return None
    return fields
