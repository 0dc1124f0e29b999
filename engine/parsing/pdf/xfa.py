"""The data of an XFA form, which is XML beside the pages. A dynamic form has no pages of its own at all."""

from collections.abc import Iterator

import pymupdf
from lxml import etree

from engine.parsing.characters import clean
from engine.parsing.flow import Flow
from engine.parsing.pages import Page

_PLACE = "Form data"
_DAMAGED = f"{_PLACE}: It is damaged. Open the form in Adobe Reader, print it to a PDF and add that."
_CONTENT_TYPE = "{http://www.xfa.org/schema/xfa-data/1.0/}contentType"


def form_pages(document: pymupdf.Document) -> Iterator[Page]:
    try:
        root = _packets(document)
    except etree.XMLSyntaxError:
        yield Page(0, state="unread", reason=_DAMAGED, place=_PLACE)
        return
    if root is None:
        return
    flow = Flow(_PLACE, sections=False)
    template = next(root.iter("{*}template"), root)
    dynamic = document.xref_get_key(document.pdf_catalog(), "NeedsRendering")[1] == "true"
    for text in template.iterfind(".//{*}draw/{*}value") if dynamic else ():
        flow.paragraph("" if text.find("{*}image") is not None else _text(text))
    fields: dict[str, list[etree._Element]] = {}
    for field in template.iter("{*}field", "{*}exclGroup"):
        bound = next((bind.get("ref", "") for bind in field.iterfind("{*}bind")), "").rpartition(".")[2]
        fields.setdefault(bound.partition("[")[0] or field.get("name", ""), []).append(field)
    shown = set() if dynamic else _shown(document)
    for data in root.iterfind(".//{*}datasets/{*}data"):
        for name, value, parent in _values(data):
            if (name, value) not in shown and (name, "") not in shown:
                flow.paragraph(_line(name, value, _field(fields.get(name, []), parent)))
    yield from (page for page in flow.pages() if page.text)


def _packets(document: pymupdf.Document) -> etree._Element | None:
    """One stream, or a list of names and streams that make one document together."""
    mupdf = pymupdf.mupdf
    entry = mupdf.pdf_dict_getp(mupdf.pdf_trailer(mupdf.pdf_specifics(document.this)), "Root/AcroForm/XFA")
    parts = [mupdf.pdf_array_get(entry, index) for index in range(mupdf.pdf_array_len(entry))] or [entry]
    content = b"".join(document.xref_stream(mupdf.pdf_to_num(part)) for part in parts if mupdf.pdf_is_stream(part))
    if not content.strip():
        return None
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.Element("packets")
    root.append(etree.fromstring(content.strip(), parser))
    return root


def _shown(document: pymupdf.Document) -> set[tuple[str, str]]:
    """A static form has ordinary fields too. One with a tick or a choice has been read from its page, in words."""
    shown = set()
    for page in document.pages():
        for field in page.widgets():
            name, value = (field.field_name or "").rpartition(".")[2].partition("[")[0], str(field.field_value or "")
            if value not in ("", "Off"):
                shown.add((name, clean(value) if field.field_type == pymupdf.PDF_WIDGET_TYPE_TEXT else ""))
    return shown


def _text(element: etree._Element | None) -> str:
    return "" if element is None else clean(" ".join(element.itertext()))


def _values(group: etree._Element) -> Iterator[tuple[str, str, str]]:
    for element in group.iterchildren(etree.Element):
        if len(element) and element.find("{*}body") is None:  # A body holds one value in rich text.
            yield from _values(element)
        elif (value := _text(element)) and element.get(_CONTENT_TYPE, "text/").startswith("text/"):
            yield etree.QName(element).localname, value, etree.QName(group).localname


def _field(named: list[etree._Element], parent: str) -> etree._Element | None:
    """Fields in different parts of a form can share a name."""
    inside = (field for field in named if any(above.get("name") == parent for above in field.iterancestors()))
    return next(inside, named[0] if len(named) == 1 else None)


def _line(name: str, value: str, field: etree._Element | None) -> str:
    if field is None:
        return f"{name}: {value}"
    label = (_text(field.find("{*}caption")) or _text(field.find("{*}assist/{*}toolTip")) or name).rstrip(": ")
    lists = [[_text(item) for item in items] for items in field.iterfind("{*}items")]
    if field.find("{*}ui/{*}checkButton") is not None:
        value = "ticked" if value == (lists[0][0] if lists and lists[0] else "1") else "not ticked"
    elif len(lists) == 2:
        saved, shown = lists if field.find("{*}items").get("save") == "1" else lists[::-1]
        value = dict(zip(saved, shown, strict=False)).get(value, value)
    for button in field.iterfind("{*}field"):
        if _text(button.find("{*}items/*")) == value:
            return f"{label}: {_text(button.find('{*}caption')) or value}"
    return f"{label}: {value}"
