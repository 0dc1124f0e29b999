"""PowerPoint presentations: a page for each slide, with its speaker's notes."""

from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from engine.parsing.flow import Flow, overflow_last
from engine.parsing.grid import GridRow, add_grid
from engine.parsing.kinds.charts import add_chart
from engine.parsing.kinds.embedded import add_object, add_picture
from engine.parsing.kinds.package import office_package, parsed
from engine.parsing.kinds.shape_text import add_paragraphs, text_of
from engine.parsing.kinds.slide_comments import add_comments
from engine.parsing.kinds.slide_paint import Paint, backdrops, is_hidden
from engine.parsing.pages import PICTURES, Page
from engine.parsing.source import Source

Element = Any

_SAME_HEIGHT = 228_600  # A quarter of an inch: shapes this nearly level are read from left to right.
_NOT_BODY = ("title", "ctrTitle", "dt", "ftr", "sldNum", "hdr")


def read(source: Source) -> Iterator[Page | Source]:
    with office_package(source).open() as file:
        deck = pptx.Presentation(file)
    authors = {
        author.get("id"): author.get("name")
        for part in (*_parts(deck, "commentAuthors"), *_parts(deck, "authors"))
        for author in parsed(part.blob)
    }
    flows: list[Flow] = []
    seen: set[object] = set()
    for number, slide in enumerate(deck.slides, 1):
        flows.append(flow := Flow(f"Slide {number}", sections=False))
        _add_slide(flow, slide, authors, seen)
        previews = {
            blip.get(qn("r:embed")) for item in slide.element.iter("{*}oleObj") for blip in item.iter("{*}blip")
        }
        seen.update(slide.part.related_part(link) for link in previews if link in slide.part.rels)
        for part in _parts(slide, "image"):
            if part not in seen:
                seen.add(part)
                add_picture(flow, part.blob)
    yield from overflow_last(iter(flow.pages()) for flow in flows)
    for flow in flows:
        yield from flow.held()


def _parts(holder: Any, kind: str) -> list[Any]:
    links = holder.part.rels.values()
    return [link.target_part for link in links if not link.is_external and link.reltype.endswith(f"/{kind}")]


def _add_slide(flow: Flow, slide: Any, authors: dict[str, str], seen: set[object]) -> None:
    for choices in list(slide.element.iter("{*}AlternateContent")):  # python-pptx passes over these shapes.
        for shape in list(choices[0]) if len(choices) else ():
            choices.addprevious(shape)
        choices.getparent().remove(choices)
    title, paint = slide.shapes.title, Paint(slide)
    if title is not None:
        flow.heading(text_of(title.element, flow, paint.of), 1)
    _add_shapes(flow, [shape for shape in slide.shapes if shape != title], slide, paint)
    for holder in backdrops(slide):  # Their placeholders only say "Click to add text".
        flow.left_out.update(PICTURES for _ in _parts(holder, "image"))
        for shape in holder.shapes:
            words = text_of(shape.element, Flow()) or shape.element
            if not shape.is_placeholder and words not in seen:
                seen.add(words)
                _add_shapes(flow, [shape], holder, paint, f"{flow.place}, master")
    for diagram in _parts(slide, "diagramData"):
        add_paragraphs(flow, parsed(diagram.blob))
    for part in (*_parts(slide, "oleObject"), *_parts(slide, "package")):
        add_object(flow, part.blob, part.partname.filename)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
        add_paragraphs(flow, notes.element, f"{flow.place}, notes")
    for part in _parts(slide, "comments"):
        add_comments(flow, parsed(part.blob), slide.element, paint, authors)


def _add_shapes(flow: Flow, shapes: Iterable[Any], slide: Any, paint: Paint, place: str = "") -> None:
    for shape in sorted(shapes, key=lambda shape: ((shape.top or 0) // _SAME_HEIGHT, shape.left or 0)):
        if is_hidden(shape.element):
            flow.hide(text_of(shape.element, flow))
        elif isinstance(shape, GroupShape):
            _add_shapes(flow, shape.shapes, slide, paint, place)
        elif getattr(shape, "has_table", False):
            add_grid(flow, _rows(shape.table, flow, paint))
        elif (chart := shape.element.find(".//{*}graphicData/{*}chart")) is not None:
            add_chart(flow, slide.part.related_part(chart.get(qn("r:id"))).blob)
        else:
            add_paragraphs(flow, shape.element, place, _list_styles(shape.element, slide), paint.of)


def _list_styles(shape: Element, slide: Any) -> list[Element]:
    """Where a shape's bullets may be set, nearest first: in itself, in the slide's layout, or in the master."""
    styles, place = shape.findall(".//{*}lstStyle"), shape.find(".//{*}ph")
    if place is None or place.get("type") in _NOT_BODY or not hasattr(slide, "slide_layout"):
        return list(styles)
    layout = slide.slide_layout
    for holder, attribute, wanted in ((layout, "idx", place.get("idx")), (layout.slide_master, "type", "body")):
        for other in holder.element.iter("{*}ph"):
            if other.get(attribute) == wanted:
                styles += other.getparent().getparent().getparent().findall(".//{*}lstStyle")
    return [*styles, *layout.slide_master.element.iter("{*}bodyStyle")]


def _rows(table: Any, flow: Flow, paint: Paint) -> Iterator[GridRow]:
    above: list[str] = []
    for row in table.rows:
        cells = [cell._tc for cell in row.cells]
        above = [
            above[i] if cell.vMerge and i < len(above) else text_of(cell, flow, paint.of)
            for i, cell in enumerate(cells)
        ]
        yield GridRow(above)
