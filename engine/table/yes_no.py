"""A yes-or-no cell: the provision that says yes, or the one that says no, or nothing."""

import math
import re
from collections.abc import Sequence
from typing import Literal

from engine.calibration.decisions import Decision
from engine.check.words import read
from engine.evidence.provision import provision
from engine.evidence.units import Evidence, leans
from engine.search.wording import words_of
from engine.table.lookup import Lookup, Value, is_title, own_title
from engine.table.prompts import leaning_to_yes
from engine.table.value import answered
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.figures import figures_in
from engine.text.names import name_spans
from engine.text.terms import content_terms

FOUND = Decision("cell clause", ("reranker", "entailer"))
READ = Decision("cell clause:read", ("reranker", "entailer", "chat"))
_YES, _SURE, _NEAR = 0.5, 0.75, 0.25  # Between the last two a cell is doubtful, whichever way it falls.
_RERANKED, _JUDGED = 5, 2
# Orders the sentences. In a long document those below the least promise are not worth the chat model's time.
_PROMISE = {"like the example": 10.0, "like the question": 10.0, "coverage": 5.0, "relevance to the example": 0.3}
_LEAST_PROMISE = 7.5
_PLAIN_YES = 3.0  # After this leaning the next sentence is not read.
_DENIES, _DENIAL_RELEVANCE = 0.8, -3.0
_NEGATED_WITHIN, _PLAIN_RELEVANCE = 3, 2.0  # Words, and the reranker's logit.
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
    if not (candidates := _candidates(lookup)):
        return Value(None, yes_no="no")
    if _plainly_denies(lookup, *candidates[0]):
        return _with_provision(lookup, candidates[0][0], "no", doubtful=not _denies(candidates[0][1]))
    denial = next((item for item, signals in candidates if _denies(signals)), None)
    chance, best = _chance_of_yes(lookup, candidates)
    doubtful = _NEAR <= chance < _SURE
    if denial and chance < (_SURE if denial is best else _YES):
        return _with_provision(lookup, denial, "no", doubtful)
    if chance < _YES:
        return Value(None, (), doubtful, "no")
    # No model here can tell whether 30 days is "more than 60".
    asked, there = ({one.value for one in figures_in(text, "en") if not one.weak} for text in (lookup.asked, best.text))
    return _with_provision(lookup, best, "yes", doubtful or not asked <= there)


def _chance_of_yes(lookup: Lookup, candidates: Sequence[tuple[Evidence, Signals]]) -> tuple[float, Evidence]:
    tools, column = lookup.tools, lookup.column
    store = tools.runtimes.store
    found = FOUND.chance(store, candidates[0][1])
    if not tools.runtimes.has("chat"):
        return found, candidates[0][0]
    weighed: list[tuple[float, Evidence, Signals]] = []
    for item, signals in candidates:
        hopeless = column.example and tools.runtimes.has("embedder") and _promise(signals) < _LEAST_PROMISE
        if hopeless or (weighed and weighed[-1][0] >= _PLAIN_YES):
            break
        weighed.append((leaning_to_yes(tools, _extract(item), column, lookup.stop), item, signals))
    if not weighed:
        return 0.0, candidates[0][0]
    leaning, best, signals = max(weighed, key=lambda one: one[0])
    # The side of the leaning says much and its size little: a firm no may only mean that the search missed the clause.
    decided_on = {"says yes": math.tanh(leaning), "like the question": signals.get("like the question", 0.5)}
    chance = READ.chance(store, decided_on)
    # A small model says yes to nearly anything, so one that was never fitted is not trusted alone.
    return min(chance, found) if READ.uncalibrated(store) else chance, best


def _denies(signals: Signals) -> bool:
    """The entailer also finds contradiction in unrelated sentences, so it has to be on the subject."""
    return signals["denies it"] >= _DENIES and signals["relevance"] >= _DENIAL_RELEVANCE and signals["coverage"] >= 0.5


