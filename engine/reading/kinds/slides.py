"""PowerPoint presentations: a page for each slide, with its speaker's notes."""

from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from engine.reading.flow import Flow, overflow_last
from engine.reading.grid import GridRow, add_grid
from engine.reading.kinds.image import scans_among
from engine.reading.kinds.package import check_package
from engine.reading.pages import Page
from engine.reading.source import Source

_TINY_HUNDREDTHS = 300
_SAME_HEIGHT = 228_600  # A quarter of an inch: shapes this nearly level are read from left to right.


def read(source: Source) -> Iterator[Page | Source]:
    check_package(source)
    with source.open() as file:
        slides = list(pptx.Presentation(file).slides)
    yield from overflow_last(iter(_pages(slide, number)) for number, slide in enumerate(slides, 1))
    seen = set()
    for number, slide in enumerate(slides, 1):
        pictures = [part for part in _parts(slide, "image") if part not in seen]
        seen.update(pictures)
        yield from scans_among((part.blob for part in pictures), f"Slide {number}, picture")


def _parts(slide: Any, kind: str) -> list[Any]:
    links = slide.part.rels.values()
    return [link.target_part for link in links if not link.is_external and link.reltype.endswith(f"/{kind}")]


def _pages(slide: Any, number: int) -> list[Page]:
    flow = Flow(f"Slide {number}", sections=False)
    title = slide.shapes.title
    if title is not None:
        flow.heading(" ".join(_paragraphs(title.element, flow)), 1)
    _add_shapes(flow, [shape for shape in slide.shapes if shape != title])
    for diagram in _parts(slide, "diagramData"):
        for text in _paragraphs(parse_xml(diagram.blob), flow):
            flow.paragraph(text)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
        for paragraph in notes.paragraphs:
            flow.paragraph(paragraph.text, f"Slide {number}, notes")
    return flow.pages()


def _add_shapes(flow: Flow, shapes: Iterable[Any]) -> None:
    for shape in sorted(shapes, key=lambda shape: ((shape.top or 0) // _SAME_HEIGHT, shape.left or 0)):
        if shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"):
            flow.hide(" ".join(_paragraphs(shape.element, flow)))
        elif isinstance(shape, GroupShape):
            _add_shapes(flow, shape.shapes)
        elif getattr(shape, "has_table", False):
            add_grid(flow, _rows(shape.table))
        elif getattr(shape, "has_chart", False):
            _add_chart(flow, shape.chart)
        else:
            for text in _paragraphs(shape.element, flow):
                flow.paragraph(text)


def _paragraphs(element: Any, flow: Flow) -> Iterator[str]:
    for paragraph in element.iter(qn("a:p")):
        pieces = []
        for run in paragraph:
            text = " " if run.tag == qn("a:br") else run.findtext(qn("a:t")) or ""
            style = run.find(qn("a:rPr"))
            if style is not None and int(style.get("sz", _TINY_HUNDREDTHS)) < _TINY_HUNDREDTHS:
                flow.hide(text)
            elif run.get("type") != "slidenum":
                pieces.append(text)
        yield "".join(pieces)


def _rows(table: Any) -> Iterator[GridRow]:
    above: list[str] = []
    for row in table.rows:
        cells = list(row.cells)
        from_above = [cell._tc.vMerge for cell in cells]
        above = [above[i] if from_above[i] and i < len(above) else cell.text for i, cell in enumerate(cells)]
        yield GridRow(above)


def _add_chart(flow: Flow, chart: Any) -> None:
    """The figures that a chart was drawn from, as a table."""
    if chart.has_title and chart.chart_title.has_text_frame:
        flow.paragraph(chart.chart_title.text_frame.text)
    try:
        for plot in chart.plots:
            series = [(one.name or "", one.values) for one in plot.series]
            rows = [GridRow(["", *(name for name, _ in series)], heads=True)]
            for index, category in enumerate(plot.categories):
                figures = [values[index] if index < len(values) else None for _, values in series]
                rows.append(GridRow([str(category), *("" if x is None else f"{x:.12g}" for x in figures)]))
            add_grid(flow, rows)
    except (ValueError, NotImplementedError):  # python-pptx knows no 3-D, stock or surface charts.
        flow.paragraph(" ".join(element.text or "" for element in chart.element.iter(qn("c:v"))))
