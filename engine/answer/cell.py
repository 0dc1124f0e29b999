"""One short value from one document."""

import threading
from dataclasses import dataclass

from engine.answer.evidence import Evidence
from engine.answer.gather import gather
from engine.answer.outcome import decide
from engine.bench import Bench
from engine.library.records import Document
from engine.search.records import Request
from engine.search.search import begin, retrieve


@dataclass(frozen=True)
class Value:
    text: str
    evidence: tuple[Evidence, ...]


def find_value(bench: Bench, document: Document, column: str, stop: threading.Event | None) -> Value | None:
    trace = begin(bench, Request(column, (document.id,)))
    query = trace.queries[0]
    gathered = gather(bench, query, retrieve(bench, query, trace), trace)
    if decide(gathered) != "answer":
        return None
    best = gathered.evidence[0]
    return Value(best.span or best.text, (best,))
