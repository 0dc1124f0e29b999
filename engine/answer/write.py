"""The answer to one thing asked: a head that is written and checked, or quoted, and the body under it."""

import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from engine.answer.blanks import blank_in, is_estimate
from engine.answer.body import Body, body_of, distinct, whole_place
from engine.answer.needed import is_one_fact
from engine.answer.rivals import settled
from engine.answer.yes_no import YES, verdict
from engine.calibration.decisions import Decision, caution
from engine.check.arithmetic import calculate
from engine.check.hedges import drops_hedge
from engine.check.words import read
from engine.evidence.claims import Claim, checked, source
from engine.evidence.draft import draft, sentences_of
from engine.evidence.gather import Gathered
from engine.evidence.outcome import ANSWERABLE, signals
from engine.evidence.prompt import assemble, messages
from engine.evidence.subject import unmentioned
from engine.evidence.units import Evidence
from engine.records import Words
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.search.understand import Query
from engine.search.wording import yes_or_no
from engine.text.terms import content_terms

RIGHT = Decision("right", ("reranker", "extractor"))
# A quote always matches its source, so only this chance stands between a wrong one and the tick.
_RIGHT_WHEN_QUOTED, _RIGHT_WHEN_WRITTEN, _RIGHT_FOR_A_CASE = 0.8, 0.6, 0.9
_MOST = 0.6
READER_OVERRULES = 2.0  # The reader's margin above which an answer without its words has missed the point.
_UNCONFIRMED = "It could not be confirmed that this is the whole answer, so the document's own words are shown."
STOPPED = "You stopped the answer before it was checked."


@dataclass(frozen=True)
class Reply:
    claims: tuple[Claim, ...]
    failure: str = ""  # Why the claims are only quotes, and get no tick.
    notes: tuple[str, ...] = ()


def reply(
    tools: Tools, gathered: Gathered, trace: Trace, write: bool, stop: threading.Event | None
) -> Generator[Words, None, Reply]:
    query, near = gathered.query, gathered.evidence[: 2 * tools.settings.evidence_sentences]
    if write and not query.story and (calculation := calculate(query.asked, [source(item) for item in near])):
        trace.stage("Calculate")
        used = tuple(near[at] for at in calculation.sources)
        yield Words(calculation.text)
        return Reply((Claim(calculation.text, not any(map(is_estimate, used)), used),))
    rivalry = settled(tools, gathered)
    gathered, best = rivalry.gathered, rivalry.gathered.evidence[0]
    if write and is_one_fact(query, best):
        tools.runtimes.read_ahead(messages(query, assemble(tools, gathered.evidence)), stop)
    everything = bool(gathered.located) and not _asks_more_than_the_place(gathered)
    body = whole_place(tools, gathered) if everything else body_of(tools, gathered)
    trace.stage("Read around the best sentence")
    quotes = Reply(tuple(distinct([*body.claims, *rivalry.claims])), notes=rivalry.notes)
    right = 1.0 if everything else _chance_right(tools, gathered, body)
    if not write:
        return quotes
    quotes = replace(quotes, notes=(*quotes.notes, *caution(tools.runtimes.store, ANSWERABLE)))
    if stop and stop.is_set():
        return replace(quotes, failure=STOPPED)
    doubt = _doubt(tools, gathered, body)
    sure = right >= (_RIGHT_FOR_A_CASE if query.story else _RIGHT_WHEN_QUOTED)
    if yes_or_no(query.asked) and not everything:
        if not (opening := verdict(tools, query, body, trace, stop)):
            return replace(quotes, failure=STOPPED)
        yield Words(opening.text)
        if opening.supported and (doubt or right < _RIGHT_WHEN_WRITTEN):
            opening = replace(opening, supported=False, problem=doubt or "The quotes below may not settle this.")
        return Reply((opening, *quotes.claims), "", (*quotes.notes, *caution(tools.runtimes.store, YES)))
    if doubt or not body.one_fact or right < _RIGHT_WHEN_WRITTEN:
        return replace(quotes, failure=doubt or ("" if sure else _UNCONFIRMED))
    head = yield from written(tools, query, assemble(tools, gathered.evidence), trace, stop)
    if failure := STOPPED if stop and stop.is_set() else _failure(head, best, query.text):
        return replace(quotes, failure=f"{failure} The document's own words are shown instead.")
    if _leaves_out(head[0], best):
        return replace(quotes, failure="" if sure else _UNCONFIRMED)
    cited = {item.place for claim in head for item in claim.evidence}
    # Sentences that follow the best one may lean on words of it that the head left out.
    leaned_on = any(claim.role == "answer" for claim in body.rest) and not _says_most(head[0], best)
    kept = body.head if leaned_on or best.place not in cited else ()
    rest = [*kept, *(claim for claim in body.rest if claim.evidence[0].place not in cited or claim.role != "answer")]
    rest = [replace(claim, role="item") if claim.role == "answer" else claim for claim in rest]
    return replace(quotes, claims=tuple(distinct([*head, *rest, *rivalry.claims])))


