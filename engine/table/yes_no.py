"""A yes-or-no cell: the provision that says yes, or the one that says no, or nothing."""

import re
from collections.abc import Sequence

from engine.calibration.decisions import Decision
from engine.evidence.provision import provision
from engine.evidence.units import Evidence
from engine.search.wording import words_of
from engine.table.lookup import Lookup, Value
from engine.table.prompts import leaning_to_yes
from engine.table.value import answered
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.figures import figures_in
from engine.text.names import name_spans
from engine.text.terms import content_terms

FOUND = Decision("cell clause", ("reranker", "entailer"))
READ = Decision("cell clause:read", ("reranker", "entailer", "chat"))
_YES, _SURE, _NEAR = 0.45, 0.75, 0.25  # Between the last two a cell is doubtful, whichever way it falls.
_WORTH_READING = (0.12, 0.88)  # Outside these chances the chat model is spared.
_JUDGED = 3
_ORDER = {"relevance": 1.0, "likeness": 10.0, "states it": 6.0}  # Chooses the sentence that is decided on.
_DENIES, _DENIAL_RELEVANCE = 0.8, -3.0
_CONTEXT_CHARACTERS = 150
_ROOT = 4  # Letters that "England" and "English" share.
_ITSELF = rf"(?:it|th(?:e|is) (?:{'|'.join(DOCUMENT_NOUNS)}))"
_EXISTENCE = re.compile(rf"(?:is|are) there |does {_ITSELF} (?:have|contain|include) ", re.I)
_MENTION = re.compile(r"does (?:it|the \w+) (?:mention|refer to) (.+)", re.I)

Signals = dict[str, float]


def yes_or_no_of(lookup: Lookup) -> Value:
    if mention := _MENTION.match(lookup.column.question):
        wanted = set(content_terms(mention[1], lookup.document.card.language))
        for item in lookup.nearby:
            if wanted <= set(content_terms(item.text, lookup.document.card.language)):
                return Value(item.text, (item,), yes_no="yes")
    if not lookup.in_english:
        nearest = answered(lookup, shorten=False)  # Nothing can tell which way it points, so a person has to.
        return Value(nearest.text, nearest.evidence, True) if nearest.text else Value(None, (), nearest.doubtful, "no")
    if not (candidates := judged(lookup)):
        return Value(None, yes_no="no")
    bench, store = lookup.bench, lookup.bench.runtimes.store
    best, signals = max(candidates, key=lambda pair: sum(weight * pair[1][name] for name, weight in _ORDER.items()))
    chance = FOUND.chance(store, signals)
    denial = next((item for item, own in candidates if _denies(own)), None)
    if denial is best and chance < _SURE:
        return Value(_said(lookup, best), _cited(lookup, best), chance >= _NEAR, "no")
    if bench.runtimes.has("chat") and _WORTH_READING[0] < chance < _WORTH_READING[1]:
        chance = READ.chance(
            store, signals | {"leaning": leaning_to_yes(bench, extract(best), lookup.column, lookup.stop)}
        )
    doubtful = _NEAR <= chance < _SURE
    if chance >= _YES:
        # No model here can tell whether 30 days is "more than 60".
        asked, there = (
            {one.value for one in figures_in(text, "en") if not one.weak} for text in (lookup.asked, best.text)
        )
        return Value(_said(lookup, best), _cited(lookup, best), doubtful or not asked <= there, "yes")
    return (
        Value(_said(lookup, denial), _cited(lookup, denial), doubtful, "no")
        if denial
        else Value(None, (), doubtful, "no")
    )


def _denies(signals: Signals) -> bool:
    """The entailer also finds contradiction in unrelated sentences, so it has to be on the subject."""
    return signals["denies it"] >= _DENIES and signals["relevance"] >= _DENIAL_RELEVANCE and signals["coverage"] >= 0.5


def judged(lookup: Lookup) -> list[tuple[Evidence, Signals]]:
    runtimes, column = lookup.bench.runtimes, lookup.column
    sentences = _with_the_names(lookup, lookup.best_sentences())[:_JUDGED]
    if not (texts := [extract(item) for item in sentences]):
        return []
    example = column.example or column.statement
    logits = runtimes.rerank(column.question, texts)
    stated = runtimes.entail([(text, column.statement) for text in texts])
    worded = runtimes.entail([(text, example) for text in texts]) if column.example else stated
    vectors = runtimes.embed_sentences([example, *texts]) if runtimes.has("embedder") else None
    asked = lookup.terms - set(content_terms(" ".join(DOCUMENT_NOUNS), "en"))
    return [
        (
            item,
            {
                "relevance": logits[at],
                "relevance with the example": item.relevance or 0.0,
                "likeness": 0.5 if vectors is None else float(vectors[0] @ vectors[at + 1]),
                "states it": stated[at][0],
                "states the example": worded[at][0],
                "denies it": stated[at][2] * _can_deny(column.question, asked, item.text),
                "coverage": len(asked.intersection(content_terms(texts[at], "en"))) / max(1, len(asked)),
            },
        )
        for at, item in enumerate(sentences)
    ]


def extract(item: Evidence) -> str:
    """With its clause's title and its lead-in."""
    parts = (f"{item.heading.rpartition(' › ')[2]}.", item.context[-_CONTEXT_CHARACTERS:], item.words)
    return " ".join(" ".join(parts).split()).lstrip(". ")


def _can_deny(question: str, asked: set[str], sentence: str) -> bool:
    """ "Shall not smoke" does not deny that there is a rule on smoking. Only "no rule" does."""
    if not _EXISTENCE.match(question):
        return True
    words = words_of(sentence)
    denied = (" ".join(words[at + 1 : at + 3]) for at, word in enumerate(words) if word in ("no", "without"))
    return any(asked.intersection(content_terms(phrase, "en")) for phrase in denied)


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


def _said(lookup: Lookup, item: Evidence) -> str:
    """The whole sentence, with the lead-in if it is an item."""
    core = provision(lookup.bench, item, qualified=False).core
    return " ".join(one.text for one in (*core, *([] if any(one.place == item.place for one in core) else [item])))


def _cited(lookup: Lookup, item: Evidence) -> tuple[Evidence, ...]:
    found = provision(lookup.bench, item)
    return (item, *found.core, *found.items, *found.conditions)
