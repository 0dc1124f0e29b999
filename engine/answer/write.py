"""Writes and checks the answer to one thing asked."""

import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass

from engine.bench import Bench
from engine.check.arithmetic import calculate
from engine.check.conflict import disagree
from engine.evidence.claims import Claim, checked, source
from engine.evidence.draft import draft, sentences_of
from engine.evidence.gather import Gathered
from engine.evidence.prompt import assemble, messages, wants_more
from engine.evidence.units import Evidence
from engine.records import Words
from engine.search.trace import Trace
from engine.search.understand import Query
from engine.text.terms import content_terms

_RIVAL_WITHIN = 5.0  # Another document's sentence that scores this near the best is compared with it.
READER_OVERRULES = 2.0  # The reader's margin above which an answer without its words has missed the point.


@dataclass(frozen=True)
class Written:
    claims: tuple[Claim, ...] = ()
    failure: str = ""  # Why the core of the answer cannot be shown.
    note: str = ""


def write(
    bench: Bench, gathered: Gathered, trace: Trace, stop: threading.Event | None
) -> Generator[Words, None, Written]:
    query, best = gathered.query, gathered.evidence[0]
    near = gathered.evidence[: 2 * bench.settings.evidence_sentences]
    if calculation := calculate(query.asked, [source(item) for item in near]):
        trace.stage("Calculate")
        yield Words(calculation.text)
        return Written((Claim(calculation.text, True, tuple(near[at] for at in calculation.sources)),))
    rival = _rival(bench, query, gathered.evidence)
    evidence = assemble(bench, [item for item in gathered.evidence if not rival or item.document != rival.document])
    prompt = messages(query, evidence)
    trace.prompts.append(bench.runtimes.prompt_text(prompt))
    trace.prompted.update(item.document.id for item in evidence)
    text = ""
    for word in draft(bench, prompt, wants_more(query), stop):
        text += word
        yield Words(word)
    trace.stage("Write")
    if stop and stop.is_set():
        return Written(failure="You stopped the answer before it was checked.")
    claims = [checked(bench, sentence, evidence, query) for sentence in sentences_of(text)]
    trace.stage("Check")
    if failure := _failure(claims, best, query.text):
        return Written(failure=failure)
    if not rival:
        return Written(tuple(claims))
    other = Claim(f"{rival.document.file} says otherwise: “{rival.text}”", True, (rival,))
    return Written((*claims, other), note=f"{best.document.file} and {rival.document.file} disagree. Both are shown.")


def _failure(claims: list[Claim], best: Evidence, asked: str) -> str:
    core = next((claim for claim in claims if not claim.text.endswith(":")), None)
    if core is None or core.text.endswith(("?", "？")):
        return "The model wrote no answer."
    if not core.supported:
        return f"The written answer did not match the source. {core.problem}".strip()
    language = best.document.card.language
    labels = [set(content_terms(item.label, language)) for item in core.evidence]
    if all(labels) and not set(content_terms(f"{core.text} {asked}", language)).intersection(set().union(*labels)):
        return "The written answer took its figure from a row about something else."
    expected = set(content_terms(best.span, language))
    said = set(content_terms(" ".join(claim.text for claim in claims), language))
    if best.margin is not None and best.margin >= READER_OVERRULES and len(expected & said) * 2 < len(expected):
        return "The written answer left out the words of the source that answer the question."
    return ""


def _rival(bench: Bench, query: Query, evidence: Sequence[Evidence]) -> Evidence | None:
    """Another document's different answer, unless the question has chosen between the two."""
    best = evidence[0]
    other = next((item for item in evidence if item.document.id != best.document.id), None)
    if other is None or other.score < best.score - _RIVAL_WITHIN:
        return None
    if query.preferred.get(other.document.id, 0) < 0.8 * query.preferred.get(best.document.id, 0):
        return None
    return other if disagree(query.text, source(best), source(other), bench.runtimes, query.language) else None
