"""OpenDocument text."""

import io
from collections.abc import Iterator
from typing import Any

import odfdo
from lxml import etree

from engine.reading.flow import Flow
from engine.reading.grid import GridRow, add_grid
from engine.reading.kinds.package import check_package
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source

Element = Any

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_SIZE = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}font-size"
_SKIPPED = {"tracked-changes", "note-citation", "ruby-text", "title", "desc", "creator", "date", "binary-data"}
_MAX_REPEAT = 100


def read(source: Source) -> Iterator[Page]:
    check_package(source)
    package: Any = odfdo.Container(io.BytesIO(source.read()))
    if b"encryption-data" in package.get_part("META-INF/manifest.xml"):
        raise Unreadable("This file has a password. Open it and save a copy without one.")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    content = etree.fromstring(package.get_part("content.xml"), parser)
    flow = Flow()
    _Reader(content, flow).blocks(content.find("{*}body"))
    yield from flow.pages()


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _number(element: Element, attribute: str) -> int:
    text = element.get(attribute, "")
    return min(int(text), _MAX_REPEAT) if text.isdecimal() else 1


class _Reader:
    def __init__(self, content: Element, flow: Flow) -> None:
        self._flow = flow
        self._asides: list[Element] = []
        self._unseen = {
            style.getparent().get(f"{_STYLE}name")
            for style in content.iter(f"{_STYLE}text-properties")
            if style.get(f"{_TEXT}display") == "none" or style.get(_SIZE) in ("1pt", "2pt")
        }

    def blocks(self, parent: Element) -> None:
        for element in parent:
            name = _name(element)
            if name == "h":
                self._flow.heading(self._text(element), _number(element, f"{_TEXT}outline-level"))
            elif name == "p":
                self._flow.paragraph(self._text(element))
            elif name == "table":
                add_grid(self._flow, list(self._rows(element)))
            elif element.get(f"{_TEXT}display") == "none":
                self._flow.hide(" ".join(element.itertext()))
            elif name not in _SKIPPED:
                self.blocks(element)
            asides, self._asides = self._asides, []
            for aside in asides:
                self._aside(aside)

    def _aside(self, element: Element) -> None:
        if _name(element) == "text-box":
            self.blocks(element)
            return
        if _name(element) == "note":
            label = f"{element.get(f'{_TEXT}note-class', 'note').title()} {element.findtext('{*}note-citation', '')}"
        else:
            label = f"Comment by {author}" if (author := element.findtext("{*}creator")) else "Comment"
        self._flow.paragraph(f"{label}: {self._text(element)}", label)

    def _text(self, element: Element) -> str:
        pieces = [element.text or ""]
        for child in element:
            name = _name(child)
            if name in ("note", "annotation", "text-box"):
                self._asides.append(child)
            elif name in ("s", "tab", "line-break", "p", "h"):
                pieces.append(f" {self._text(child)}")
            elif name not in _SKIPPED:
                pieces.append(self._text(child))
            pieces.append(child.tail or "")
        if element.get(f"{_TEXT}style-name", "") in self._unseen:
            self._flow.hide("".join(pieces))
            return ""
        return "".join(pieces)

    def _rows(self, table: Element) -> Iterator[GridRow]:
        hanging: dict[int, tuple[int, str]] = {}
        rows = [row for row in table.iter(f"{_TABLE}table-row") if next(row.iterancestors(table.tag)) is table]
        for number, row in enumerate(rows):
            cells: list[str] = []
            for cell in row:
                last, above = hanging.get(len(cells), (-1, ""))
                text = above if last >= number else self._text(cell)
                if (height := _number(cell, f"{_TABLE}number-rows-spanned")) > 1:
                    hanging[len(cells)] = (number + height - 1, text)
                cells += [text] * _number(cell, f"{_TABLE}number-columns-repeated")
            yield GridRow(cells, heads=_name(row.getparent()) == "table-header-rows")
