"""The figures that a chart in an Office file was drawn from, as a table."""

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import Any

from engine.parsing.characters import clean
from engine.parsing.flow import Flow
from engine.parsing.kinds.cell_formats import shown
from engine.parsing.kinds.embedded import SAVE_AS_PDF
from engine.parsing.kinds.numbering import whole
from engine.parsing.kinds.package import parsed

Element = Any
Cells = Callable[[str], list[str]]  # What stands at a reference such as "Sales!$B$2:$B$5".
Series = tuple[str, Sequence[str], Sequence[str]]  # Its name, labels and values.

_MAX_POINTS = 1 << 20  # The rows of a sheet.


def add_chart(flow: Flow, markup: bytes, cells: Cells = lambda _: []) -> None:
    """A chart that a program put in a workbook holds no figures of its own, only references to `cells`."""
    chart = parsed(markup)
    titles: dict[str, list[str]] = {}
    for title in chart.iter("{*}title"):
        if text := _title(title, cells):
            titles.setdefault("chart" if title.getparent().tag.endswith("}chart") else "axes", []).append(text)
    series = [*_series(chart, cells), *_newer_series(chart)]
    add_series(flow, caption(titles.get("chart", []), titles.get("axes", [])), series)


def caption(titles: list[str], axes: list[str]) -> str:
    """The titles of the axes often give the unit."""
    return " ".join([*titles, f"(axes: {'; '.join(axes)})" if axes else ""])


def points(area: list[list[str]]) -> list[str]:
    """A chart's labels may take up several columns of a sheet, or several rows."""
    across = bool(area) and len(area[0]) > len(area)
    return [" ".join(parts).strip() for parts in (zip(*area, strict=True) if across else area)]


def add_series(flow: Flow, title: str, series: Iterable[Series]) -> None:
    place = f"{flow.place}, chart" if flow.place else ""
    tables: dict[tuple[str, ...], list[Series]] = {}
    for one in series:
        if any(one[2]):
            tables.setdefault(tuple(one[1]), []).append(one)
    if not tables:
        flow.unread("Chart", f"Its figures are not stored in the file. {SAVE_AS_PDF}")
    with flow.figure():
        flow.paragraph(title, place)
        for labels, table in tables.items():
            names = ["", *(clean(name) for name, _, _ in table)]
            if any(names):
                flow.columns([(name, name) for name in names if name], place)
            for row in zip_longest(labels, *(values for _, _, values in table), fillvalue=""):
                if any(row[1:]):
                    cells = zip(map(clean, row), names, strict=True)
                    flow.row([(text, name) for text, name in cells if text], place)


def _title(title: Element, cells: Cells) -> str:
    lines = ["".join(text.text or "" for text in line.iter("{*}t")) for line in title.iter("{*}p")]
    return " ".join(lines).strip() or " ".join(_points(title.find("{*}tx"), cells))


def _series(chart: Element, cells: Cells) -> Iterable[Series]:
    for series in chart.iter("{*}ser"):
        if any(holder.tag.endswith("}ext") for holder in series.iterancestors()):  # Filtered out of the chart.
            continue
        name, labels, x, values, y, sizes = (
            _points(series.find(f"{{*}}{part}"), cells) for part in ("tx", "cat", "xVal", "val", "yVal", "bubbleSize")
        )
        yield " ".join(name), labels or x, values or y
        yield " ".join([*name, "(size)"]), x, sizes


def _newer_series(chart: Element) -> Iterable[Series]:
    """Waterfalls, funnels, tree maps and the like keep their data apart from their series."""
    stored = {data.get("id"): data for data in chart.iterfind("{*}chartData/{*}data")}
    for series in chart.iter("{*}series"):
        link = series.find("{*}dataId")
        if link is not None and (data := stored.get(link.get("val"))) is not None:
            labels, values = (_points(data.find(f"{{*}}{part}"), lambda _: []) for part in ("strDim", "numDim"))
            yield series.findtext("{*}tx//{*}v", ""), labels, values


def _points(holder: Element | None, cells: Cells) -> list[str]:
    if holder is None:
        return []
    if holder.find(".//{*}pt") is None:
        reference = holder.findtext(".//{*}f")
        return cells(reference) if reference else [text.text or "" for text in holder.iter("{*}v")]
    levels = [_level(level) for level in holder.findall(".//{*}lvl") or [holder.find(".//{*}pt").getparent()]]
    for outer in levels[1:]:  # A year stands once, at the first of its quarters.
        outer += [""] * (len(levels[0]) - len(outer))
        for index in range(1, len(outer)):
            outer[index] = outer[index] or outer[index - 1]
    return [" ".join(reversed(parts)).strip() for parts in zip_longest(*levels, fillvalue="")]


def _level(level: Element) -> list[str]:
    numeric = "}num" in level.tag or "}num" in level.getparent().tag
    pattern = level.findtext("{*}formatCode") or level.get("formatCode")
    from_1904 = level.getroottree().find("{*}date1904")
    from_1904 = from_1904 is not None and from_1904.get("val", "1") in ("1", "true")
    points = {}
    for point in level.iterfind("{*}pt"):
        text = point.findtext("{*}v") or point.text or ""
        try:
            text = shown(float(text), point.get("formatCode", pattern), from_1904) if numeric else text
        except ValueError:  # "#N/A", which is drawn as a gap.
            text = ""
        points[min(whole(point.get("idx"), 0), _MAX_POINTS)] = text
    return [points.get(index, "") for index in range(max(points, default=-1) + 1)]
