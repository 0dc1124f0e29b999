"""A summary: key sentences from all through a document, as checked points."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import replace

from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.records import Answer, Done, Event
from engine.search.records import Request
from engine.search.search import gaps
from engine.search.tools import Tools
from engine.tasks.summary.keypoints import key_sentences
from engine.tasks.summary.points import Point, point_of, written
from engine.text.counts import counted

# A point costs about half an ordinary answer: a shorter prompt and no search.
FEWEST_POINTS, MOST_POINTS = 3, 10


def summarize(tools: Tools, document: Document, stop: threading.Event | None = None) -> Iterator[Event]:
    began = time.perf_counter()
    passages = len(tools.open_documents.get(tools.library, document).passages)
    keys = key_sentences(tools, document, min(MOST_POINTS, max(FEWEST_POINTS, round(2 + math.log2(passages + 1)))))
    blank = Answer(f"Summarise {document.file}", "not_found", kind="summary", documents=(document.id,))
    unseen = gaps(tools, Request(blank.question, (document.id,)))
    if not keys:
        yield Done(replace(blank, text="This document has no text to summarise.", notes=unseen))
        return
    notes = (_drawn_on(document, [item for _, item in keys], passages), *_on_hidden(document), *unseen)
    # A main term that opens a list, or is one piece of a long sentence, misleads alone.
    points = [point_of(tools, title, item, qualified=False) if title else Point("", item) for title, item in keys]
    points = list({point.key.place: point for point in points}.values())  # Two items of one list give one point.
    yield from written(tools, points, replace(blank, notes=notes), began, stop)


def _drawn_on(document: Document, keys: list[Evidence], passages: int) -> str:
    pages = len({key.page.number for key in keys})
    where = f" on {pages} of its {document.pages:,} pages" if document.pages > 1 else ""
    return (
        f"This summary draws on {counted(len(keys), 'sentence')}{where}, chosen from the whole document "
        f"({counted(passages, 'passage')}). It leaves out the rest."
    )


def _on_hidden(document: Document) -> list[str]:
    pages = counted(len(document.hidden_pages), "page")
    return [f"Text hidden from a reader, on {pages}, was not used."] if document.hidden_pages else []
