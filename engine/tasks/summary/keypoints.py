"""The sentences that a summary rests on: what the document is, then its main terms or the best of each stretch."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, pairwise

from engine.evidence.screening import screened
from engine.evidence.units import Evidence, evidence_in, sentences_in
from engine.library.records import Document
from engine.parsing.outline import Line
from engine.parsing.pages import Passage
from engine.search.tools import Tools
from engine.tasks.summary import traits
from engine.tasks.summary.expected import expected
from engine.tasks.summary.terms import main_terms
from engine.text.terms import content_terms, terms

_MOST_TERMS = 12
_PASSAGES_OPENED = 10  # In each stretch. The rest are judged by their indexed terms alone, so length costs little.
_OPENING_PASSAGES = 40  # Enough to get past a cover and a table of contents.
_TERMS_COUNTED = 8  # A sentence's weightiest terms. Counting all would always choose the longest sentence.
_SNAP = 0.3  # How far a stretch's edge may move to meet a heading, as a share of a stretch.
_TABLE_SHARE = 0.15  # How much a table's length counts beside that of prose.
_STOCK_PASSAGES = 4  # Three words in a row that stand in more passages than this are a stock phrase.
_WORTHY, _ENOUGH = 0.65, 3  # Below this factor a sentence is a row or small print; so many others make a summary.


class _Topics:
    """A term weighs most when it recurs without being everywhere. One that is told once weighs nearly as much."""

    def __init__(self, passages: Sequence[Passage], document: Document) -> None:
        self.language = document.card.language
        runs = [passage.terms.split() for passage in passages]
        self.bags = [{term for term in run if term.isalpha()} for run in runs]
        self._phrases = [_phrases(run) for run in runs]
        self._stock = Counter(phrase for phrases in self._phrases for phrase in phrases)
        spread = Counter(term for bag in self.bags for term in bag)
        self._weights = {
            term: (1 + math.log(count)) * math.log((len(runs) + 1) / count) for term, count in spread.items()
        }

    def of_passage(self, at: int) -> float:
        return _weight(self.bags[at], self._weights) * self._freshness(self._phrases[at])

    def of_sentence(self, text: str, said: set[str]) -> float:
        own = set(content_terms(text, self.language)) - said
        return _weight(own, self._weights) * self._freshness(_phrases(terms(text, self.language)))

    def _freshness(self, phrases: set[int]) -> float:
        """Low for wording that the document repeats over and over, which is routine or small print."""
        stock = sum(self._stock[phrase] > _STOCK_PASSAGES for phrase in phrases) / max(1, len(phrases))
        return 1 - 0.9 * stock**2


def key_sentences(tools: Tools, document: Document, count: int) -> list[tuple[str, Evidence]]:
    """About `count` of them, or more for main terms, in reading order. A main term comes with its clause's title."""
    opened = tools.open_documents.get(tools.library, document)
    passages, page_of = opened.passages, cache(lambda number: tools.library.page(document.id, number))
    if not passages:
        return []

    def sentences(places: Iterable[int]) -> list[Evidence]:
        return [
            item
            for at in sorted(places)
            for item in screened(evidence_in(document, page_of(passages[at].page), passages[at]), tools.runtimes)[0]
        ]

    @cache
    def in_line(line: Line) -> list[Evidence]:
        return screened(sentences_in(document, line), tools.runtimes)[0]

    topics = _Topics(passages, document)
    first = _introduction(sentences(range(min(len(passages), _OPENING_PASSAGES))), document)
    keys = main_terms(opened.outline, in_line, partial(expected, tools), _MOST_TERMS) or [
        ("", item) for item in _from_stretches(passages, sentences, topics, max(2, count - len(first)), first)
    ]
    by_place = {(item.page.number, item.start): (title, item) for title, item in (*(("", e) for e in first), *keys)}
    return [by_place[place] for place in sorted(by_place)]


def _introduction(opening: list[Evidence], document: Document) -> list[Evidence]:
    """The sentence that says what this is: it brings the parties together, or begins with the document's subject."""
    whole = [item for item in opening if traits.is_sentence(item)]
    parties = {name for _, name in document.card.parties}
    if joining := [item for item in whole if sum(name in item.text for name in parties) > 1]:
        return joining[:1]
    plain = [item for item in whole if not traits.refers_elsewhere(item)]
    return ([item for item in plain if traits.begins_with_subject(item)] or plain)[:1]


def _from_stretches(
    passages: Sequence[Passage],
    sentences: Callable[[Iterable[int]], list[Evidence]],
    topics: _Topics,
    wanted: int,
    taken: Sequence[Evidence],
) -> list[Evidence]:
    """From each stretch, the sentence that says most that is new about the document's topics."""
    chosen: list[Evidence] = []
    parts = _stretches(passages, wanted)
    for number, part in enumerate(parts, 1):
        best = sorted(part, key=lambda at: -topics.of_passage(at) * (traits.ROW if passages[at].table else 1))
        opened = sentences({*best[:_PASSAGES_OPENED], part[0]})
        candidates = [replace(item, score=traits.sentence_factor(item)) for item in opened]
        while len(chosen) < wanted * number // len(parts):
            said = {term for item in (*taken, *chosen) for term in content_terms(item.text, topics.language)}
            weights = [item.score * topics.of_sentence(item.text, said) for item in candidates]
            if not any(weights):
                break
            chosen.append(candidates[weights.index(max(weights))])
    worthy = [item for item in chosen if item.score >= _WORTHY]
    return worthy if len(worthy) >= _ENOUGH else chosen


def _stretches(passages: Sequence[Passage], count: int) -> list[range]:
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


def _phrases(run: Sequence[str]) -> set[int]:
    return set(map(hash, zip(run, run[1:], run[2:], strict=False)))


def _weight(own: set[str], weights: Mapping[str, float]) -> float:
    return sum(sorted((weights.get(term, 0.0) for term in own), reverse=True)[:_TERMS_COUNTED])
