"""Which documents a question points to, by name, year and kind, from their cards."""

import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from engine.library.records import Document
from engine.search.filed import series_of
from engine.text.dates import years_in
from engine.text.language import ALL_NOUNS_CAPITALISED
from engine.text.terms import WORD, content_terms, terms

# How strongly a term marks a document as being about it, by where it stands.
SUBJECT = 1.0  # In the file name, the title or both the opening and the names that recur most.
_SUBJECTS = 4
_RECURRING = 0.5
_OPENING = 0.45
_NAMED_ABOVE = 0.38  # One rare term of the opening is just enough to name a document.
_RIVAL_SHARE = 0.7  # Documents that match nearly as well as the best are named too.
_MOST_PREFERRED = 4
# A document's fit for a question about the year this many years before its own. Reports repeat earlier years.
_YEAR_FIT = {0: 1.0, 1: 0.55, -1: 0.5, 2: 0.45}
_OTHER_YEAR_FIT = 0.3
_OLDER_FIT = 0.85  # A question without a year more often means the latest.


@dataclass(frozen=True)
class Pointing:
    weights: dict[str, float]  # By document id; 1 is as sure as it gets.
    names: tuple[str, ...]  # The words of the question that did the pointing.


class Directory:
    """An index of cards that follows the library."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._documents: Mapping[str, Document] = {}
        self._marks: dict[tuple, dict[str, float]] = {}
        self._holders: dict[str, dict[str, float]] = {}
        self.series: frozenset[str] = frozenset()  # The documents that are named like others but for a date.
        self.languages: tuple[str, ...] = ("en",)  # Commonest first.

    def follow(self, documents: Mapping[str, Document]) -> None:
        with self._lock:
            if documents is self._documents:
                return
            self._documents = documents
            keyed = {(d.id, d.file, d.folders, d.filed, d.card): d for d in documents.values()}
            if keyed.keys() == self._marks.keys():
                return
            self._marks = {key: self._marks.get(key) or _marks(document) for key, document in keyed.items()}
            holders: dict[str, dict[str, float]] = defaultdict(dict)
            for (document_id, *_), marks in self._marks.items():
                for term, strength in marks.items():
                    holders[term][document_id] = strength
            self._holders = dict(holders)
            dated = {key: series_of(one) for key, one in documents.items() if one.filed}
            sizes = Counter(name for name, _ in {(name, documents[key].filed) for key, name in dated.items()})
            self.series = frozenset(key for key, name in dated.items() if sizes[name] > 1)
            counts = Counter(document.card.language for document in documents.values())
            self.languages = tuple(language for language, _ in counts.most_common()) or ("en",)

    def about(self, name: str, language: str) -> dict[str, float]:
        """How much each document is about the name, from 0 to 1."""
        parts = list(dict.fromkeys(content_terms(name, language)))
        joined = "".join(terms("".join(WORD.findall(name)), language)[-1:])  # File names drop the spaces.
        strengths: dict[str, float] = defaultdict(float)
        for term in parts:
            for document_id, strength in self._holders.get(term, {}).items():
                strengths[document_id] += strength / len(parts)
        whole = self._holders.get(joined, {})
        return {key: max(strengths.get(key, 0), whole.get(key, 0)) for key in strengths.keys() | whole.keys()}

    def point(self, text: str, names: Sequence[str], language: str, scope: Collection[str]) -> Pointing:
        with self._lock:
            return self._point(text, names, language, scope)

    def _point(self, text: str, names: Sequence[str], language: str, scope: Collection[str]) -> Pointing:
        scores: dict[str, float] = defaultdict(float)
        matches = {name: self.about(name, language) for name in names}
        for about in matches.values():
            rarity = self._rarity(sum(strength * strength for strength in about.values()))
            for document_id, strength in about.items():
                if document_id in scope:
                    scores[document_id] += strength * strength * rarity
        best = max(scores.values(), default=0)
        if math.sqrt(best) < (_RECURRING if language in ALL_NOUNS_CAPITALISED else _NAMED_ABOVE):
            return Pointing({}, ())
        named = {key: score / best for key, score in scores.items() if score >= _RIVAL_SHARE**2 * best}
        words = set(content_terms(text, language))
        weights = {key: self._fit(key, years_in(text), words) * share**0.25 for key, share in named.items()}
        latest = max(year_of(self._documents[key]) or 0 for key in weights)
        for key in () if years_in(text) else weights:
            weights[key] *= 1 if (year_of(self._documents[key]) or latest) == latest else _OLDER_FIT
        ranked = sorted(weights, key=lambda key: (-weights[key], -self._documents[key].pages, key))
        if len(ranked) > 2 * _MOST_PREFERRED and weights[ranked[2 * _MOST_PREFERRED]] > 0.9 * weights[ranked[0]]:
            return Pointing({}, ())  # A name that so many share points nowhere.
        sureness = min(1.0, 0.2 + math.sqrt(best))
        kept = {key: sureness * weights[key] / weights[ranked[0]] for key in ranked[:_MOST_PREFERRED]}
        return Pointing(kept, tuple(name for name in names if matches[name].get(ranked[0], 0) >= _OPENING))

    def subjects_in(self, text: str, language: str) -> list[str]:
        """Runs of words that name some document's subject, for questions typed without capitals."""
        spans: list[tuple[int, int]] = []
        for word in (word for word in WORD.finditer(text) if word[0].isalpha()):
            holders = [key for key, strength in self.about(word[0], language).items() if strength >= SUBJECT]
            subjects = (subject for key in holders[:_MOST_PREFERRED] for subject in subjects_of(self._documents[key]))
            if any(word[0].casefold() in subject.casefold() for subject in subjects):
                joined = spans and text[spans[-1][1] : word.start()] == " "
                spans.append((spans.pop()[0] if joined else word.start(), word.end()))
        return [text[start:end] for start, end in spans]

    def _rarity(self, holders: float) -> float:
        total = len(self._documents) + 1
        return max(0.0, min(1.0, math.log((total + 1) / (holders + 0.5)) / math.log(total + 1)))

    def _fit(self, document_id: str, years: list[int], words: set[str]) -> float:
        """Among documents on one subject: the right year, and the right kind ("quarterly", "amendment")."""
        year = year_of(self._documents[document_id])
        fit = _YEAR_FIT.get(year - max(years), _OTHER_YEAR_FIT) if years and year else 0.6
        holders = [self._holders.get(word, {}) for word in words if not word.isdigit()]
        kind = sum(held[document_id] * self._rarity(len(held)) for held in holders if document_id in held)
        return fit * (1 + 0.3 * kind)


