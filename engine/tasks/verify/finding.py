"""What the documents say to one statement. It is weighed as the yes to a question is."""

from dataclasses import dataclass, replace

from engine.check.words import read
from engine.check.written import entailer_role, uncheckable
from engine.evidence.claims import source
from engine.evidence.gather import Gathered, gather
from engine.evidence.terms import terms_in
from engine.evidence.units import Evidence
from engine.matter.amendments import Amendments
from engine.reader.likeness import most_alike
from engine.reader.read import Stance
from engine.reader.weighing import weighed
from engine.records import Verdict
from engine.search.records import Request
from engine.search.search import MAX_QUESTION_CHARACTERS, retrieve
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.search.understand import Query, understand
from engine.tasks.task import Task

_UNRELATED = -8.0  # The reranker's logit.
_OTHER_LANGUAGE = (
    "Sentences that are not in English were compared by their words, figures and negations, but not by their meaning. "
    "To check that too, get the model that checks other languages, under Models."
)
_NO_ENTAILER = "No checking model is installed, so only words, figures and negations were compared."
_TWO_LANGUAGES = "A sentence is in another language than its source, so it could not be confirmed. Translate it first."
_VERDICTS: dict[Stance, Verdict] = {"yes": "supported", "no": "contradicted"}


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    problem: str = ""
    evidence: tuple[Evidence, ...] = ()
    notes: tuple[str, ...] = ()


def find(task: Task, request: Request, trace: Trace) -> Finding:
    """Raises `Stopped`."""
    tools, statement = task.tools, request.question
    queries = understand(
        replace(request, question=statement[:MAX_QUESTION_CHARACTERS]), trace.documents, tools.directory
    )
    trace.queries = [*trace.queries, *queries]
    found = [_gathered(tools, query, trace) for query in queries]
    found = [one for one in found if one.relevance is None or one.relevance >= _UNRELATED]
    if not (near := [one for one in found if one.evidence]):
        if other := next((one for one in found if one.set_aside), None):
            return Finding("not_stated", f"The source is not about {other.missing}.", other.set_aside[:1])
        return Finding("not_stated", "Nothing in the documents is about this.")
    language, amendments = queries[0].language, Amendments(tools)
    if problem := uncheckable(statement, [source(near[0].evidence[0])], read("", language)):
        return Finding("not_stated", problem, near[0].evidence[:1])
    reader = task.reader if task.trust.judges else None
    wording = reader.as_written(statement) if reader else statement
    alike = [line for one in near for line in most_alike(tools, one, wording, trace)]
    said = weighed(tools, reader, statement, amendments.in_force(alike, request.scope) or alike, language)
    finding = Finding("not_stated" if said.close else _VERDICTS.get(said.stance, "not_stated"), said.why, said.lines)
    trace.stage("Check")
    if finding.verdict != "not_stated" and (doubt := amendments.doubt(finding.evidence, request.scope)):
        finding = replace(finding, verdict="not_stated", problem=doubt)
    if finding.verdict != "supported" and alike[0].document.card.language != language:
        return replace(finding, verdict="not_stated", notes=(_TWO_LANGUAGES,))
    unread = _NO_ENTAILER if language == "en" else _OTHER_LANGUAGE
    return replace(finding, notes=() if tools.runtimes.has(entailer_role(language)) else (unread,))


def _gathered(tools: Tools, query: Query, trace: Trace) -> Gathered:
    query = replace(query, years=())  # A wrong year is for the check to point out, so it must not hide the right one.
    if query.preferred:
        terms = terms_in(tools, query.text, trace.documents[next(iter(query.preferred))])
        query = replace(query, names=tuple(name for name in query.names if not any(name in term for term in terms)))
    ranked = retrieve(tools, query, trace)
    gathered = gather(tools, query, ranked, trace, read=False)
    if gathered.evidence:
        return gathered
    # Nor must a wrong name, once the document has been singled out.
    own = [item for item in ranked if item.hit.document_id in query.preferred]
    return gather(tools, replace(query, names=()), own, trace, read=False) if own else gathered
