"""The sentences that a summary rests on: from each stretch of the document, those most particular to it."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise

from engine.answer.check.words import read
from engine.answer.evidence import Evidence, evidence_in
from engine.answer.screening import screened
from engine.bench import Bench
from engine.library.records import Document
from engine.reading.pages import Passage
from engine.text.language import width
from engine.text.terms import content_terms

_PASSAGES_OPENED = 4  # In each stretch. The rest are judged by their indexed terms alone, so length costs little.
_OPENING_PASSAGES = 16  # Enough to get past a cover and a table of contents.
_TERMS_COUNTED = 8  # A sentence's weightiest terms. Counting all would always choose the longest sentence.
_SNAP = 0.3  # How far a stretch's edge may move to meet a heading, as a share of a stretch.
_SENTENCE_WIDTHS = (30, 400)
# Factors on a sentence's weight, set by reading summaries of articles, contracts and reports.
_FACTOR = {"opening": 1.6, "digest": 1.4, "lead": 1.15, "figure": 1.2, "leaning": 0.75, "row": 0.5, "fragment": 0.35}
# Sections in which the author has already summed up.
_DIGEST = re.compile(r"(?i)\b(?:summary|abstract|overview|conclusions?|findings|highlights|fazit)(?:$| ›)|摘要|结论")


def key_sentences(bench: Bench, document: Document, count: int) -> list[Evidence]:
    """About `count` of them, in reading order. Needs no model and no vectors."""
    passages = bench.open_documents.get(bench.library, document).passages
    if not passages:
        return []
    bags = [{term for term in passage.terms.split() if term.isalpha()} for passage in passages]
    holders = Counter(term for bag in bags for term in bag)
    page_of = cache(bench.library.page)
    parts = stretches(passages, count)
    chosen: list[Evidence] = []
    said: set[str] = set()
    for number, part in enumerate(parts, 1):
        here = Counter(term for at in part for term in bags[at])
        weights = {term: (1 + math.log(n)) * math.log((len(bags) + 1) / holders[term]) for term, n in here.items()}
        best = sorted(part, key=lambda at: -_weight(bags[at], weights) * _passage_factor(passages[at]))
        first = part[: _OPENING_PASSAGES if number == 1 else 1]
        candidates = [
            replace(item, score=_factor(item))
            for passage in (passages[at] for at in sorted({*best[:_PASSAGES_OPENED], *first}))
            for item in screened(evidence_in(document, page_of(document.id, passage.page), passage))[0]
        ]
        if number == 1 and (opening := _introduction(candidates, document)):
            candidates[candidates.index(opening)] = replace(opening, score=opening.score * _FACTOR["opening"])
        terms = {item.text: set(content_terms(item.text, document.card.language)) for item in candidates}
        while len(chosen) < count * number // len(parts):
            fresh = [item for item in candidates if terms[item.text] - said]
            if not fresh:
                break
            chosen.append(max(fresh, key=lambda item: item.score * _weight(terms[item.text] - said, weights)))
            said |= terms[chosen[-1].text]
    return sorted(chosen, key=lambda item: (item.page.number, item.start))


def stretches(passages: Sequence[Passage], count: int) -> list[range]:
    """Runs of about equal length that cover every passage, and begin at a section where one is near."""
    starts = [0, *accumulate(len(passage.text) for passage in passages)]
    length = starts[-1] / count

    def distance(at: int, target: float) -> tuple[int, float]:
        away = abs(starts[at] - target)
        before, after = (passages[i].heading.split(" › ") for i in (at - 1, at))
        shared = sum(a == b for a, b in zip(before, after, strict=False))
        return (shared if before != after and away <= _SNAP * length else len(passages), away)

    inner = range(1, len(passages))
    edges = {min(inner, key=lambda at: distance(at, length * n), default=0) for n in range(1, count)}
    return [range(start, end) for start, end in pairwise(sorted({0, *edges, len(passages)}))]


def _weight(terms: set[str], weights: Mapping[str, float]) -> float:
    return sum(sorted((weights.get(term, 0.0) for term in terms), reverse=True)[:_TERMS_COUNTED])


def _passage_factor(passage: Passage) -> float:
    return _FACTOR["row"] if passage.table else _FACTOR["digest"] if _DIGEST.search(passage.heading) else 1.0


def _introduction(candidates: list[Evidence], document: Document) -> Evidence | None:
    """The first sentence that begins with the document's subject, which passes over a cover's small print."""
    sentences = [item for item in candidates if _is_sentence(item)]
    about = [item for name in document.card.names[:1] for item in sentences if name in item.text[: len(name) + 4]]
    return next(iter(about or sentences), None)


def _is_sentence(item: Evidence) -> bool:
    shortest, longest = _SENTENCE_WIDTHS
    whole = not item.text[0].islower() and item.text.rstrip("\"'”’)]").endswith((".", "!", "。", "！"))
    return whole and not item.row and shortest <= width(item.text) <= longest


def _factor(item: Evidence) -> float:
    block = item.page.block_at(item.start)
    traits = {
        "lead": block is not None and block.start == item.start,
        "figure": any(not figure.weak for figure in read(item.text, item.document.card.language).figures),
        "leaning": bool(item.context) and not item.row,
        "digest": bool(_DIGEST.search(item.heading)),
        "row": bool(item.row),
        "fragment": not item.row and not _is_sentence(item),
    }
    return math.prod(_FACTOR[trait] for trait, has in traits.items() if has)