def year_of(document: Document) -> int | None:
    """The year in its name, or else the one it mentions most, preferring one that its opening gives too."""
    opening = years_in(document.card.opening)
    named = document.date if "date" in document.corrected else document.name.replace("_", " ")
    years = years_in(named.rpartition("/")[2]) or years_in(named)
    years = years or sorted(document.card.years, key=lambda year: year not in opening)
    return years[0] if years else None


def subjects_of(document: Document) -> list[str]:
    """What the whole document is about, even where a sentence says only "we"."""
    card = document.card
    stem = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", PurePath(document.file).stem)
    names = () if card.language in ALL_NOUNS_CAPITALISED else card.names[:_SUBJECTS]
    opens_with = (name for name in names if name.casefold() in card.opening.casefold())
    return [stem, card.title, *opens_with, *document.folders, *filter(None, [document.filed])]


def _marks(document: Document) -> dict[str, float]:
    card = document.card
    marks: dict[str, float] = {}
    for strength, texts in (
        (_OPENING, [card.opening]),
        (_RECURRING, [*card.names, *(name for _, name in card.parties)]),
        (SUBJECT, subjects_of(document)),
    ):
        for text in texts:
            marks |= dict.fromkeys(content_terms(text, card.language), strength)
    for name in (*card.names, card.title):
        strength = min((marks.get(term, 0) for term in content_terms(name, card.language)), default=0)
        for short in terms(_initials(name), card.language):
            marks[short] = max(marks.get(short, 0), strength)
    return marks


def _initials(name: str) -> str:
    words = [word for word in name.split() if word[0].isalpha()]
    return "".join(word[0] for word in words) if len(words) > 2 else ""
