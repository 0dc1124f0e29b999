"""The slides of an OpenDocument presentation."""

from collections.abc import Iterator
from typing import Any

from engine.parsing.flow import Flow
from engine.parsing.kinds.equations import name_of
from engine.parsing.kinds.open_paint import SlidePaint, points
from engine.parsing.kinds.open_styles import attributes
from engine.parsing.kinds.open_text import Text
from engine.parsing.pages import PICTURES

Element = Any

_SAME_HEIGHT = 17  # Points: shapes this nearly level are read from left to right.


def slides(body: Element, common: Element, text: Text) -> Iterator[Flow]:
    masters = {attributes(master).get("name"): master for master in common.iter("{*}master-page")}
    footers = {attributes(footer).get("name"): footer.text or "" for footer in body.iterchildren("{*}footer-decl")}
    seen: set[object] = set()
    for number, page in enumerate(body.iterchildren("{*}page"), 1):
        own = attributes(page)
        paint = SlidePaint(text.styles, page, masters.get(own.get("master-page-name")))
        text.flow, text.colours = Flow(f"Slide {number}", sections=False), paint.of
        for shape in sorted(page, key=_position):
            if attributes(shape).get("class") == "title":
                text.flow.heading(" ".join(text.of(box) for box in shape.findall("{*}text-box") or [shape]), 1)
            elif attributes(shape).get("class") != "page-number" and name_of(shape) != "annotation":
                text.blocks([shape])
        for shape in paint.backdrop:
            text.flow.left_out.update(PICTURES for _ in shape.iter("{*}image"))
            if (
                words := "".join(part for line in shape.iter("{*}p") for part in line.itertext())
            ) and words not in seen:
                seen.add(words)
                text.blocks([shape], f"{text.flow.place}, master")
        shown = text.styles.settings("drawing-page", own.get("style-name", "")).get("display-footer") != "false"
        if shown and (footer := footers.get(own.get("use-footer-name"), "")) not in seen:
            seen.add(footer)
            text.flow.paragraph(footer)
        _add_comments(page, paint, text)
        for notes in page.iterchildren("{*}notes"):
            text.blocks(notes, f"{text.flow.place}, notes")
        yield text.flow


def _add_comments(page: Element, paint: SlidePaint, text: Text) -> None:
    comments = page.findall("{*}annotation")
    for shape, box in paint.boxes.items() if comments else ():
        if shape not in paint.backdrop:
            paint.canvas.write(box, text.seen_in(shape))
    for comment in comments:
        x, y = (points(attributes(comment).get(axis)) or 0 for axis in "xy")
        text.add_comment(comment, paint.canvas.pinned(x, y))


def _position(shape: Element) -> tuple[bool, float, float]:
    own = attributes(shape)
    x, y = (points(own.get(axis)) or 0 for axis in "xy")
    return own.get("class") != "title", y // _SAME_HEIGHT, x
