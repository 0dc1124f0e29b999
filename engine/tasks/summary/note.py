"""A note on one subject: the provisions about it, in the document's order, as checked points under their titles."""

import threading
import time
from collections.abc import Iterator
from dataclasses import replace

from engine.evidence.gather import gather
from engine.evidence.provision import MOST_QUOTES, line_of, outline_of
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, sentences_in
from engine.library.records import Document
from engine.parsing.outline import Line
from engine.records import Answer, Done, Event
from engine.search.rank import relevance
from engine.search.records import Request
from engine.search.search import begin, gaps, look_up
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.tasks.summary.points import Point, point_of, written
from engine.tasks.summary.terms import title_of
from engine.tasks.summary.traits import is_sentence
from engine.text.counts import counted
from engine.text.terms import content_terms

_MOST_POINTS, _MOST_DOCUMENTS, _MOST_TRIED = 6, 3, 24
_UNRELATED, _BEHIND = -5.0, 6.0  # Of the reranker's logit: in itself, and below the best.
_TITLED = 5.0  # Added where the clause's title has the subject's words.
_TITLES_SHARE = 0.5  # Of the subject's words, which a title must have for its clause to be tried.


def note(tools: Tools, request: Request, heading: str, stop: threading.Event | None) -> Iterator[Event]:
    """`request` asks for the subject."""
    began = time.perf_counter()
    points, left_out = points_on(tools, request, _MOST_POINTS)
    blank = Answer(request.question, "not_found", kind="summary", notes=gaps(tools, request))
    if not points:
        yield Done(replace(blank, text=f"Your documents say nothing on “{request.question}” to make a note of."))
        return
    files = {point.key.document.id: point.key.document.file for point in points}
    if len(files) > 1:
        points = [replace(one, title=f"{one.key.document.file}, {one.title}".rstrip(", ")) for one in points]
    more = f" It leaves out {counted(left_out, 'further provision')} on the subject." if left_out else ""
    notes = (f"This is a draft from {', '.join(files.values())}.{more} Read it before you send it.", *blank.notes)
    yield from written(tools, points, replace(blank, text=heading, notes=notes, documents=tuple(files)), began, stop)


def points_on(tools: Tools, request: Request, count: int) -> tuple[list[Point], int]:
    """The provisions on a subject in reading order, and how many more there were."""
    trace = begin(tools, request)
    query, ranked = look_up(tools, trace)[0]
    gathered = gather(tools, query, ranked, trace, read=False)
    documents = list({item.document.id: item.document for item in gathered.evidence}.values())[:_MOST_DOCUMENTS]
    documents = [
        one for one in documents if query.preferred.get(one.id) == max(query.preferred.values(), default=0)
    ] or documents
    titled = {item.place: item for one in documents for item in _under_its_titles(tools, query, one)}
    found = {item.place: item for item in gathered.evidence if item.document in documents} | titled
    sentences = [item for item in found.values() if item.row or (len(item.words.split()) > 6 and not item.is_heading)]
    texts, sources = [item.full_text for item in sentences], [item.document for item in sentences]
    logits = relevance(tools, query, texts, sources, gathered.multilingual) or [0.0] * len(texts)
    scores = {e.place: logit + _TITLED * (e.place in titled) for e, logit in zip(sentences, logits, strict=True)}
    least = max(_UNRELATED, max(scores.values(), default=0.0) - _BEHIND)
    points: list[Point] = []
    taken: set[tuple[str, int, int]] = set()
    for item in sorted(sentences, key=lambda item: -scores[item.place]):
        if scores[item.place] >= least and item.place not in taken:
            line = line_of(tools, item)
            point = point_of(tools, title_of(line) if line else "", item, qualified=len(points) < count)
            point = _whole(tools, point, line) if line and item.place in titled else point
            if point.key.place not in taken:
                points.append(replace(point, body=tuple(one for one in point.body if one.place not in taken)))
                taken |= {one.place for one in (point.key, *point.body)}
    return sorted(points[:count], key=lambda point: point.key.place), len(points[count:])


def _whole(tools: Tools, point: Point, line: Line) -> Point:
    """All of a paragraph on the subject belongs in the note: its last sentence may give a right of its own."""
    paragraph = outline_of(tools, point.key).paragraph(line)
    sentences = screened([item for one in paragraph for item in sentences_in(point.key.document, one)], tools.runtimes)
    later = {item.place: item for item in sentences[0][:MOST_QUOTES] if item.place > point.key.place}
    return replace(point, body=tuple((later | {item.place: item for item in point.body}).values()))


def _under_its_titles(tools: Tools, query: Query, document: Document) -> list[Evidence]:
    """The first sentence of each paragraph of the clauses whose titles name the subject."""
    outline, language = tools.open_documents.get(tools.library, document).outline, document.card.language
    wanted = set(content_terms(query.focus, language))
    # A party's name is in the titles of clauses on any subject.
    wanted = wanted - set(content_terms(" ".join(term for term, _ in document.card.parties), language)) or wanted
    shares = {
        line: len(wanted.intersection(content_terms(line.title, language))) for line in outline.lines if line.title
    }
    clauses = [line for line, shared in shares.items() if shared and shared >= _TITLES_SHARE * len(wanted)]
    lines = [line for clause in clauses if len(under := outline.under(clause)) <= _MOST_TRIED for line in under]
    opening = [
        item
        for line in lines
        if not line.is_heading and not line.continued
        for item in sentences_in(document, line)[:1]
    ]
    whole = [item for item in opening if is_sentence(item) or item.text.endswith(":") or len(item.text) > 200]
    return screened(whole[:_MOST_TRIED], tools.runtimes)[0]