def _plainly_denies(lookup: Lookup, item: Evidence, signals: Signals) -> bool:
    """A sentence that fits the question well, with "not" just before its last word. The entailer misses some."""
    question = lookup.column.question
    asked, said = read(question, "en"), read(item.text, "en")
    fits = signals["relevance"] >= _PLAIN_RELEVANCE and _can_deny(question, lookup.terms, item.text)
    if not fits or not asked.content or any(token.kind == "negator" for token in asked.tokens):
        return False
    negators = [token.at for token in said.tokens if token.kind == "negator"]
    return any(0 < word.at - at <= _NEGATED_WITHIN for word in said.matches(asked.content[-1]) for at in negators)


def _candidates(lookup: Lookup) -> list[tuple[Evidence, Signals]]:
    """The most promising sentences of the best passages. Each model reads fewer of them than the one before."""
    runtimes, column = lookup.tools.runtimes, lookup.column
    pool = {item.place: item for item in (*lookup.nearby, *lookup.gathered.evidence) if not is_title(item)}
    if not (sentences := _with_the_names(lookup, list(pool.values()))):
        return []
    example, texts = column.example or column.statement, [_extract(item) for item in sentences]
    shares = _rarities(lookup, lookup.terms - set(content_terms(" ".join(DOCUMENT_NOUNS), "en")))
    signals = [{"coverage": sum(shares.get(term, 0.0) for term in set(content_terms(text, "en")))} for text in texts]
    if runtimes.has("embedder"):
        vectors = runtimes.embed_sentences([example, column.question, *texts])
        for own, (first, second) in zip(signals, (vectors[2:] @ vectors[:2].T).tolist(), strict=True):
            own.update({"like the example": first, "like the question": second})
    best = sorted(range(len(texts)), key=lambda at: -_promise(signals[at]))[:_RERANKED]
    for at, logit in zip(best, runtimes.rerank(example, [texts[at] for at in best]), strict=True):
        signals[at]["relevance to the example"] = logit
    best = sorted(best, key=lambda at: -_promise(signals[at]))[:_JUDGED]
    logits = runtimes.rerank(column.question, [texts[at] for at in best])
    opinions = runtimes.entail([(texts[at], column.statement) for at in best])
    for at, logit, (entails, _, contradicts) in zip(best, logits, opinions, strict=True):
        denies = contradicts * _can_deny(column.question, set(shares), sentences[at].text)
        signals[at] |= {"relevance": logit, "states it": entails, "denies it": denies}
    return [(sentences[at], signals[at]) for at in best]


def _promise(signals: Signals) -> float:
    return sum(weight * signals.get(name, 0.0) for name, weight in _PROMISE.items())


def _rarities(lookup: Lookup, terms: set[str]) -> dict[str, float]:
    """Each term's share of the question. "Party" is in every clause, and so says nothing."""
    passages = lookup.tools.open_documents.get(lookup.tools.library, lookup.document).padded
    found = {term: math.log((len(passages) + 2) / (sum(f" {term} " in one for one in passages) + 1)) for term in terms}
    return {term: rarity / sum(found.values()) for term, rarity in found.items()}


def _extract(item: Evidence) -> str:
    """With its clause's title and its lead-in."""
    is_sentence = item.words[:1].isupper() and not leans(item.words)
    parts = (f"{own_title(item)}.", item.context[-_CONTEXT_CHARACTERS:] * (not is_sentence), item.words)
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


def _with_provision(lookup: Lookup, item: Evidence, yes_no: Literal["yes", "no"], doubtful: bool) -> Value:
    """The value is the whole sentence, with its lead-in if it is an item. The rest of the provision is cited."""
    found = provision(lookup.tools, item)
    said = {one.place: one.text for one in (*found.core, item) if one.place <= item.place or not one.text[0].isupper()}
    return Value(" ".join(said.values()), (item, *found.core, *found.items, *found.conditions), doubtful, yes_no)
