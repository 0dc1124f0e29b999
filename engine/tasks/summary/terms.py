"""The main terms of a document that is set out in numbered clauses with titles: the clauses that settle something."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from engine.check.words import read
from engine.evidence.units import Evidence
from engine.parsing.outline import Line, Outline
from engine.tasks.summary import traits
from engine.text.names import names_in
from engine.text.terms import content_terms

_FEWEST_CLAUSES, _FEWEST_EARLY = 6, 3  # A report whose notes are numbered has none in its first half.
_MOST_CLAUSES, _LINES_READ, _SENTENCES_READ = 200, 5, 6
_SHORTEST = 25  # Characters beyond the clause's title.
_RARE = 3  # A name in no more lines than this is a particular. One in more is a party or a defined term.
_EVERYWHERE = 0.3  # The share of lines above which a word ("agreement") tells no title from another.
_EXPECTED = 3.0  # For what a reader looks for first, and against mere form.
_WORTH_SAYING = 1.4
# Set by reading summaries of contracts.
_WEIGHTS = {
    "particular": 1.0,  # It gives a sum, a period, a date or a name.
    "money": 0.8,
    "echo": 1.0,  # It takes up its clause's title,
    "spread": 1.0,  # of which the rest of the document speaks too.
    "depth": -0.3,
    "place in clause": -0.15,
    "place in document": -0.5,
    "fragment": -1.2,
    "referring": -0.3,
    "leaning": -0.3,
    "denying": -0.5,
}


@dataclass(frozen=True)
class _Candidate:
    clause: Line
    topic: frozenset[str]  # The words of the clause's title that the sentence takes up, or else all of them.
    sentence: Evidence
    weight: float
    asked_for: bool = False

    def repeats(self, other: "_Candidate") -> bool:
        """A clause on "Term and termination" may give two points."""
        shared = bool(self.topic & other.topic) or self.topic == other.topic
        same_topic = shared and self.clause.title == other.clause.title and not (self.asked_for and other.asked_for)
        return self.sentence.place == other.sentence.place or same_topic


def main_terms(
    outline: Outline,
    sentences_of: Callable[[Line], list[Evidence]],
    expected: Callable[[list[str], list[str], list[float]], list[float]],
    count: int,
) -> list[tuple[str, Evidence]]:
    """Up to `count` sentences, each with its clause's title. Empty if the document is not set out so.

    `expected` says, from -1 to 1, how much each sentence is looked for.
    """
    titled = [line for line in outline.lines if line.title and line.mark and line.style != "•"][:_MOST_CLAUSES]
    clauses = {line: own for line in titled if (own := _own_sentences(outline, line, sentences_of))}
    early = sum(line.at < len(outline.lines) / 2 for line in clauses if line.number)
    if len(clauses) < _FEWEST_CLAUSES or early < _FEWEST_EARLY:
        return []
    chosen: list[_Candidate] = []
    candidates = list(_candidates(outline, clauses))
    titles, texts = [one.clause.title for one in candidates], [one.sentence.words for one in candidates]
    wanted = expected(titles, texts, [one.weight for one in candidates])
    candidates = [
        replace(one, weight=one.weight + _EXPECTED * share, asked_for=share > 0)
        for one, share in zip(candidates, wanted, strict=True)
    ]
    for candidate in sorted(candidates, key=lambda candidate: -candidate.weight):
        if len(chosen) < count and candidate.weight >= _WORTH_SAYING and not any(map(candidate.repeats, chosen)):
            chosen.append(candidate)
    return [(title_of(one.clause), one.sentence) for one in chosen]


def title_of(line: Line) -> str:
    """Of the innermost titled clause or section that holds the line: "Governing law (13.1)"."""
    titled = next((one for one in (line, *line.ancestors) if one.title), None)
    title = titled.title.rstrip(".:") if titled else ""
    title = title.capitalize() if title.isupper() else title
    return f"{title} ({line.clause})" if title and line.clause else title or line.clause


def _own_sentences(outline: Outline, clause: Line, sentences_of: Callable[[Line], list[Evidence]]) -> list[Evidence]:
    lines = [
        clause,
        *takewhile(lambda line: not (line.title and line.style == "clause"), outline.under(clause)[1:_LINES_READ]),
    ]
    prose = (line for line in lines if line.block.kind in ("paragraph", "row") and not line.is_heading)
    sentences = (item for line in prose for item in sentences_of(line))
    return [item for item in sentences if len(item.text) > len(clause.title) + _SHORTEST][:_SENTENCES_READ]


def _candidates(outline: Outline, clauses: dict[Line, list[Evidence]]) -> Iterator[_Candidate]:
    language = next(iter(clauses.values()))[0].document.card.language
    spread = Counter(term for line in outline.lines for term in set(content_terms(line.text, language)))
    everywhere = _EVERYWHERE * len(outline.lines)
    for clause, sentences in clauses.items():
        whole = frozenset(content_terms(clause.title, language))
        title = frozenset(term for term in whole if spread[term] < everywhere) or whole
        for place, item in enumerate(sentences):
            words = item.text.removeprefix(clause.mark).lstrip().removeprefix(clause.title)
            echo = title.intersection(content_terms(words, language))
            used = max((spread[term] for term in echo or title), default=0)
            opens_list = item.text.endswith(":")
            whole_term = " ".join([words, *(one.text for one in sentences[place + 1 : place + 2] if opens_list)])
            signals = {
                "particular": traits.has_measure(item) or _has_rare_name(words, item, spread),
                "money": any(figure.unit and figure.kind == "amount" for figure in read(whole_term, language).figures),
                "echo": (1 + len(echo) / len(title)) / 2 if echo else 0,
                "spread": min(1.0, math.log1p(used) / math.log1p(everywhere)),
                "depth": sum(bool(line.number) for line in clause.ancestors),
                "place in clause": place,
                "place in document": clause.at / len(outline.lines),
                "fragment": not (traits.is_sentence(item) or opens_list),
                "referring": traits.refers_elsewhere(item),
                "leaning": bool(item.context),
                "denying": any(token.kind == "negator" for token in read(words, language).tokens[:2]),
            }
            weight = sum(_WEIGHTS[name] * signal for name, signal in signals.items())
            yield _Candidate(clause, echo or title, item, weight)


def _has_rare_name(words: str, item: Evidence, spread: Counter[str]) -> bool:
    language = item.document.card.language
    names = (name for name in names_in(words, language) if name.istitle())
    undefined = (name for name in names if not any(quote + name in item.page.text for quote in '"“'))
    return any(spread[term] <= _RARE for name in undefined for term in content_terms(name, language))
