"""Search: understand, recall, fuse, rerank."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import zip_longest

from engine.library.records import Document, Hit
from engine.search.rank import Ranked, distinct, fuse, rerank
from engine.search.recall import recall
from engine.search.records import Found, Request, Results
from engine.search.spelling import slips
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.search.understand import Query, understand
from engine.text.counts import counted
from engine.text.terms import content_terms, marks
from models.trouble import Trouble

MAX_QUESTION_CHARACTERS = 4000


def search(tools: Tools, request: Request, top: int, prefer: Callable[[list[str]], None]) -> Results:
    trace = begin(tools, request, prefer)
    rankings = [ranked for _, ranked in look_up(tools, trace, top)]
    taking_turns = (ranked for rank in zip_longest(*rankings) for ranked in rank if ranked)
    best: dict[tuple[str, int], Hit] = {}
    for ranked in taking_turns:
        best.setdefault((ranked.hit.document_id, ranked.hit.ordinal), ranked.hit)
    wording = " ".join(query.focus for query in trace.queries)
    found = tuple(_found(tools, hit, trace.documents[hit.document_id], wording) for hit in list(best.values())[:top])
    searched = in_scope(trace.documents, request)
    notes = gaps(tools, request)
    return Results(request.question, found, trace.elapsed(), unread_pages(searched), notes, trace.explanation())


def begin(tools: Tools, request: Request, prefer: Callable[[list[str]], None] | None = None) -> Trace:
    """Understand the question. The documents it points to get their vectors first."""
    check_question(request.question)
    trace = Trace(tools.library.searchable())
    trace.queries = understand(request, trace.documents, tools.directory)
    if prefer:
        prefer([key for query in trace.queries for key in query.preferred])
    trace.stage("Understand the question")
    return trace


def look_up(tools: Tools, trace: Trace, top: int = 10) -> list[tuple[Query, list[Ranked]]]:
    """Each thing asked, with its slips mended, and its passages."""
    found = []
    for query in trace.queries:
        hits = fused(tools, query, trace, top)
        if mended := slips(tools, query, hits):
            query = query.respelled(mended)
            hits = fused(tools, query, trace, top)
        found.append((query, _reranked(tools, query, hits, trace)))
    trace.queries = [query for query, _ in found]
    return found


def retrieve(tools: Tools, query: Query, trace: Trace, top: int = 10) -> list[Ranked]:
    return _reranked(tools, query, fused(tools, query, trace, top), trace)


def fused(tools: Tools, query: Query, trace: Trace, top: int = 10) -> list[Hit]:
    if not trace.documents or query.scope == frozenset():
        return []
    rankings = []
    for ranking in recall(tools, query, trace.documents):
        # A document that became searchable during the question waits for the next one.
        rankings.append(replace(ranking, hits=[hit for hit in ranking.hits if hit.document_id in trace.documents]))
        trace.stage(ranking.name, rankings[-1].hits)
    hits = distinct(fuse(rankings), max(top, tools.settings.rerank_depth), query.filed)
    trace.stage("Fuse", hits)
    return hits


def _reranked(tools: Tools, query: Query, hits: list[Hit], trace: Trace) -> list[Ranked]:
    ranked = rerank(tools, query, hits, trace.documents)
    trace.stage("Rerank", [item.hit for item in ranked])
    return ranked


def check_question(question: str) -> None:
    if not question.strip():
        raise Trouble("The question is empty. Type what you want to find.")
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise Trouble(
            f"The question has {len(question):,} characters, and the limit is {MAX_QUESTION_CHARACTERS:,}. "
            "Shorten it, or add the long text as a document and ask about that."
        )


def in_scope(documents: Mapping[str, Document], request: Request) -> list[Document]:
    keys = documents if request.scope is None else dict.fromkeys(request.scope)
    return [documents[key] for key in keys if key in documents]


def unread_pages(documents: Iterable[Document]) -> int:
    return sum(len(document.unread_pages) + len(document.pending_pages) for document in documents)


def gaps(tools: Tools, request: Request) -> tuple[str, ...]:
    """What a search of this scope could not see, in words."""
    documents = in_scope({document.id: document for document in tools.library.documents()}, request)
    counts = (
        (sum(d.state in ("queued", "reading") for d in documents), "document", "still being read"),
        (sum(d.state == "searchable" for d in documents), "document", "searchable by keyword only so far"),
        (sum(d.state in ("locked", "failed") for d in documents), "document", "locked or unreadable"),
        (sum(len(d.pending_pages) for d in documents), "scanned page", "waiting to be read"),
        (sum(len(d.unread_pages) for d in documents), "page", "unreadable"),
        (sum(len(d.pending_figure_pages) for d in documents), "page", "waiting for a figure to be read"),
        (sum(len(d.unread_figure_pages) for d in documents), "page", "read without a figure"),
    )
    return tuple(f"{counted(n, noun)} {'is' if n == 1 else 'are'} {state}." for n, noun, state in counts if n)


def _found(tools: Tools, hit: Hit, document: Document, wording: str) -> Found:
    passage, language = hit.passage, document.card.language
    page = tools.library.page(document.id, passage.page)
    return Found(
        document.id,
        document.file,
        document.path,
        passage.page,
        page.place_of(passage.start),
        passage.text,
        round(hit.score, 3),
        context="\n".join(part for part in (passage.heading, passage.context) if part),
        marks=marks(passage.text, set(content_terms(wording, language)), language),
        start=passage.start,
        end=passage.end,
        boxes=page.boxes(passage.start, passage.end),
        shown_as=document.shown_as,
    )