def written(
    tools: Tools, query: Query, evidence: Sequence[Evidence], trace: Trace, stop: threading.Event | None
) -> Generator[Words, None, list[Claim]]:
    if not tools.runtimes.chat_ready(stop):
        return []
    prompt = messages(query, evidence)
    trace.prompted_with(tools.runtimes.prompt_text(prompt), (item.document.id for item in evidence))
    text = ""
    for word in draft(tools, prompt, stop):
        text += word
        yield Words(word)
    trace.stage("Write")
    claims = [] if stop and stop.is_set() else [checked(tools, one, evidence, query) for one in sentences_of(text)]
    trace.stage("Check")
    return claims


def _asks_more_than_the_place(gathered: Gathered) -> bool:
    """ "What is the fee in clause 4?" has a word that the clause has too. "What does clause 4 say?" has none."""
    language = gathered.query.language
    asked = {term for term in content_terms(gathered.query.focus, language) if term.isalpha()}
    there = {term for item in gathered.located for term in content_terms(item.text, language)}
    return bool(asked & there - set(content_terms("clause section article paragraph page slide", language)))


def _chance_right(tools: Tools, gathered: Gathered, body: Body) -> float:
    if gathered.multilingual or gathered.relevance is None:
        return _RIGHT_WHEN_WRITTEN  # Nothing can judge a quote, but a written answer still has its check.
    told = signals(gathered)
    found = {name: told[name] for name in ("relevance", "coverage", "row's label", "margin", "unread")}
    found |= {"kept": min(body.kept, 1.5), "left out": body.left_out, "one fact": float(body.one_fact)}
    about = "" if yes_or_no(gathered.query.asked) else "\n".join(claim.text for claim in body.claims)
    return RIGHT.chance(tools.runtimes.store, found, about)


def _doubt(tools: Tools, gathered: Gathered, body: Body) -> str:
    """Why no answer from this evidence can be called whole and supported."""
    best = gathered.evidence[0]
    if body.cut:
        return "This goes on for longer than is shown. Open the citation to read the rest."
    if is_estimate(best):
        return "The chart does not print this value. It is an estimate, measured against the axis."
    if gathered.query.personal and (names := unmentioned(tools, gathered.query, best.document)):
        return f"The document does not mention “{names[0]}”. This is its general rule."
    return blank_in(gathered.query, best)


def _says_most(head: Claim, best: Evidence) -> bool:
    said, there = (set(content_terms(text, best.document.card.language)) for text in (head.text, best.words))
    return len(said & there) >= _MOST * len(there)


def _leaves_out(head: Claim, best: Evidence) -> bool:
    """Whether the head is true, but without a condition that its own sentence has."""
    language = best.document.card.language
    return any(not e.row and drops_hedge(read(head.text, language), read(e.text, language)) for e in head.evidence)


def mismatch(head: Claim) -> str:
    """The head is not shown, so its words would mean nothing to the reader. A wrong figure is worth knowing of."""
    return f"The written answer did not match the source. {head.problem * any(map(str.isdigit, head.problem))}".strip()


def _failure(claims: Sequence[Claim], best: Evidence, asked: str) -> str:
    core = next((claim for claim in claims if not claim.text.endswith(":")), None)
    if core is None or core.text.endswith(("?", "？")):
        return "The model wrote no answer."
    if not core.supported:
        return mismatch(core)
    language = best.document.card.language
    labels = [set(content_terms(item.label, language)) for item in core.evidence]
    if all(labels) and not set(content_terms(f"{core.text} {asked}", language)).intersection(set().union(*labels)):
        return "The written answer took its figure from a row about something else."
    expected = set(content_terms(best.span, language))
    said = set(content_terms(" ".join(claim.text for claim in claims), language))
    if best.margin is not None and best.margin >= READER_OVERRULES and len(expected & said) * 2 < len(expected):
        return "The written answer left out the words of the source that answer the question."
    return ""
