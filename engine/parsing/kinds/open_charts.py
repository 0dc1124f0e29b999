"""The figures of an OpenDocument chart, which has a table of its own: a row of headings and a column of labels."""

from itertools import zip_longest
from typing import Any

from engine.parsing.flow import Flow
from engine.parsing.kinds.cell_formats import shown
from engine.parsing.kinds.charts import add_series, caption
from engine.parsing.kinds.equations import name_of
from engine.parsing.kinds.open_styles import Styles, attributes

Element = Any


def add_chart(flow: Flow, content: Element) -> None:
    chart = content.find("{*}body/{*}chart/{*}chart")
    labels, values = _patterns(content, chart)
    rows = [
        [_shown(cell, values if index else labels) for index, cell in enumerate(row)]
        for row in chart.iter("{*}table-row")
    ]
    first, *columns = list(zip_longest(*rows, fillvalue="")) or [()]
    titles: dict[bool, list[str]] = {False: [], True: []}
    for title in chart.iter("{*}title", "{*}subtitle"):
        titles[name_of(title.getparent()) == "axis"].append(" ".join(title.itertext()).strip())
    add_series(flow, caption(titles[False], titles[True]), ((one[0], first[1:], one[1:]) for one in columns))


def _patterns(content: Element, chart: Element) -> tuple[str | None, str | None]:
    """The number formats of the labels and of the values, where a bare number would mislead."""
    styles = Styles(content)
    kinds = {attributes(style).get("name"): name_of(style) for style in content.iterfind("{*}automatic-styles/*")}
    axes = [attributes(axis) for axis in chart.iter("{*}axis")]
    scales = (styles.settings("chart", axis.get("style-name", "")) for axis in axes if axis.get("dimension") == "y")
    found = {kinds.get(scale.get("data-style-name", "")) for scale in scales}
    dated = any(axis.get("axis-type") == "date" for axis in axes)
    shares = any(attributes(own).get("percentage") == "true" for own in content.iter("{*}chart-properties"))
    return (
        "yyyy-mm-dd" if dated else None,
        "0.##%" if found == {"percentage-style"} and not shares else None,
    )


def _shown(cell: Element, pattern: str | None) -> str:
    value = attributes(cell).get("value")
    if value is None:
        return " ".join("".join(line.itertext()) for line in cell.iterchildren("{*}p"))
    return "" if value.lower() == "nan" else shown(float(value), pattern).replace(".%", "%")
