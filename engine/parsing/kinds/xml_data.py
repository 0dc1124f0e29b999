"""XML files. Each value is written with the names that lead to it, and repeated records are a table."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from lxml import etree

from engine.parsing.flow import Flow
from engine.parsing.kinds.equations import name_of
from engine.parsing.kinds.html import add_html
from engine.parsing.kinds.records import PIECE, Record, add_records, add_value, within_limit
from engine.parsing.pages import Page, Unreadable
from engine.parsing.source import Source
from engine.progress import advance

Element = Any

# Read as data, these would show deleted text as if it were in force, and figures without their formats.
_OFFICE = ("{http://schemas.microsoft.com/office/", "{urn:schemas-microsoft-com:office:", "{urn:oasis:names:tc:opendoc")


def read(source: Source) -> Iterator[Page | Source]:
    flow = Flow()
    yield from within_limit(_pages(source, flow))
    yield from flow.held()


def _pages(source: Source, flow: Flow) -> Iterator[Page]:
    top = None
    try:
        for root, ended in _growing(source):
            if root.tag.startswith(_OFFICE):
                raise Unreadable("This is an Office document saved as XML. Open it and save it as DOCX or XLSX.")
            if name_of(root) != "html":
                top = top or _Branch(root, (name_of(root),))
                top.add(flow, ended)
                yield from flow.full_pages()
            elif ended:
                add_html(flow, etree.tostring(root, encoding="unicode"))
    except etree.XMLSyntaxError as error:
        raise Unreadable(
            f"This XML is not well formed, or draws on other files, at line {error.lineno}. "
            "Correct it, or rename it to .txt."
        ) from None
    yield from flow.pages()


def _growing(source: Source) -> Iterator[tuple[Element, bool]]:
    """The root as each further piece of the file is parsed, and whether that was the last."""
    parser = etree.XMLPullParser(
        ("start",), resolve_entities="internal", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = None
    with source.open() as file:
        parser.feed(file.read(PIECE).lstrip(b" \t\r\n"))
        while piece := file.read(PIECE):
            advance()
            for _, element in parser.read_events():
                root = element if root is None else root
            if root is not None:
                yield root, False
            parser.feed(piece)
    yield parser.close(), True


class _Branch:
    """An element that is added as it is parsed, and let go of, since a tree takes many times the memory of its text."""

    def __init__(self, element: Element, path: tuple[str, ...]) -> None:
        self._element, self._path = element, path
        self._begun = self._prose = False
        self._run = "", 0  # The name of the last children that were added, and how many in a row had it.
        self._last: Element | None = None
        self._inner: _Branch | None = None

    def add(self, flow: Flow, ended: bool) -> None:
        """All that is complete in it. Until it has `ended`, its last child may not be."""
        element, path = self._element, self._path
        if not self._begun and ended and _is_text(element):
            add_value(flow, path, _text(element), _place(element))
            return
        if not (len(element) or ended):
            return
        if not self._begun:
            self._begun, self._prose = True, _is_text(element)
            for text in (_attributes(element), element.text or ""):
                add_value(flow, path, text, _place(element))
        done = element[:] if ended else element[:-1]
        if self._inner and done:
            self._inner.add(flow, True)
            add_value(flow, path, done[0].tail or "", _place(done[0]))
            self._inner = None
            element.remove(done.pop(0))
        self._add_children(flow, done, None if ended else element[-1])
        if not ended:
            del done[:], element[:-1]
            if not self._inner and element[-1] is self._last:  # It has outlasted a whole piece.
                name = name_of(self._last)
                self._inner = _Branch(self._last, self._named(name, self._count(name, 1), False))
            self._last = element[-1]
            if self._inner:
                self._inner.add(flow, False)

    def _add_children(self, flow: Flow, done: list[Element], following: Element | None) -> None:
        self._prose = self._prose or any((child.tail or "").strip() for child in done)
        if self._prose and done:
            pieces = (piece for child in done for piece in (*child.itertext(), child.tail or ""))
            add_value(flow, self._path, _joined(pieces), _place(done[0]))
            return
        for name, group in groupby(done, name_of):
            children = list(group)
            first = self._count(name, len(children))
            goes_on = following is not None and children[-1] is done[-1] and name_of(following) == name
            several = first > 1 or len(children) > 1 or goes_on
            rows = [(record, _place(child)) for child in children if (record := _record(child))]
            if several and len(rows) == len(children):
                add_records(flow, (*self._path, name), rows, first)
            else:
                for number, child in enumerate(children, first):
                    _Branch(child, self._named(name, number, several)).add(flow, True)

    def _count(self, name: str, more: int) -> int:
        """The number of the first of these children, among those of their name that stand in a row."""
        before = self._run[1] if self._run[0] == name else 0
        self._run = name, before + more
        return before + 1

    def _named(self, name: str, number: int, several: bool) -> tuple[str, ...]:
        return *self._path, f"{name} {number}" if several or number > 1 else name


def _place(element: Element) -> str:
    return f"Line {element.sourceline}"


def _is_text(element: Element) -> bool:
    """Whether it holds a value, or prose with elements in the midst of it."""
    return not len(element) or any((text or "").strip() for text in (element.text, *(one.tail for one in element)))


def _settings(element: Element) -> Record:
    return [(name.rpartition("}")[2], text) for name, text in element.items() if "XMLSchema-instance" not in name]


def _attributes(element: Element) -> str:
    return ", ".join(f"{name}: {text}" for name, text in _settings(element))


def _joined(pieces: Iterable[str]) -> str:
    text = ""
    for piece in pieces:
        text += f" {piece}" if text[-1:].isalnum() and piece[:1].isalnum() else piece  # Lest two figures join.
    return text


def _text(element: Element) -> str:
    """With its attributes, which often give the unit: "12.50 (currency: EUR)"."""
    text, attributes = _joined(element.itertext()), _attributes(element)
    return f"{text} ({attributes})" if text.strip() and attributes else text.strip() or attributes


def _record(element: Element, prefix: str = "") -> Record | None:
    """Its names and values, unless it is one value or holds a list of its own."""
    if (len(element) and _is_text(element)) or (element.text or "").strip():
        return None
    if len({child.tag for child in element}) < len(element):
        return None
    fields = [(prefix + name, text) for name, text in _settings(element)]
    for child in element:
        if _is_text(child):
            fields.append((prefix + name_of(child), _text(child)))
        elif (nested := _record(child, f"{prefix}{name_of(child)} › ")) is not None:
            fields += nested
        else:
            return None
    return fields
