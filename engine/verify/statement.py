"""Checks someone else's statement against the documents, with the check that answers get."""

from dataclasses import replace

from engine.answer.ask import with_citations
from engine.answer.draft import sentences_of
from engine.answer.write import Claim, checked
from engine.bench import Bench
from engine.evidence.gather import gather
from engine.evidence.outcome import HOPELESS
from engine.records import Answer, Seconds
from engine.search.records import Request, Turn
from engine.search.search import begin, gaps, retrieve
from engine.search.trace import Trace
from engine.search.understand import understand
from models.trouble import Trouble

_SOURCES = 4


def verify(bench: Bench, request: Request) -> Answer:
    trace = begin(bench, request)
    stated = sentences_of(request.question)
    if not stated:  # With no sentence to fail, it would pass as matching the source.
        raise Trouble("The statement has no words to check. Type or paste a sentence.")
    claims: list[Claim] = []
    for sentence in stated:
        before = (Turn(claims[-1].text, ""),) if claims else request.history
        claims.append(_claim(bench, Request(sentence, request.scope, before), trace))
    sentences, citations = with_citations(claims)
    return Answer(
        request.question,
        "answered",
        text=request.question,
        sentences=sentences,
        citations=citations.all(),
        notes=() if all(claim.supported for claim in claims) else gaps(bench, request),
        kind="verification",
        documents=tuple({citation.document_id: 1 for citation in citations.all()}),
        seconds=Seconds(total=trace.elapsed()),
        explanation=trace.explanation(),
    )


def _claim(bench: Bench, request: Request, trace: Trace) -> Claim:
    # A wrong year is for the check to point out, so it must not hide the passage that has the right one.
    query = replace(understand(request, trace.documents, bench.directory)[0], years=())
    gathered = gather(bench, query, retrieve(bench, query, trace), trace, read=False)
    unrelated = gathered.relevance is not None and gathered.relevance < min(HOPELESS.values()) - 3
    if unrelated or not (gathered.evidence or gathered.set_aside):
        return Claim(request.question, False, (), "Nothing in the documents is about this.")
    if not gathered.evidence:
        return Claim(request.question, False, gathered.set_aside[:1], f"The source is not about {gathered.missing}.")
    claim = checked(bench, request.question, gathered.evidence[:_SOURCES], query, asked=False)
    trace.stage("Check")
    return claim
