"""The comments on a PPTX slide. The newer kind names its shape and words; the older is pinned to a point."""

from typing import Any

from engine.parsing.flow import Flow
from engine.parsing.kinds.comments import comment, quoted
from engine.parsing.kinds.equations import name_of
from engine.parsing.kinds.numbering import whole
from engine.parsing.kinds.shape_text import text_of, words_at
from engine.parsing.kinds.slide_paint import Paint, is_hidden

Element = Any

_POINT = 8  # In the measure of a pin.


def add_comments(flow: Flow, comments: Element, slide: Element, paint: Paint, authors: dict[str, str]) -> None:
    shapes = {}
    for shape in slide.iter("{*}sp", "{*}graphicFrame", "{*}grpSp"):
        if not any(map(is_hidden, (shape, *shape.iterancestors("{*}grpSp")))):
            shapes.update({name.get("id"): shape for name in shape.findall("*/{*}cNvPr")})
            if shape in paint.boxes:
                paint.canvas.write(paint.boxes[shape], _words(shape, paint))
    for thread in comments.iter("{*}cm"):
        on = _on(thread, shapes, paint)
        for one in (thread, *thread.iter("{*}reply")):
            text = one.findtext("{*}text") or " ".join(text_of(body, flow) for body in one.findall("{*}txBody"))
            flow.paragraph(comment(authors.get(one.get("authorId")), on, text), f"{flow.place}, comments")


def _words(holder: Element, paint: Paint) -> str:
    return text_of(holder, Flow(), paint.of)


def _on(thread: Element, shapes: dict[str, Element], paint: Paint) -> str:
    marks = {name_of(mark): mark for path in thread if name_of(path).endswith("MkLst") for mark in path}
    if not marks:
        pins = [(whole(pin.get("x"), 0), whole(pin.get("y"), 0)) for pin in thread.findall("{*}pos")]
        return "".join(paint.canvas.pinned(x / _POINT, y / _POINT) for x, y in pins)
    named = (marks[kind].get("id") for kind in ("spMk", "graphicFrameMk", "picMk", "grpSpMk") if kind in marks)
    if (holder := shapes.get(next(named, ""))) is None:
        return ""
    if "tcMk" in marks:
        holder = _cell(holder, marks["tcMk"])
    if "txMk" in marks:
        start, length = (whole(marks["txMk"].get(name), 0) for name in ("cp", "len"))
        if words := quoted(words_at(holder, start, start + length, paint.of)):
            return words
    return quoted(_words(holder, paint))


def _cell(table: Element, mark: Element) -> Element:
    """The whole table, if the cell is gone."""
    rows = [row for row in table.iter("{*}tr") if _has_id(row, "rowId", mark)]
    columns = [at for at, column in enumerate(table.iter("{*}gridCol")) if _has_id(column, "colId", mark)]
    return next((cell for row in rows for at in columns for cell in row.findall("{*}tc")[at:]), table)


def _has_id(holder: Element, name: str, mark: Element) -> bool:
    return any(found.get("val") == mark.get(name) for found in holder.iterfind(f"{{*}}extLst/*/{{*}}{name}"))
