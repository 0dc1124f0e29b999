"""Asking every document: one cell for each document and column. A cell is an ordinary answer, put shortly."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from engine.check.words import read
from engine.check.written import keeps
from engine.evidence.cite import Citations
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.matter.amendments import Amendments
from engine.reader.parts import Part, parts_of
from engine.reader.prompts import requests as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader, Stopped
from engine.reader.reply import Reply, in_quotes, reply
from engine.records import Table, TableCell
from engine.search.records import Request
from engine.search.search import begin, check_question
from engine.search.tools import Tools
from engine.tasks.task import Task
from engine.text.dates import dates_in, spelled
from engine.text.language import detect
from models.generators import silently
from models.trouble import Trouble

_SECONDS_SEARCHING = 1.0
_WORK = 1.3  # Of a cell, in readings of a whole prompt: a shorter one, what is written, and the check.


def fill(tools: Tools, table: Table, stop: threading.Event | None = None) -> Iterator[TableCell]:
    """The cells that the table lacks, row by row. A document that cannot be searched yet keeps its cells empty."""
    for heading in table.columns:
        check_question(heading)
    task = Task(tools, Request(""), stop=stop)
    question_of = cache(lambda heading: _question(task.reader, heading))
    # Neither an interrupted search nor a scan that is still to be read may be kept as "not stated".
    with suppress(Stopped):
        for document, heading in _missing(tools, table):
            if task.stopped:
                return
            try:
                cell = _cell(task, document, heading, question_of(heading))
            except Trouble:
                if document.id in tools.library.searchable():
                    raise
                continue  # It was removed while it was being read.
            if (cell.value or not document.pending_pages) and document.id in tools.library.searchable():
                yield cell


def estimate(tools: Tools, table: Table) -> float:
    """Seconds that `fill` will take, until it has a pace of its own."""
    reads = tools.runtimes.has("chat") and _WORK * tools.settings.extract_tokens / tools.runtimes.store.reading_pace()
    return len(_missing(tools, table)) * (_SECONDS_SEARCHING + reads)


def _missing(tools: Tools, table: Table) -> list[tuple[Document, str]]:
    searchable, done = tools.library.searchable(), {(cell.document_id, cell.column) for cell in table.cells}
    places = dict.fromkeys((key, heading) for key in table.documents for heading in table.columns)
    return [(searchable[key], heading) for key, heading in places if key in searchable and (key, heading) not in done]


def _question(reader: Reader | None, heading: str) -> str:
    """A model takes a bare label for a title."""
    if not reader or heading.rstrip().endswith(("?", "？")):
        return heading
    asked = reader.says(after(prompts.COLUMN, heading))
    return asked if asked.endswith(("?", "？")) and keeps(asked, heading, detect(heading, ["en"])) else heading


def _cell(task: Task, document: Document, heading: str, question: str) -> TableCell:
    tools, reader = task.tools, task.reader
    trace = begin(tools, Request(question, (document.id,)))
    parts = parts_of(tools, trace)
    replies = [
        silently(reply(tools, one, trace, reader, task.trust)) if reader else in_quotes(tools, one) for one in parts
    ]
    cells = [_of_reply(task, TableCell(document.id, heading, None), *pair) for pair in zip(parts, replies, strict=True)]
    lines = [line for _, cited in cells for line in cited]
    cell, values = cells[0][0], [one.value for one, _ in cells if one.value]
    doubtful = any(one.doubtful for one, _ in cells) or 0 < len(values) < len(cells)
    doubtful = doubtful or bool(Amendments(tools).doubt(lines, None) if values else document.unread_pages)
    yes_no = cell.yes_no if len(cells) == 1 else None
    return TableCell(document.id, heading, "; ".join(values) or None, Citations(lines).all(), yes_no, doubtful)


def _of_reply(task: Task, empty: TableCell, part: Part, found: Reply) -> tuple[TableCell, list[Evidence]]:
    lines = [line for claim in found.claims for line in claim.evidence]
    doubtful = found.state != "answered" or not all(claim.supported for claim in found.claims)
    if found.state == "requested" or (found.state == "failed_check" and not found.closed):
        span = next((line.span for line in part.gathered.evidence[:1] if (line.margin or 0) > 0), "")
        span = span * (found.state == "requested")  # The chat model has read it otherwise.
        return replace(empty, value=span or " ".join(lines[0].text.split()), doubtful=True), lines
    if found.state != "answered":
        # Search finds an answer, or the reader nearly did, so the nearest line is kept for a person to open.
        near = found.state != "not_found" or part.outcome == "answer"
        return replace(empty, yes_no="no" if found.closed else None, doubtful=near), lines[:1] * near
    if found.closed:
        clause = " ".join(" ".join(line.words for line in found.claims[0].evidence).split())
        return replace(empty, value=clause, yes_no=found.verdict, doubtful=doubtful), lines
    said = " ".join(claim.text for claim in found.claims if claim.role in ("answer", "item"))
    value, unclear = _plain_date(_shortened(task.reader, part, said), lines[0].document)
    return replace(empty, value=value, doubtful=doubtful or unclear), lines


def _shortened(reader: Reader | None, part: Part, said: str) -> str:
    """Only to a whole stretch of the checked words: not "£5" for "£5 million", nor "due" for "not due"."""
    language = part.gathered.query.language
    short = reader.says(after(prompts.VALUE, f"{part.told}\n{said}")).rstrip(".") if reader else ""
    ours, theirs = ([token for token in read(text, language).tokens if token.kind != "mark"] for text in (short, said))
    for at in range(len(theirs) if ours else 0):
        if [token.key for token in theirs[at : at + len(ours)]] == [token.key for token in ours]:
            return said if any(token.kind == "negator" for token in theirs[:at]) else short
    return said


def _plain_date(value: str, document: Document) -> tuple[str, bool]:
    """A date in figures is written out, unless it can be read in two ways, which is then said."""
    date = next((one for one in dates_in(value, document.card.language) if one.end - one.start == len(value)), None)
    if not date or len(set(date.readings)) > 1:
        return value, bool(date)
    year, month, day = date.readings[0]
    return spelled(year, month, day) if year and month and day and not any(map(str.isalpha, value)) else value, False
