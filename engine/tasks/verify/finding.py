"""What the documents say to one statement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.evidence.decisions import caution
from engine.check.judgement import DECISIONS, judge
from engine.check.verdict import Source, Verdict, check_sentence, entailer_role
from engine.evidence.claims import source
from engine.evidence.gather import Gathered, gather
from engine.evidence.screening import screened
from engine.evidence.units import Evidence
from engine.search.records import Request
from engine.search.search import MAX_QUESTION_CHARACTERS, retrieve
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.search.understand import Query, understand
from engine.tasks.verify.premises import Premise, premise
from engine.tasks.verify.terms import by_last_word, definition, terms_in

_PREMISES = 3  # For each subject.
_SENTENCES = 5  # More than an answer's prompt has room for, since a statement shares fewer words with its source.
_LIKENESS = 10.0  # Puts the embedder's cosine on the scale of the reranker's logit.
_UNRELATED = -8.0  # The reranker's logit.
_OTHER_LANGUAGE = (
    "Sentences that are not in English were compared by their words, figures and negations, but not by their meaning. "
    "To check that too, get the model that checks other languages, under Models."
)
_NO_ENTAILER = "No checking model is installed, so only words, figures and negations were compared."
_TWO_LANGUAGES = "A sentence is in another language than its source, so it could not be confirmed. Translate it first."


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    evidence: tuple[Evidence, ...] = ()
    notes: tuple[str, ...] = ()


def find(tools: Tools, request: Request, trace: Trace) -> Finding:
    statement = request.question
    queries = understand(
        replace(request, question=statement[:MAX_QUESTION_CHARACTERS]), trace.documents, tools.directory
    )
    trace.queries = [*trace.queries, *queries]
    found = [_gathered(tools, query, trace) for query in queries]
    found = [gathered for gathered in found if gathered.relevance is None or gathered.relevance >= _UNRELATED]
    premises = list({one.text: one for gathered in found for one in _premises(tools, gathered, statement)}.values())
    if not premises:
        if other := next((gathered for gathered in found if gathered.set_aside), None):
            return Finding(Verdict(False, (), f"The source is not about {other.missing}."), other.set_aside[:1])
        return Finding(Verdict(False, (), "Nothing in the documents is about this."))
    language, document = queries[0].language, premises[0].matched.document
    sources = [_source(one) for one in premises]
    if language == "en" and all(map(tools.runtimes.has, ("entailer", "reranker"))):
        relevance = max(one.matched.relevance or _UNRELATED for one in premises)
        verdict = judge(statement, sources, tools.runtimes, terms_in(tools, statement, document), relevance)
        notes = caution(tools.runtimes.store, *DECISIONS)
    else:
        verdict = check_sentence(statement, sources, tools.runtimes, "", language)
        unread = _NO_ENTAILER if language == "en" else _OTHER_LANGUAGE
        notes = () if tools.runtimes.has(entailer_role(language)) else (unread,)
    if document.card.language != language and not verdict.supported:
        verdict, notes = replace(verdict, contradicted=False), (_TWO_LANGUAGES,)
    trace.stage("Check")
    return Finding(verdict, tuple(quote for at in verdict.sources for quote in premises[at].cited), notes)


def _gathered(tools: Tools, query: Query, trace: Trace) -> Gathered:
    query = replace(query, years=())  # A wrong year is for the check to point out, so it must not hide the right one.
    if query.preferred:
        terms = terms_in(tools, query.text, trace.documents[next(iter(query.preferred))])
        names = tuple(name for name in query.names if not any(name in term for term in terms))
        query = replace(
            query, text=by_last_word(query.text, terms), focus=by_last_word(query.focus, terms), names=names
        )
    sentences = max(_SENTENCES, tools.settings.evidence_sentences)
    tools = replace(tools, settings=replace(tools.settings, evidence_sentences=sentences))
    ranked = retrieve(tools, query, trace)
    gathered = gather(tools, query, ranked, trace, read=False)
    if gathered.evidence:
        return gathered
    # Nor must a wrong name, once the document has been singled out.
    own = [item for item in ranked if item.hit.document_id in query.preferred]
    return gather(tools, replace(query, names=()), own, trace, read=False) if own else gathered


def _premises(tools: Tools, gathered: Gathered, statement: str) -> list[Premise]:
    """The best few, and the definition of the thing that the statement is about."""
    chosen: list[Premise] = []
    for evidence in _by_likeness(tools, gathered.query, gathered.evidence):
        if len(chosen) < _PREMISES and not any(evidence.words in one.text for one in chosen):
            new = premise(tools, evidence)
            chosen = [*(one for one in chosen if one.text not in new.text), new]
    if not chosen:
        return []
    document = chosen[0].matched.document
    subject = next((term for term in terms_in(tools, statement, document) if statement.startswith(term)), "")
    defining = definition(tools, subject, document) if subject else None
    if defining and not _acts(subject, defining) and not any(defining.words in one.text for one in chosen):
        chosen += [premise(tools, evidence) for evidence in screened([defining], tools.runtimes)[0]]
    return chosen


def _acts(term: str, defining: Evidence) -> bool:
    """A party's definition gives only its name."""
    return term in dict(defining.document.card.parties) or term.endswith("Party")


def _by_likeness(tools: Tools, query: Query, evidence: Sequence[Evidence]) -> list[Evidence]:
    """The reranker learnt from questions. For a statement, likeness of meaning counts as well."""
    if not evidence or query.language != "en" or not tools.runtimes.has("embedder"):
        return list(evidence)
    asked, *vectors = tools.runtimes.embed_sentences([query.focus, *(item.text for item in evidence)])
    scores = {item.place: item.score + _LIKENESS * (one @ asked) for item, one in zip(evidence, vectors, strict=True)}
    return sorted(evidence, key=lambda item: -scores[item.place])


def _source(one: Premise) -> Source:
    # Prose with a colon and no full stop would be taken for a table's row.
    unstopped = len(one.quotes) > 1 and not one.matched.row and not one.text.endswith((".", "!", "?", "。"))
    return replace(source(one.matched), text=one.text + "." * unstopped)
