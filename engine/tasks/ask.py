"""Ask: search, choose the extracts, read, check, cite."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import zip_longest

from engine.evidence.cite import Citations
from engine.evidence.claims import Claim, distinct, with_citations
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.parsing.outline import mark_of
from engine.plan.scope import scoped
from engine.reader import notes
from engine.reader.parts import Part, parts_of
from engine.reader.read import Reader, Stopped
from engine.reader.reply import Reply, in_quotes, reply
from engine.records import Answer, Event, Quotes, Seconds, Words
from engine.search.records import Request
from engine.search.search import begin, gaps, in_scope
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.search.understand import understand
from engine.tasks.task import Events, Task
from engine.text.language import detect

_QUOTES_SHOWN = 3


def ask(task: Task) -> Events:
    tools, request = task.tools, task.request
    trace = begin(tools, request, task.prefer)
    documents, parts = in_scope(trace.documents, request), scoped_parts(tools, trace)
    first_quote = first_word = None
    if quotes := _nearest(parts):
        first_quote = task.elapsed()
        yield Quotes(Citations(quotes).all())

    if task.quotes_only or not tools.runtimes.has("chat"):
        replies = [in_quotes(tools, part, *[notes.NO_CHAT_MODEL] * (not task.quotes_only)) for part in parts]
    else:
        replies, first_word = yield from _replies(task, parts, trace)
    answer = _answer(request, parts, replies, documents)

    gathered_parts = [part.gathered for part in parts]
    warnings = notes.warnings(gathered_parts, answer.citations, trace.documents)
    unseen = gaps(tools, request) if answer.status == "not_found" or answer.reason == "unsure" else ()
    mentioned = {one.document_id for one in answer.citations} | {
        e.document.id for g in gathered_parts for e in g.orders
    }
    yield task.done(
        replace(
            answer,
            notes=(*answer.notes, *warnings, *unseen),
            documents=tuple(trace.prompted | mentioned),
            seconds=Seconds(first_quote, first_word),
            explanation=trace.explanation(),
        )
    )


def scoped_parts(tools: Tools, trace: Trace) -> list[Part]:
    trace.queries = [one for query in trace.queries for one in scoped(query, trace.documents)]
    return parts_of(tools, trace)


def _standing_alone(tools: Tools, request: Request, part: Part, first: Part, trace: Trace, reader: Reader) -> Part:
    """Search cannot tell what "Can we do that?" means, so the model says, and search goes again."""
    query = part.gathered.query
    follows = part is not first and query.text.startswith(f"{query.asked} (")  # It leans on the first thing asked.
    if not (query.story or follows):
        return part
    alone = reader.standing_alone(f"{query.story} {query.asked}".strip(), first.gathered.query.asked * follows)
    trace.stage("Make the question stand alone")
    if not alone.endswith(("?", "？")) or alone.count("?") > 1 or detect(alone, [query.language]) != query.language:
        return part
    scope = None if follows or query.scope is None else tuple(query.scope)
    again = Request(f"{query.story} {alone}".strip(), scope or request.scope)
    if len(asked := understand(again, trace.documents, tools.directory)) != 1:
        return part
    others, trace.queries = [one for one in trace.queries if one is not query], asked
    (found,) = scoped_parts(tools, trace)
    trace.queries = [*others, *trace.queries]
    return replace(found, told=found.told if follows else part.told) if found.gathered.evidence else part


def _replies(task: Task, parts: list[Part], trace: Trace) -> Generator[Event, None, tuple[list[Reply], float | None]]:
    tools, request, replies, first_word = task.tools, task.request, list[Reply](), None
    try:
        if not any(part.gathered.evidence or part.gathered.set_aside for part in parts):
            return [in_quotes(tools, part) for part in parts], None
        yield from task.testing()
        if not (reader := task.reader):
            return [in_quotes(tools, part, notes.cannot_read(task.trust)) for part in parts], None
        for at, part in enumerate(parts):
            parts[at] = part = _standing_alone(tools, request, part, parts[0], trace, reader)
            with closing(
                reply(tools, part if at else replace(part, ahead=task.ahead), trace, reader, task.trust)
            ) as writing:
                try:
                    lead = "\n" if first_word else ""
                    while True:
                        words = next(writing)
                        first_word = first_word or task.elapsed()
                        yield Words(lead + words)
                        lead = ""
                except StopIteration as finished:
                    replies.append(finished.value)
    except Stopped:
        unread = [in_quotes(tools, part, notes.STOPPED) for part in parts[len(replies) :]]
        replies += [replace(one, state="failed_check") if one.state == "requested" else one for one in unread]
    return replies, first_word


def _answer(request: Request, parts: Sequence[Part], replies: Sequence[Reply], documents: Sequence[Document]) -> Answer:
    """The best state that any part has reached is the answer's."""
    given = [one for one in replies if one.state not in ("not_found", "unsure")]
    if not given:
        return _no_answer(request, parts, replies, documents)
    silent = [part.gathered for part, one in zip(parts, replies, strict=True) if one not in given]
    remarks = tuple(dict.fromkeys(note for one in given for note in one.notes))
    if all(one.state != "answered" for one in given):
        claims = _heads_first([one.claims for one in given])
        cited = Citations([*(line for claim in claims for line in claim.evidence), *_nearest(parts)]).all()
        reason = "requested" if all(one.state == "requested" for one in given) else "failed_check"
        remarks += tuple(map(notes.unanswered, silent))
        return Answer(request.question, "quotes", reason, _text(claims), (), cited, remarks)  # type: ignore[arg-type]
    claims = _heads_first([_under_its_document(one.claims, parts) for one in given])
    # An answer to some of the question is not whole, and the quotes for another part must not share its tick.
    lacking = [*map(notes.unanswered, silent), *(one.notes[0] for one in given if one.state != "answered")]
    if lacking:
        claims[0] = replace(claims[0], supported=False, problem=" ".join((claims[0].problem, *lacking)).strip())
    sentences, citations = with_citations(claims)
    remarks = tuple(note for note in remarks if note not in lacking)
    return Answer(request.question, "answered", None, _text(claims), sentences, citations.all(), remarks)


