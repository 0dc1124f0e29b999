"""The sentences that a summary rests on: from each stretch of the document, the one that says most about its topics."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise

from engine.bench import Bench
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, evidence_in
from engine.library.records import Document
from engine.reading.pages import Page, Passage
from engine.summary import traits
from engine.text.terms import content_terms, terms

_PASSAGES_OPENED = 10  # In each stretch. The rest are judged by their indexed terms alone, so length costs little.
_OPENING_PASSAGES = 40  # Enough to get past a cover and a table of contents.
_TERMS_COUNTED = 8  # A sentence's weightiest terms. Counting all would always choose the longest sentence.
_SNAP = 0.3  # How far a stretch's edge may move to meet a heading, as a share of a stretch.
_TABLE_SHARE = 0.15  # How much a table's length counts beside that of prose.
_STOCK_PASSAGES = 4  # Three words in a row that stand in more passages than this are a stock phrase.
_WORTHY, _ENOUGH = 0.65, 3  # Below this factor a sentence is a row or small print; so many others make a summary.
_HEADLINES, _LATER = 2, 0.9  # Each further one in a summary counts for this much of the one before.
_SAYS_WHAT = re.compile(r"^.{0,100}?\b(?:is|are) (?:an?|the|one of)\b")
_ATTACHMENT = re.compile(
    r"(?i:exhibit|appendix|annex|attachment|anhang|anlage) (?:\d|[IVX]+\b|[A-Z](?![A-Za-z]))[\w.()-]{0,7}(?:$|[:.\s])"
)


class _Topics:
    """A term weighs most when it recurs without being everywhere. One that is told once weighs nearly as much."""

    def __init__(self, passages: Sequence[Passage], document: Document) -> None:
        self._language = document.card.language
        runs = [passage.terms.split() for passage in passages]
        self.bags = [{term for term in run if term.isalpha()} for run in runs]
        self._phrases = [_phrases(run) for run in runs]
        self._stock = Counter(phrase for phrases in self._phrases for phrase in phrases)
        self._holders = holders = Counter(term for bag in self.bags for term in bag)
        self._weights = {
            term: (1 + math.log(count)) * math.log((len(runs) + 1) / count) for term, count in holders.items()
        }

    def of_passage(self, at: int) -> float:
        return _weight(self.bags[at], self._weights) * self._freshness(self._phrases[at])

    def of_sentence(self, text: str, said: set[str]) -> float:
        own = set(content_terms(text, self._language)) - said
        return _weight(own, self._weights) * self._freshness(_phrases(terms(text, self._language)))

    def spread(self, text: str) -> float:
        """In how many passages its terms stand, on average, and less for each further term."""
        own = [term for term in content_terms(text, self._language) if term.isalpha()]
        return sum(self._holders[term] for term in own) / (len(own) + 1) if own else 0.0

    def _freshness(self, phrases: set[int]) -> float:
        """Low for wording that the document repeats over and over, which is routine or small print."""
        stock = sum(self._stock[phrase] > _STOCK_PASSAGES for phrase in phrases) / max(1, len(phrases))
        return 1 - 0.9 * stock**2


def key_sentences(bench: Bench, document: Document, count: int) -> list[Evidence]:
    """About `count` of them, in reading order. Needs no model and no vectors."""
    passages = bench.open_documents.get(bench.library, document).passages
    if not passages:
        return []
    topics, page_of = _Topics(passages, document), cache(lambda number: bench.library.page(document.id, number))

    def sentences(places: Iterable[int]) -> list[Evidence]:
        return [
            item
            for at in sorted(places)
            for item in screened(evidence_in(document, page_of(passages[at].page), passages[at]), bench.runtimes)[0]
        ]

    chosen = _introduction(sentences(range(min(len(passages), _OPENING_PASSAGES))), document)
    changes = [at for at, p in enumerate(passages) if not p.table and traits.what_changed(p.text)]
    chosen += _headlines(sentences(changes[:_OPENING_PASSAGES]), topics, chosen)
    said = {term for item in chosen for term in content_terms(item.text, document.card.language)}
    wanted, opening = max(2, count - len(chosen)), len(chosen)
    parts = _parts(passages, document, wanted, page_of)
    for number, part in enumerate(parts, 1):
        best = sorted(part, key=lambda at: -topics.of_passage(at) * traits.passage_factor(passages[at]))
        opened = sentences({*best[:_PASSAGES_OPENED], part[0]})
        candidates = [replace(item, score=traits.sentence_factor(item)) for item in opened]
        while len(chosen) - opening < wanted * number // len(parts):
            weights = [item.score * topics.of_sentence(item.text, said) for item in candidates]
            if not any(weights):
                break
            chosen.append(candidates[weights.index(max(weights))])
            said.update(content_terms(chosen[-1].text, document.card.language))
    # In a report, a stretch of nothing but tables or small print gives no point.
    worthy = [item for at, item in enumerate(chosen) if at < opening or item.score >= _WORTHY]
    return sorted(
        worthy if len(worthy) >= _ENOUGH else chosen,
        key=lambda item: (item.page.number, item.start),
    )


def _parts(passages: Sequence[Passage], document: Document, count: int, page_of: Callable[[int], Page]) -> list[range]:
    """A report's attachments are one stretch together, however long they are."""
    later = range(len(passages) // 3, len(passages))
    titled = (
        at for at in later if any(map(_ATTACHMENT.match, (*passages[at].heading.split(" › "), passages[at].text)))
    )
    opening_a_page = (at for at in titled if _ATTACHMENT.search(page_of(passages[at].page).text[:60]))
    if end := next(opening_a_page, None):
        return [*stretches(passages[:end], count - 1), range(end, len(passages))]
    return stretches(passages, count)


def stretches(passages: Sequence[Passage], count: int) -> list[range]:
    """Runs that cover every passage, and begin at a section where one is near."""
    starts = [0, *accumulate(len(passage.text) * (_TABLE_SHARE if passage.table else 1) for passage in passages)]
    reach = _SNAP * starts[-1] / count

    def distance(at: int, target: float) -> tuple[int, float]:
        away = abs(starts[at] - target)
        before, after = (passages[i].heading.split(" › ") for i in (at - 1, at))
        shared = sum(a == b for a, b in zip(before, after, strict=False))
        return (shared if before != after and away <= reach else len(passages), away)

    def edge(target: float) -> int:
        first, last = bisect_left(starts, target - reach) - 1, bisect_left(starts, target + reach) + 1
        return min(range(max(1, first), min(len(passages), last)), key=lambda at: distance(at, target), default=0)

    edges = {edge(starts[-1] * n / count) for n in range(1, count)}
    return [range(start, end) for start, end in pairwise(sorted({0, *edges, len(passages)}))]


def _introduction(opening: list[Evidence], document: Document) -> list[Evidence]:
    """The sentence that says what this is. In a report it begins with the subject, after the cover's small print."""
    plain = [item for item in opening if traits.is_sentence(item) and not traits.is_small_print(item.text)]
    about = [item for item in plain if traits.begins_with_subject(item)]
    return ([item for item in about if _SAYS_WHAT.search(item.text)] or about or plain)[:1]


def _headlines(sentences: list[Evidence], topics: _Topics, taken: list[Evidence]) -> list[Evidence]:
    """Measured changes in the things most talked about."""
    subjects: dict[str, Evidence] = {}
    for item in sentences:
        plain = traits.is_sentence(item) and not traits.is_small_print(item.text) and not item.context
        if plain and item not in taken and (subject := traits.what_changed(item.text)):
            subjects.setdefault(subject, item)
    order = {subject: at for at, subject in enumerate(subjects)}
    best = sorted(subjects, key=lambda subject: -topics.spread(subject) * _LATER ** order[subject])
    return [subjects[subject] for subject in best[:_HEADLINES]]


def _phrases(run: Sequence[str]) -> set[int]:
    return set(map(hash, zip(run, run[1:], run[2:], strict=False)))


def _weight(own: set[str], weights: Mapping[str, float]) -> float:
    return sum(sorted((weights.get(term, 0.0) for term in own), reverse=True)[:_TERMS_COUNTED])
