"""A second round: what the first passage names is looked up, for the part of the question that it leaves open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.calibration.decisions import Decision
from engine.evidence.gather import Gathered
from engine.evidence.outcome import clipped, signals
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, evidence_in
from engine.library.records import Hit
from engine.search.rank import Ranked
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.text.names import names_in
from engine.text.terms import content_terms

TWO_STEPS = Decision("two steps", ("reranker", "extractor"))
_STARTS, _NAMES, _PAIRS_READ = 2, 10, 5
_SAME_TEMPLATE = 0.6  # The share of the shorter passage's words that the other has too.
_COMMON_NAME = 8  # A name in more passages than this joins nothing in particular, unless a passage is headed by it.


@dataclass(frozen=True)
class Link:
    name: str  # What both passages speak of.
    first: Hit
    second: Hit
    gain: float  # The share of the question that only the second holds.
    headed: bool  # Whether the name is the title or heading of either.


@dataclass(frozen=True)
class Chain:
    evidence: tuple[Evidence, ...]  # The sentence with the answer first, and at least one from the other step.
    chance: float  # That the question needs both steps.


def links(tools: Tools, gathered: Gathered, ranked: Sequence[Ranked], trace: Trace) -> list[Link]:
    """The likeliest pairs of passages. It takes no model, and no search if one passage has all the question's terms."""
    query = gathered.query
    asked = set(content_terms(query.text, "en"))
    if query.language != "en" or query.story or gathered.located or gathered.multilingual or not ranked:
        return []
    hits = [item.hit for item in ranked]
    if any(asked <= _terms(hit, trace) for hit in hits[:_STARTS]):
        return []
    found: dict[frozenset[tuple[str, int]], Link] = {}
    for first in (hit for hit in hits[:_STARTS] if not hit.passage.table):
        still_open = asked - _terms(first, trace)
        for name in _names(first, asked, trace):
            wanted = content_terms(name, "en")
            holders = tools.library.index.keyword([*wanted, *still_open], 2 * _COMMON_NAME, query.scope)
            holders = [hit for hit in (*hits, *holders) if hit.document_id in trace.documents and _apart(first, hit)]
            holders = list({_key(hit): hit for hit in holders if name in _text(hit, trace)}.values())
            for second in holders:
                headed = any(name in _title(hit, trace) for hit in (first, second))
                gain = len(still_open & _terms(second, trace)) / len(asked)
                link, pair = Link(name, first, second, gain, headed), frozenset({_key(first), _key(second)})
                usable = (headed or len(holders) < _COMMON_NAME) and (gain or name in _title(second, trace))
                usable = usable and not _same_template(first, second, trace)
                if usable and not second.passage.table and (pair not in found or headed > found[pair].headed):
                    found[pair] = link
    return sorted(found.values(), key=lambda link: -_promise(link, asked, trace))[:_PAIRS_READ]


def chain(tools: Tools, gathered: Gathered, candidates: Sequence[Link], trace: Trace) -> Chain | None:
    query = gathered.query
    asked = set(content_terms(query.text, "en"))
    sentences = {_key(hit): _sentences(tools, hit, trace) for link in candidates for hit in (link.first, link.second)}
    candidates = [link for link in candidates if sentences[_key(link.first)] and sentences[_key(link.second)]]
    if not candidates:
        return None
    steps = [
        [_telling(sentences[_key(hit)], asked, link.name) for hit in (link.first, link.second)] for link in candidates
    ]
    logits = tools.runtimes.rerank(query.text, [_joined([*first, *second]) for first, second in steps])
    at = max(range(len(steps)), key=lambda at: logits[at] + 8 * _promise(candidates[at], asked, trace))
    link, told = candidates[at], [item for step in steps[at] for item in step]
    answer = _read(tools, query.text, [*sentences[_key(link.first)], *sentences[_key(link.second)]])
    alone = signals(gathered)
    found = {
        "gain": link.gain,
        "headed": float(link.headed),
        "left open": len(asked - _terms(link.first, trace) - _terms(link.second, trace)) / len(asked),
        "relevance of both": logits[at],
        "margin of both": clipped(answer.margin or 0.0),
        "relevance": alone["sentence's relevance"],
        "coverage": alone["coverage"],
        "margin": alone["margin"],
    }
    trace.scored(f"Look up “{link.name}”", [(link.second.document_id, link.second.passage.page, logits[at])])
    evidence = (answer, *(item for item in told if item.place != answer.place))
    return Chain(evidence, TWO_STEPS.chance(tools.runtimes.store, found))


