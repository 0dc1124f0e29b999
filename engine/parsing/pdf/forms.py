"""Makes a form's fields say what was entered or chosen, where they stand on the page."""

from dataclasses import replace
from typing import NamedTuple

import pymupdf

from engine.parsing.characters import clean
from engine.parsing.layout.lines import Draft, Word
from engine.parsing.pages import Box
from engine.parsing.pdf.ink import Ink, Run, holds

TICKED, UNTICKED = "☒", "☐"
_BOXES = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_LISTS = (pymupdf.PDF_WIDGET_TYPE_LISTBOX, pymupdf.PDF_WIDGET_TYPE_COMBOBOX)
_SHOWN = (0, 2)  # On the screen, whether or not in print.
_LABEL_GAP = 1.2  # Of a word's height: the widest space inside a label.


class _Tick(NamedTuple):
    box: Box
    ticked: bool
    radio: bool
    name: str
    tooltip: str
    state: str


def fill_in(page: pymupdf.Page, ink: Ink) -> tuple[list[Box], list[Draft]]:
    """Changes the runs of `ink`. Returns the fields' boxes, and a line for each tick, which is easily misread."""
    boxes: list[Box] = []
    ticks: list[_Tick] = []
    for field in page.widgets() if page.first_widget else ():
        if field.field_display not in _SHOWN or field.rect.is_empty:
            continue
        boxes.append(box := (field.rect.x0, field.rect.y0, field.rect.x1, field.rect.y1))
        inside = _runs_within(ink, box)
        if field.field_type in _BOXES:
            ticks.append(tick := _tick(page, field, box))
            drawn = [run for run in inside if len(run.words) == len(run.words[0][4]) == 1]
            _replace(ink, drawn, TICKED if tick.ticked else UNTICKED, box)
        elif field.field_type in _LISTS:
            options = _options(field)
            names = [_squeezed(name) for pair in options.items() for name in pair]
            drawn = [run for run in inside if any(name.startswith(_shown([run])) for name in names)]
            if field.field_type == pymupdf.PDF_WIDGET_TYPE_LISTBOX or drawn or not inside:
                _replace(ink, drawn, ", ".join(options.get(one, one) for one in _chosen(page, field)), box)
        elif field.field_type == pymupdf.PDF_WIDGET_TYPE_TEXT and isinstance(field.field_value, str):
            # What is shown may be formatted, and is kept, unless it is cut short or spread over a row of boxes.
            value, shown = _squeezed(field.field_value), _shown(inside)
            spread = field.field_flags & pymupdf.PDF_TX_FIELD_IS_COMB
            secret = field.field_flags & pymupdf.PDF_TX_FIELD_IS_PASSWORD
            if value.startswith(shown) and (spread or shown != value) and not secret:
                _replace(ink, inside, field.field_value, box)
    words = [word for run in ink.runs for word in run.words] if ticks else []
    lines = [(tick.box, _line(tick, words)) for tick in ticks if tick.ticked or not tick.radio]
    return boxes, [Draft("paragraph", [[(*box, line)]]) for box, line in lines]


def is_tick(text: str) -> bool:
    return text in ("x", "X", "×", "✓", "✔", "✗", "✘", "•", "●", "■")


def _runs_within(ink: Ink, box: Box) -> list[Run]:
    """A value that stands close to its label is part of the label's run, and is first cut from it."""
    found = []
    for run in list(ink.runs):
        if words := [word for word in run.words if holds(box, word)] if run.box[1] < box[3] else []:
            if len(words) < len(run.words):
                run.words = [word for word in run.words if word not in words]
                ink.runs.append(run := replace(run, words=words))
            found.append(run)
    return found


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _shown(runs: list[Run]) -> str:
    return "".join(word[4] for run in runs for word in run.words)


def _tick(page: pymupdf.Page, field: pymupdf.Widget, box: Box) -> _Tick:
    """The boxes of a group share one value, so each one's own state decides."""
    kind, state = page.parent.xref_get_key(field.xref, "AS")
    value = state[1:] if kind == "name" else str(field.field_value or "Off")
    ticked = value != "Off" and (kind == "name" or field.on_state() in (value, True, None))
    radio = field.field_type == pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON
    return _Tick(box, ticked, radio, clean(field.field_name or ""), clean(field.field_label or ""), value)