def _no_answer(
    request: Request, parts: Sequence[Part], replies: Sequence[Reply], documents: Sequence[Document]
) -> Answer:
    turns = zip_longest(*(one.claims for one in replies))
    nearest = Citations(claim.evidence[0] for turn in turns for claim in turn if claim).all()
    remarks = tuple(dict.fromkeys(note for one in replies for note in one.notes))
    if nearest and any(one.state == "unsure" for one in replies):
        return Answer(request.question, "quotes", "unsure", nearest[0].quote, (), nearest, remarks)
    text = next((one.absence for one in replies if one.absence), notes.NOT_FOUND)
    remarks += notes.searched([part.gathered for part in parts], documents)
    return Answer(request.question, "not_found", None, text, (), nearest, remarks)


def _under_its_document(claims: Sequence[Claim], parts: Sequence[Part]) -> Sequence[Claim]:
    """Where each document was asked alone, an answer says whose it is."""
    head, *rest = claims
    if len({frozenset(scope) for part in parts if (scope := part.gathered.query.scope)}) < 2:
        return claims
    return (replace(head, text=f"{head.evidence[0].document.name}: {head.text}"), *rest)


def _heads_first(parts: Sequence[Sequence[Claim]]) -> list[Claim]:
    """The direct answers come before their conditions. Items stay with their lead-in."""
    claims = distinct([claim for part in parts for claim in part])
    return claims if any(claim.role == "item" for claim in claims) else sorted(claims, key=lambda c: c.role != "answer")


def _text(claims: Sequence[Claim]) -> str:
    text, runs_on = "", False
    for claim in claims:
        plain = claim.role == "answer" and not mark_of(claim.text)
        text, runs_on = text + (" " if plain and runs_on else "\n") + claim.text, plain
    return text.strip()


def _nearest(parts: Sequence[Part]) -> list[Evidence]:
    """The best quotes, each thing asked taking its turn."""
    near = [part for part in parts if part.outcome == "answer"] or [one for one in parts if one.outcome == "unsure"]
    turns = zip_longest(*(part.gathered.evidence or part.gathered.set_aside for part in near))
    return [item for turn in turns for item in turn if item][: max(_QUOTES_SHOWN, len(near))]
