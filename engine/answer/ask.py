"""Ask: search, gather evidence, decide, write, check, cite."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import zip_longest

from engine.answer import notes
from engine.answer.body import distinct
from engine.answer.intent import table_column
from engine.answer.rounds import chained_reply, second_round
from engine.answer.write import Reply, reply
from engine.evidence.cite import Citations
from engine.evidence.claims import Claim, with_citations
from engine.evidence.gather import Gathered, gather
from engine.evidence.outcome import decide
from engine.evidence.units import Evidence
from engine.reading.outline import mark_of
from engine.records import Answer, Done, Event, Quotes, Seconds, Words
from engine.search.records import Request
from engine.search.search import begin, gaps, in_scope, look_up
from engine.search.tools import Tools
from engine.search.trace import Trace

_QUOTES_SHOWN = 3


def ask(
    tools: Tools,
    request: Request,
    quotes_only: bool = False,
    stop: threading.Event | None = None,
    prefer: Callable[[list[str]], None] | None = None,
) -> Generator[Event, None, None]:
    trace = begin(tools, request, prefer)
    documents = in_scope(trace.documents, request)
    found = look_up(tools, trace)
    parts = [gather(tools, query, ranked, trace) for query, ranked in found]
    outcomes = [decide(tools, part) for part in parts]
    answerable = [part for part, outcome in zip(parts, outcomes, strict=True) if outcome == "answer"]
    doubtful = [part for part, outcome in zip(parts, outcomes, strict=True) if outcome == "unsure"]
    column = table_column(trace.queries[0], documents)
    quotes = _nearest(answerable or doubtful)
    first_quote = first_word = None
    if quotes:
        first_quote = trace.elapsed()
        yield Quotes(Citations(quotes).all())

    write = not quotes_only and tools.runtimes.has("chat")
    chained = None
    if len(parts) == 1 and not column:
        chained = yield from second_round(tools, parts[0], found[0][1], trace, bool(answerable))
    if chained:
        answerable, quotes = parts, list(chained.evidence)
        first_quote = first_quote or trace.elapsed()
        yield Quotes(Citations(quotes).all())

    if column:
        answer = replace(_quoted(request, quotes, "unsure", notes.every_document(len(documents))), table_column=column)
    elif not quotes:
        answer = Answer(request.question, "not_found", text=notes.NOT_FOUND, notes=notes.searched(parts, documents))
    elif not answerable:
        answer = _quoted(request, quotes, "unsure", notes.unsure(doubtful[0]))
    else:
        writers = [
            chained_reply(tools, part.query, chained, trace, write, stop)
            if chained
            else reply(tools, part, trace, write, stop)
            for part in answerable
        ]
        replies, first_word = yield from _replies(writers, trace)
        answer = _answered(request, replies) if write else _in_quotes(request, replies, "requested", quotes)
        answer = answer if write or quotes_only else replace(answer, notes=(notes.NO_CHAT_MODEL, *answer.notes))

    left_out = [notes.unanswered(part) for part in parts if answerable and part not in answerable]
    warnings = notes.warnings(parts, answer.citations, trace.documents)
    unseen = gaps(tools, request) if answer.status == "not_found" or answer.reason == "unsure" else ()
    yield Done(
        replace(
            answer,
            notes=(*answer.notes, *left_out, *warnings, *unseen, *tools.runtimes.notices()),
            stopped=bool(stop and stop.is_set()),
            documents=tuple(sorted(trace.prompted | _mentioned(answer, parts))),
            seconds=Seconds(first_quote, first_word, trace.elapsed()),
            explanation=trace.explanation(),
        )
    )


def _replies(
    writers: Sequence[Generator[Words, None, Reply]], trace: Trace
) -> Generator[Event, None, tuple[list[Reply], float | None]]:
    replies: list[Reply] = []
    first_word = None
    for writer in writers:
        if first_word:
            yield Words("\n")
        with closing(writer) as writing:
            try:
                while True:
                    words = next(writing)
                    first_word = first_word or trace.elapsed()
                    yield words
            except StopIteration as finished:
                replies.append(finished.value)
    return replies, first_word


def _answered(request: Request, replies: Sequence[Reply]) -> Answer:
    if all(one.failure for one in replies):
        return _in_quotes(request, replies, "failed_check")
    # Beside a part that was answered, the quotes for one that was not must not share its tick.
    claims = _heads_first(
        [
            (replace(r.claims[0], supported=False, problem=r.failure), *r.claims[1:]) if r.failure else r.claims
            for r in replies
        ]
    )
    sentences, citations = with_citations(claims)
    remarks = dict.fromkeys(note for one in replies for note in one.notes)
    return Answer(request.question, "answered", None, _text(claims), sentences, citations.all(), tuple(remarks))


def _in_quotes(
    request: Request, replies: Sequence[Reply], reason: notes.Reason, others: Sequence[Evidence] = ()
) -> Answer:
    claims = _heads_first([one.claims for one in replies])
    citations = Citations([*(item for claim in claims for item in claim.evidence), *others]).all()
    remarks = dict.fromkeys(note for one in replies for note in (one.failure, *one.notes) if note)
    return Answer(request.question, "quotes", reason, _text(claims), (), citations, tuple(remarks))


def _heads_first(parts: Sequence[Sequence[Claim]]) -> list[Claim]:
    """Where each thing asked has a plain answer, those come before what is said around them."""
    if any(claim.role != "answer" for claims in parts for claim in claims):
        return distinct([claim for claims in parts for claim in claims])
    return distinct([*(claims[0] for claims in parts), *(claim for claims in parts for claim in claims)])


def _text(claims: Sequence[Claim]) -> str:
    return "".join(
        (" " if claim.role == "answer" and not mark_of(claim.text) else "\n") + claim.text for claim in claims
    ).strip()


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
