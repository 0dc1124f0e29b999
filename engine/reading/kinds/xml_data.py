"""XML files. Each value is written with the names that lead to it, and repeated records are a table."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from lxml import etree

from engine.reading.flow import Flow
from engine.reading.kinds.equations import name_of
from engine.reading.kinds.html import add_html
from engine.reading.kinds.package import parsed
from engine.reading.kinds.records import Record, add_records, add_value
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source

Element = Any

# Read as data, these would show deleted text as if it were in force, and figures without their formats.
_OFFICE = ("{http://schemas.microsoft.com/office/", "{urn:schemas-microsoft-com:office:", "{urn:oasis:names:tc:opendoc")


def read(source: Source) -> Iterator[Page | Source]:
    try:
        root = parsed(source.read().lstrip(b" \t\r\n"), entities="internal")
    except etree.XMLSyntaxError as error:
        raise Unreadable(
            f"This XML is not well formed, or draws on other files, at line {error.lineno}. "
            "Correct it, or rename it to .txt."
        ) from None
    if root.tag.startswith(_OFFICE):
        raise Unreadable("This is an Office document saved as XML. Open it and save it as DOCX or XLSX.")
    flow = Flow()
    if name_of(root) == "html":
        add_html(flow, etree.tostring(root, encoding="unicode"))
    else:
        _add(flow, root, (name_of(root),))
    yield from flow.whole()


def _add(flow: Flow, element: Element, path: tuple[str, ...]) -> None:
    place = f"Line {element.sourceline}"
    if _is_text(element):
        add_value(flow, path, _text(element), place)
        return
    add_value(flow, path, _attributes(element), place)
    for name, group in groupby(element, name_of):
        children = list(group)
        rows = [(record, f"Line {child.sourceline}") for child in children if (record := _record(child))]
        if len(rows) == len(children) > 1:
            add_records(flow, (*path, name), rows)
        else:
            for number, child in enumerate(children, 1):
                _add(flow, child, (*path, f"{name} {number}" if len(children) > 1 else name))


def _is_text(element: Element) -> bool:
    """Whether it holds a value, or prose with elements in the midst of it."""
    return not len(element) or any((text or "").strip() for text in (element.text, *(one.tail for one in element)))


def _settings(element: Element) -> Record:
    return [(name.rpartition("}")[2], text) for name, text in element.items() if "XMLSchema-instance" not in name]


def _attributes(element: Element) -> str:
    return ", ".join(f"{name}: {text}" for name, text in _settings(element))


def _text(element: Element) -> str:
    """With its attributes, which often give the unit: "12.50 (currency: EUR)"."""
    text, attributes = "", _attributes(element)
    for piece in element.itertext():
        text += f" {piece}" if text[-1:].isalnum() and piece[:1].isalnum() else piece  # Lest two figures join.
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
