"""Ranking inside one document, where a word's rarity, its page and its heading say more than across a library."""

import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.library.records import Document
from engine.parsing.outline import Outline
from engine.parsing.pages import Page, Passage
from engine.parsing.tables.table import Table
from engine.text.terms import content_terms

if TYPE_CHECKING:
    from engine.library.library import Library

_KEPT_OPEN = 12
_K1, _B = 1.2, 0.6  # BM25's usual saturation; a little less length correction, as passages are much alike in length.


@dataclass(frozen=True)
class OpenDocument:
    """All arrays have one entry for each passage."""

    passages: list[Passage]
    vectors: np.ndarray | None
    padded: list[str]
    lengths: np.ndarray
    pages: np.ndarray
    headings: list[frozenset[str]]
    pages_of: Callable[[], Iterable[Page]]

    @cached_property
    def outline(self) -> Outline:
        return Outline(list(self.pages_of()))

    def scores(self, weights: Mapping[str, float]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """BM25 of each passage and of its page, and how fully the terms spell out its heading.

        A key of `weights` is a term, or two with a space between.
        """
        page_lengths = np.bincount(self.pages, self.lengths)
        passage, page = np.zeros(len(self.passages)), np.zeros(len(page_lengths))
        rarity = {}
        for term, weight in weights.items():
            needle = f" {term} "
            counts = np.array([text.count(needle) for text in self.padded], dtype=float)
            rarity[term] = _rarity(counts)
            passage += weight * rarity[term] * _saturated(counts, self.lengths)
            page_counts = np.bincount(self.pages, counts)
            page += weight * _rarity(page_counts) * _saturated(page_counts, page_lengths)
        matched = {
            heading: sum(rarity[term] for term in shared) * len(shared) / len(heading)
            for heading in set(self.headings)
            if (shared := heading & weights.keys())
        }
        return passage, page[self.pages], np.array([matched.get(heading, 0.0) for heading in self.headings])


class OpenDocuments:
    """The documents last searched, kept in memory."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: OrderedDict[tuple[str, int], OpenDocument] = OrderedDict()
        self._tables: dict[tuple[str, int], list[Table]] = {}  # Of one document, since a long sheet's are large.

    def get(self, library: "Library", document: Document) -> OpenDocument:
        key = (document.id, document.revision)
        with self._lock:
            self._open[key] = opened = self._open.pop(key, None) or _opened(library, document)
            if len(self._open) > _KEPT_OPEN:
                self._open.popitem(last=False)
            return opened

    def tables(self, document: Document, find: Callable[[], list[Table]], stopped: Callable[[], bool]) -> list[Table]:
        key, kept = (document.id, document.revision), self._tables
        if (found := kept.get(key)) is None:
            kept.clear()
            found = find()
            kept |= {} if stopped() else {key: found}
        return found

    def forget(self) -> None:
        with self._lock:
            self._tables = {}
            self._open.clear()


def _opened(library: "Library", document: Document) -> OpenDocument:
    passages, vectors = library.index.passages(document.id), library.index.vectors(document.id)
    innermost = {heading: _own_terms(heading, document) for heading in {passage.heading for passage in passages}}
    return OpenDocument(
        passages,
        vectors if vectors is not None and len(vectors) == len(passages) else None,
        [f" {passage.terms} " for passage in passages],
        np.array([passage.terms.count(" ") + 1 for passage in passages], dtype=float),
        np.array([passage.page for passage in passages], dtype=int),
        [innermost[passage.heading] for passage in passages],
        lambda: library.pages(document.id),
    )


def _own_terms(heading: str, document: Document) -> frozenset[str]:
    """What tells the innermost heading from others: not the document's subject, an aside in brackets or a number."""
    language = document.card.language
    words = content_terms(re.sub(r"\(.*?\)|\d+", " ", heading.rpartition(" › ")[2]), language)
    return frozenset(words) - frozenset(content_terms(" ".join(document.card.names[:1]), language))


def _rarity(counts: np.ndarray) -> float:
    holders = np.count_nonzero(counts)
    return float(np.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5)))


def _saturated(counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return counts * (_K1 + 1) / (counts + _K1 * (1 - _B + _B * lengths / lengths[lengths > 0].mean()))