def _names(hit: Hit, asked: set[str], trace: Trace) -> Iterator[str]:
    """The passage's own subject, and the names on the lines that have most of the question."""
    lines = sorted(hit.passage.text.split(". "), key=lambda line: -len(asked.intersection(content_terms(line, "en"))))
    own = names_in(f"- a {_title(hit, trace)}", "en")[:1]
    named = [name for line in lines for name in names_in(line, "en", opening=True)]
    yield from list(dict.fromkeys([*own, *named]))[:_NAMES]


def _promise(link: Link, asked: set[str], trace: Trace) -> float:
    held = asked & (_terms(link.first, trace) | _terms(link.second, trace))
    return len(held) / len(asked) + 0.25 * link.headed


def _telling(sentences: Sequence[Evidence], asked: set[str], name: str) -> list[Evidence]:
    """The sentence with most of the question, and another if it takes that to have the name or more of it."""
    held = [asked.intersection(content_terms(item.text, "en")) for item in sentences]
    best = max(range(len(sentences)), key=lambda at: len(held[at]) + 1.5 * (name in sentences[at].text))
    unnamed = name not in sentences[best].full_text
    gains = [
        len(terms - held[best]) + 2 * (unnamed and name in item.text)
        for terms, item in zip(held, sentences, strict=True)
    ]
    more = max(range(len(sentences)), key=gains.__getitem__)
    return [sentences[at] for at in sorted({best, more} if gains[more] else {best})]


def _read(tools: Tools, question: str, sentences: Sequence[Evidence]) -> Evidence:
    """The sentence in which the extractive reader finds its answer, having read both passages."""
    text = _joined(sentences)
    (span,) = tools.runtimes.extract(question, [text])
    end = -1
    for item in sentences:
        end += len(item.text) + 1
        if span.start < end:
            break
    return replace(item, span=text[span.start : span.end].strip(), margin=span.margin)


def _sentences(tools: Tools, hit: Hit, trace: Trace) -> list[Evidence]:
    document = trace.documents[hit.document_id]
    found = evidence_in(document, tools.library.page(document.id, hit.passage.page), hit.passage)
    return [item for item in screened(found, tools.runtimes)[0] if not item.is_heading]


def _joined(sentences: Sequence[Evidence]) -> str:
    return " ".join(item.text for item in sentences)


def _apart(first: Hit, second: Hit) -> bool:
    return first.document_id != second.document_id or abs(first.ordinal - second.ordinal) > 1


def _same_template(first: Hit, second: Hit, trace: Trace) -> bool:
    """Records of one form share their headings and labels, and say nothing of each other."""
    titles = [_title(hit, trace) for hit in (first, second)]
    ours, theirs = ({term for term in _terms(hit, trace) if term.isalpha()} for hit in (first, second))
    alike = len(ours & theirs) >= _SAME_TEMPLATE * min(len(ours), len(theirs))
    return alike or (titles[0] == titles[1] != "" and first.document_id != second.document_id)


def _key(hit: Hit) -> tuple[str, int]:
    return hit.document_id, hit.ordinal


def _title(hit: Hit, trace: Trace) -> str:
    return hit.passage.heading or trace.documents[hit.document_id].card.title


def _text(hit: Hit, trace: Trace) -> str:
    return f"{_title(hit, trace)}\n{hit.passage.text}"


def _terms(hit: Hit, trace: Trace) -> set[str]:
    return set(content_terms(_text(hit, trace), "en"))
