"""Ask: search, gather evidence, decide, write, check, cite."""

import threading
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from itertools import zip_longest

from engine.answer import notes
from engine.answer.intent import documents_named, summary_subject, table_column
from engine.answer.write import Written, write
from engine.bench import Bench
from engine.evidence.cite import Citations
from engine.evidence.claims import Claim, with_citations
from engine.evidence.draft import joined
from engine.evidence.gather import Gathered, gather
from engine.evidence.outcome import decide
from engine.evidence.units import Evidence
from engine.records import Answer, Done, Event, Quotes, Seconds, Words
from engine.search.records import Request
from engine.search.search import begin, gaps, in_scope, retrieve
from engine.search.trace import Trace
from engine.summary.summarize import summarize

_QUOTES_SHOWN = 3


def ask(
    bench: Bench,
    request: Request,
    quotes_only: bool = False,
    stop: threading.Event | None = None,
    prefer: Callable[[list[str]], None] | None = None,
) -> Generator[Event, None, None]:
    trace = begin(bench, request, prefer)
    documents = in_scope(trace.documents, request)
    subject = summary_subject(trace.queries[0])
    if subject is not None and not quotes_only and (named := documents_named(subject, documents)):
        if len(named) > 1:
            yield Done(Answer(request.question, "not_found", text=notes.WHICH_DOCUMENT))
            return
        for event in summarize(bench, named[0], stop):
            yield Done(replace(event.answer, question=request.question)) if isinstance(event, Done) else event
        return

    parts = [gather(bench, query, retrieve(bench, query, trace), trace) for query in trace.queries]
    outcomes = [decide(part) for part in parts]
    answerable = [part for part, outcome in zip(parts, outcomes, strict=True) if outcome == "answer"]
    doubtful = [part for part, outcome in zip(parts, outcomes, strict=True) if outcome == "unsure"]
    column = table_column(trace.queries[0], documents)
    quotes = _nearest(answerable or doubtful)
    first_quote = first_word = None
    if quotes:
        first_quote = trace.elapsed()
        yield Quotes(Citations(quotes).all())

    if column:
        answer = replace(_quoted(request, quotes, "unsure", notes.every_document(len(documents))), table_column=column)
    elif not quotes:
        answer = Answer(request.question, "not_found", text=notes.NOT_FOUND, notes=notes.searched(parts, documents))
    elif not answerable:
        answer = _quoted(request, quotes, "unsure", notes.unsure(doubtful[0]))
    elif quotes_only or not bench.runtimes.has("chat"):
        answer = _quoted(request, quotes, "requested", "" if quotes_only else notes.NO_CHAT_MODEL)
    else:
        written, first_word = yield from _write_all(bench, answerable, trace, stop)
        answer = _answered(request, answerable, written)

    left_out = [notes.unanswered(part) for part in parts if answerable and part not in answerable]
    warnings = notes.warnings(parts, answer.citations, trace.documents)
    unseen = gaps(bench, request) if answer.status == "not_found" or answer.reason == "unsure" else ()
    yield Done(
        replace(
            answer,
            notes=(*answer.notes, *left_out, *warnings, *unseen, *bench.runtimes.notices()),
            stopped=bool(stop and stop.is_set()),
            documents=tuple(sorted(trace.prompted | _mentioned(answer, parts))),
            seconds=Seconds(first_quote, first_word, trace.elapsed()),
            explanation=trace.explanation(),
        )
    )


def _write_all(
    bench: Bench, parts: Sequence[Gathered], trace: Trace, stop: threading.Event | None
) -> Generator[Event, None, tuple[list[Written], float | None]]:
    written: list[Written] = []
    first_word = None
    for part in parts:
        if written:
            yield Words("\n")
        writing = write(bench, part, trace, stop)
        try:
            while True:
                words = next(writing)
                first_word = first_word or trace.elapsed()
                yield words
        except StopIteration as finished:
            written.append(finished.value)
        finally:
            writing.close()
    return written, first_word


def _answered(request: Request, parts: Sequence[Gathered], written: Sequence[Written]) -> Answer:
    if all(result.failure for result in written):
        return _quoted(request, _nearest(parts), "failed_check", notes.quote_instead(written[0].failure))
    claims: list[Claim] = []
    paragraphs = []
    remarks = [result.note for result in written if result.note]
    for part, result in zip(parts, written, strict=True):
        best = part.evidence[0]
        own = result.claims or (Claim(f"{best.document.file} says: “{best.text}”", True, (best,)),)
        claims += own
        paragraphs.append(joined([claim.text for claim in own]))
        remarks += [notes.quote_instead(result.failure)] if result.failure else []
    sentences, citations = with_citations(claims)
    text = "\n".join(paragraphs)
    return Answer(request.question, "answered", None, text, sentences, citations.all(), tuple(remarks))


def _quoted(request: Request, quotes: Sequence[Evidence], reason: notes.Reason, note: str) -> Answer:
    citations = Citations(quotes).all()
    if not citations:
        return Answer(request.question, "not_found", text=note)
    return Answer(request.question, "quotes", reason, citations[0].quote, (), citations, (note,) if note else ())


def _nearest(parts: Sequence[Gathered]) -> list[Evidence]:
    """The best quotes, each thing asked taking its turn."""
    turns = zip_longest(*(part.evidence or part.set_aside for part in parts))
    return [item for turn in turns for item in turn if item][: max(_QUOTES_SHOWN, len(parts))]


def _mentioned(answer: Answer, parts: Sequence[Gathered]) -> set[str]:
    cited = {citation.document_id for citation in answer.citations}
    return cited | {item.document.id for part in parts for item in part.orders}
