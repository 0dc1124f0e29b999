"""The few sentences of a document that come nearest to a yes-or-no column, as the models are to read them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.evidence.provision import line_of, provision
from engine.evidence.units import Evidence, leans
from engine.tasks.table.lookup import Lookup, is_title, own_title
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.names import name_spans
from engine.text.terms import content_terms

_PASSAGES, _MOST = 12, 6
_COVERAGE, _RANK = 0.5, -0.1  # Against the embedder's cosine. Adding the reranker found no more clauses.
_FAR_BEHIND = 0.45  # Below the best one's promise, where a sentence only costs time.
_AROUND = 150  # Characters of a lead-in before the sentence, or of the list that it opens.
_ROOT = 4  # Letters that "England" and "English" share.


@dataclass(frozen=True)
class Clause:
    sentence: Evidence
    title: str
    text: str  # With its title, its lead-in and the start of its list.
    rank: int  # Of its passage.
    likeness: float = 0.0  # To the question and the example, by meaning,
    coverage: float = 0.0  # and by their rare words.
    title_likeness: float = 0.0  # To the example's heading. For a clause without a title, that of its text.

    @property
    def promise(self) -> float:
        return self.likeness + _COVERAGE * self.coverage + _RANK * math.log1p(self.rank)


def nearest_clauses(lookup: Lookup) -> list[Clause]:
    """The most promising first."""
    column = lookup.column
    if not (clauses := _clauses(lookup)):
        return []
    probes, texts = [column.question, column.example or column.statement], [one.text for one in clauses]
    rarities = [_rarities(lookup, probe) for probe in probes]
    for at, likeness in enumerate(_likeness(lookup, probes, texts)):
        held = set(content_terms(texts[at], "en"))
        coverage = sum(share for shares in rarities for term, share in shares.items() if term in held) / len(probes)
        clauses[at] = replace(clauses[at], likeness=likeness, coverage=coverage)
    clauses.sort(key=lambda clause: -clause.promise)
    near = [one for one in clauses[:_MOST] if one.promise >= clauses[0].promise - _FAR_BEHIND]
    heading = (column.example.partition(": ")[0] or column.question).lower()
    titled = _likeness(lookup, [heading], [one.title.lower() or one.text for one in near])
    return [replace(_in_its_list(lookup, one), title_likeness=like) for one, like in zip(near, titled, strict=True)]


def _clauses(lookup: Lookup) -> list[Clause]:
    """Every sentence of the best passages that has the names asked about."""
    found: dict[tuple[str, int, int], Clause] = {}
    for rank, ranked in enumerate(lookup.ranked[:_PASSAGES]):
        for item in _with_the_names(lookup, lookup.sentences_of(ranked.hit.passage)):
            line = line_of(lookup.tools, item)
            title = next((one.title for one in (line, *line.ancestors) if one.title), "") if line else own_title(item)
            title = title.strip(".: ")
            if not is_title(item) and item.words.strip(".: ") != title:
                stands_alone = item.words[:1].isupper() and not leans(item.words)
                text = _joined(title, "" if stands_alone else item.context, item)
                found.setdefault(item.place, Clause(item, title, text, rank))
    return list(found.values())


def _likeness(lookup: Lookup, probes: Sequence[str], texts: Sequence[str]) -> list[float]:
    if not lookup.tools.runtimes.has("embedder"):
        return [0.0] * len(texts)
    vectors = lookup.tools.runtimes.embed_sentences([*probes, *texts])
    return (vectors[len(probes) :] @ vectors[: len(probes)].T).mean(axis=1).tolist()


def _in_its_list(lookup: Lookup, clause: Clause) -> Clause:
    """ "May terminate on notice if:" says nothing without its items, nor an item without it."""
    item = clause.sentence
    found = provision(lookup.tools, item, qualified=False)
    if any(one.place == item.place for one in found.items):
        return replace(clause, text=_joined(clause.title, " ".join(one.words for one in found.core), item))
    listed = " ".join(one.words for one in found.items)[:_AROUND].rpartition(" ")[0]
    return replace(clause, text=f"{clause.text} {listed}".strip())


def _joined(title: str, lead: str, item: Evidence) -> str:
    lead = lead if len(lead) <= _AROUND else lead[-_AROUND:].partition(" ")[2]
    parts = (f"{title}." * (title not in f"{lead} {item.words}"[: 2 * len(title)]), lead, item.words)
    # Capitals take a model twice as long to read, and tell it less.
    calm = (part.capitalize() if sum(map(str.isupper, part)) > len(part) / 2 else part for part in parts)
    return " ".join(" ".join(calm).split())


def _rarities(lookup: Lookup, text: str) -> dict[str, float]:
    """Each term's share of the text. "Party" is in every clause, and so says nothing."""
    terms = set(content_terms(text, "en")) - set(content_terms(" ".join(DOCUMENT_NOUNS), "en"))
    passages = lookup.tools.open_documents.get(lookup.tools.library, lookup.document).padded
    counts = {term: sum(f" {term} " in one for one in passages) for term in terms}
    found = {term: math.log((len(passages) + 2) / (count + 1)) ** 2 for term, count in counts.items()}
    return {term: rarity / sum(found.values()) for term, rarity in found.items()}


def _with_the_names(lookup: Lookup, sentences: Sequence[Evidence]) -> list[Evidence]:
    """To a model, the law of one state is much like that of another. A name that is asked about has to be there."""
    question, card = lookup.column.question, lookup.document.card
    known = set(content_terms(" ".join((card.title, *card.names[:1], *(" ".join(one) for one in card.parties))), "en"))
    spans = [] if question.istitle() else name_spans(question, "en")
    # After "a" a capital only marks a term of art, and after "the" one word is a role.
    names = [question[a:b] for a, b in spans if not question[:a].endswith((" a ", " an "))]
    names = [name for name in names if " " in name or f"the {name}" not in question]
    roots = {term[:_ROOT] for name in names for term in content_terms(name, "en") if term not in known}
    return [item for item in sentences if roots <= {term[:_ROOT] for term in content_terms(item.full_text, "en")}]