def _options(field: pymupdf.Widget) -> dict[str, str]:
    """Each stored value, with the words that the list shows for it."""
    return dict((one, one) if isinstance(one, str) else one[:2] for one in field.choice_values or ())


def _chosen(page: pymupdf.Page, field: pymupdf.Widget) -> list[str]:
    mupdf = pymupdf.mupdf
    entry = mupdf.pdf_load_object(mupdf.pdf_specifics(page.parent.this), field.xref)
    value = mupdf.pdf_dict_get_inheritable(entry, mupdf.PDF_ENUM_NAME_V)
    several = [mupdf.pdf_array_get(value, index) for index in range(mupdf.pdf_array_len(value))]
    return [text for one in several or [value] if (text := mupdf.pdf_to_text_string(one))]


def _replace(ink: Ink, drawn: list[Run], text: str, box: Box) -> None:
    ink.runs = [run for run in ink.runs if not any(run is gone for gone in drawn)]
    if not (text := clean(text)):
        return
    x0, y0, x1, y1 = box
    top = (x0, y0, x1, min(y1, y0 + 16))  # A tall field's label stands beside its first line.
    beside = [run for run in ink.runs if abs(run.direction[0]) > 0.99 and top[1] < _middle(run.box) < top[3]]
    if beside:
        run = min(beside, key=lambda run: max(run.box[0] - x1, x0 - run.box[2])).beside(text, top)
    else:
        span = {"text": text, "font": "", "flags": 0, "size": 10, "origin": (x0, _middle(top) + 3), "bbox": top}
        run = Run([], [span], top, (1, 0), max((run.order for run in ink.runs), default=0))
    parts = text.split()
    step = min((x1 - x0) / len(text), 0.5 * run.main["size"]) if len(text) > 1 else x1 - x0
    for part in parts:
        run.words.append((x0, top[1], x0 + step * len(part), top[3], part))
        x0 += step * (len(part) + 1)
    run.words = run.words[-len(parts) :]
    ink.runs.append(run)


def _middle(box: Word | Box) -> float:
    return float(box[1] + box[3]) / 2


def _line(tick: _Tick, words: list[Word]) -> str:
    question, label = _printed_label(tick.box, words)
    if tick.radio:
        return f"{question or tick.tooltip or tick.name}: {label or tick.state}"
    name = f"{question}: {label}" if question and label else tick.tooltip or label or question or tick.name
    return f"{name.rstrip(':')}: {'ticked' if tick.ticked else 'not ticked'}"


def _printed_label(box: Box, words: list[Word]) -> tuple[str, str]:
    """The question that opens the box's line, and the box's own label: "Smoker: ☐ Yes ☒ No", or "Yes ☐ No ☒"."""
    row = sorted((word for word in words if box[1] - 2 < _middle(word) < box[3] + 2), key=lambda word: word[0])
    pieces: list[list[Word]] = []
    for word in row:
        last = pieces[-1][-1] if pieces else None
        apart = not last or word[0] - last[2] > _LABEL_GAP * (last[3] - last[1]) or last[4][-1] in ":?☒☐"
        if apart or word[4] in (TICKED, UNTICKED):
            pieces.append([])
        pieces[-1].append(word)
    texts = [" ".join(word[4] for word in piece) for piece in pieces]
    marks = [index for index, text in enumerate(texts) if text in (TICKED, UNTICKED)]
    own = next((index for index in marks if holds(box, pieces[index][0])), None)
    if own is None:
        return "", ""

    def gap(mark: int, step: int) -> float:
        other = mark + step
        if not 0 <= other < len(pieces) or other in marks or (step < 0 and texts[other][-1] in ":?"):
            return 1000
        return float(pieces[max(mark, other)][0][0] - pieces[min(mark, other)][-1][2])

    step = min((1, -1), key=lambda step: sum(gap(mark, step) for mark in marks))
    labelled = gap(own, step) < (1000 if step < 0 else 40) and (step < 0 or texts[own + 1][-1] != ":" or own == 0)
    opening = [text for index, text in enumerate(texts[:own]) if index not in marks and index - step not in marks]
    if not opening and own and not labelled and own - 1 not in marks:
        opening = [texts[own - 1]]
    return opening[-1].rstrip(":") if opening else "", texts[own + step] if labelled else ""
