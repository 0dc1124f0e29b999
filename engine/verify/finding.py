"""What the documents say to one statement."""

from dataclasses import dataclass, replace

from engine.bench import Bench
from engine.check.verdict import Verdict, check_sentence
from engine.evidence.claims import source
from engine.evidence.gather import gather
from engine.evidence.units import Evidence
from engine.search.records import Request
from engine.search.search import MAX_QUESTION_CHARACTERS, retrieve
from engine.search.trace import Trace
from engine.search.understand import understand

_SOURCES = 4
_UNRELATED = -8.0


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    evidence: tuple[Evidence, ...] = ()
    notes: tuple[str, ...] = ()


def find(bench: Bench, request: Request, trace: Trace) -> Finding:
    searched = replace(request, question=request.question[:MAX_QUESTION_CHARACTERS])
    # A wrong year is for the check to point out, so it must not hide the passage that has the right one.
    queries = [replace(query, years=()) for query in understand(searched, trace.documents, bench.directory)]
    trace.queries = [*trace.queries, *queries]
    found = [gather(bench, query, retrieve(bench, query, trace), trace, read=False) for query in queries]
    found = [gathered for gathered in found if gathered.relevance is None or gathered.relevance >= _UNRELATED]
    evidence = [item for gathered in found for item in gathered.evidence[:_SOURCES]]
    if not evidence:
        for gathered in found:
            if gathered.set_aside:
                return Finding(
                    Verdict(False, (), f"The source is not about {gathered.missing}."), gathered.set_aside[:1]
                )
        return Finding(Verdict(False, (), "Nothing in the documents is about this."))
    verdict = check_sentence(request.question, list(map(source, evidence)), bench.runtimes, "", queries[0].language)
    trace.stage("Check")
    return Finding(verdict, tuple(evidence[at] for at in verdict.sources))
