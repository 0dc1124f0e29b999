"""What the documents say to one statement. It is read and checked as the question "Is this true?" would be."""

from dataclasses import dataclass, replace

from engine.check.words import read
from engine.check.written import SURE, entailer_role, uncheckable
from engine.evidence.claims import source
from engine.evidence.gather import Gathered, gather
from engine.evidence.terms import terms_in
from engine.evidence.units import Evidence
from engine.matter.amendments import Amendments
from engine.reader.choosing import rounds
from engine.reader.likeness import most_alike
from engine.reader.parts import Part
from engine.reader.prompts.answers import IS_IT_TRUE
from engine.reader.read import silently
from engine.reader.reply import reading_of
from engine.reader.verdict import agreed
from engine.reader.weighing import Balance, weighed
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
_DIVIDED = "The two checks disagree about this sentence, so read the cited lines yourself."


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
    alike = [line for one in near for line in most_alike(tools, one, statement, trace)]
    part = Part(near[0], (), "unsure", f"{IS_IT_TRUE} {statement}", alike, statement)
    finding = _judged(task, part, weighed(tools, statement, alike, language), trace)
    trace.stage("Check")
    if finding.verdict != "not_stated" and (doubt := amendments.doubt(finding.evidence, request.scope)):
        finding = replace(finding, verdict="not_stated", problem=doubt)
    if finding.verdict != "supported" and alike[0].document.card.language != language:
        return replace(finding, verdict="not_stated", notes=(_TWO_LANGUAGES,))
    unread = _NO_ENTAILER if language == "en" else _OTHER_LANGUAGE
    return replace(finding, notes=() if tools.runtimes.has(entailer_role(language)) else (unread,))


def _judged(task: Task, part: Part, balance: Balance, trace: Trace) -> Finding:
    """The chat model reads only where its word can change the verdict."""
    pro, contra, reading = balance.pro, balance.contra, None
    if max(pro.support, contra.denial) >= 1 - SURE and not (pro.exact or balance.slip) and task.trust.judges:
        assert task.reader
        extracts = next(rounds(task.tools, part, trace, task.tools.settings.extract_tokens))
        reading = silently(reading_of(task.tools, part, extracts, task.reader, closed=True))
    match agreed(balance, reading):
        case "yes":
            return Finding("supported", "", pro.lines)
        case "no":
            problem = contra.found.fault if contra.found.refutes else "The source says otherwise."
            return Finding("contradicted", problem, contra.lines)
    if max(pro.support, contra.denial) >= SURE:
        return Finding("not_stated", _DIVIDED, (pro if pro.support >= contra.denial else contra).lines)
    return Finding("not_stated", balance.nearest.gap, balance.nearest.lines[:1])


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
