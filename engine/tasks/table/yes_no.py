"""A yes-or-no cell: the provision that says yes, or the one that says no, or nothing."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.calibration.decisions import Decision
from engine.check.judgement import JUDGE
from engine.check.words import read
from engine.evidence.provision import provision
from engine.evidence.units import Evidence
from engine.search.questions import words_of
from engine.tasks.table.clauses import Clause, nearest_clauses
from engine.tasks.table.lookup import Lookup, Value
from engine.tasks.table.prompts import leaning_to_yes
from engine.tasks.table.value import answered
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.figures import figures_in
from engine.text.terms import content_terms

FOUND = Decision("cell clause", ("embedder", "entailer", JUDGE))
UNAIDED = Decision("cell clause:no example", ("embedder", "entailer", JUDGE))
READ = Decision("cell clause:read", ("embedder", "entailer", JUDGE, "chat"))
_YES, _SURE, _NEAR = 0.5, 0.85, 0.25  # Between the last two a cell is doubtful, whichever way it falls.
_IN_DOUBT = (0.12, 0.88)  # Outside these chances the chat model is spared.
# What each adds to a clause's promise: the small and the large entailer's log odds, and its title's likeness.
_SMALL, _LARGE, _TITLE = 0.02, 0.06, 0.3
_RUNNER_UP = 0.2  # The chat model also reads the second clause if its merit is this near, and the first was no yes.
_LEAST_CHANCE = 1e-3
_DENIES, _DENIAL_RELEVANCE = 0.8, -3.0
_NEGATED_WITHIN, _PLAIN_RELEVANCE = 3, 2.0  # Words, and the reranker's logit.
_ITSELF = rf"(?:it|th(?:e|is) (?:{'|'.join(DOCUMENT_NOUNS)}))"
_EXISTENCE = re.compile(rf"(?:is|are) there |does {_ITSELF} (?:have|contain|include) ", re.I)
_PROVISO = re.compile(r"(.*?\b(?:not?|neither|never)\b.*?)\b(?:without|unless|except) ([^,;]*)", re.I)
_MENTION = re.compile(r"does (?:it|the \w+) (?:mention|refer to) (.+)", re.I)


@dataclass(frozen=True)
class _Judged:
    clause: Clause
    states: float  # The entailer's log odds that it says what is asked,
    echoes: float  # and what the example says.
    denies: float  # Its chance that it says the opposite.
    merit: float


def yes_or_no_of(lookup: Lookup) -> Value:
    if mention := _MENTION.match(lookup.column.question):
        wanted = set(content_terms(mention[1], lookup.document.card.language))
        for item in lookup.nearby:
            if wanted <= set(content_terms(item.text, lookup.document.card.language)):
                return Value(item.text, (item,), yes_no="yes")
    if not lookup.in_english:
        nearest = answered(lookup, shorten=False)  # Nothing can tell which way it points, so a person has to.
        return Value(nearest.text, nearest.evidence, True) if nearest.text else Value(None, (), nearest.doubtful, "no")
    if not (judged := _judged(lookup, nearest_clauses(lookup))):
        return Value(None, yes_no="no")
    relevance = lookup.tools.runtimes.rerank(lookup.column.question, [one.clause.text for one in judged])
    closest, its_relevance = max(zip(judged, relevance, strict=True), key=lambda pair: pair[0].clause.promise)
    denials = [one.clause.sentence for one, logit in zip(judged, relevance, strict=True) if _denies(lookup, one, logit)]
    if _plainly_denies(lookup, item := closest.clause.sentence, its_relevance):
        return _with_provision(lookup, item, "no", doubtful=item not in denials)
    chance, best = _chance_of_yes(lookup, judged)
    doubtful = _NEAR <= chance < _SURE
    # Having every word of the question speaks for a yes, unless the clause is its very denial.
    if best in denials and lookup.terms <= set(content_terms(best.full_text, "en")):
        return _with_provision(lookup, best, "no", doubtful=chance >= _NEAR)
    if chance < _YES:
        denial = next((one for one in denials if one in (best, item)), None)
        return _with_provision(lookup, denial, "no", doubtful) if denial else Value(None, (), doubtful, "no")
    # No model here can tell whether 30 days is "more than 60".
    asked, there = ({one.value for one in figures_in(text, "en") if not one.weak} for text in (lookup.asked, best.text))
    return _with_provision(lookup, best, "yes", doubtful or not asked <= there)


def _judged(lookup: Lookup, clauses: Sequence[Clause]) -> list[_Judged]:
    """The likeliest first."""
    runtimes, column = lookup.tools.runtimes, lookup.column
    entail, weight = (runtimes.entail_closely, _LARGE) if runtimes.has(JUDGE) else (runtimes.entail, _SMALL)
    stated = entail([(one.text, column.statement) for one in clauses])
    echoed = runtimes.entail([(one.text, column.example.rpartition(": ")[2] or column.statement) for one in clauses])
    found = []
    for clause, (entails, _, denies), (echo, _, _) in zip(clauses, stated, echoed, strict=True):
        states, echoes = _log_odds(entails), _log_odds(echo)
        merit = clause.promise + weight * states + _SMALL * echoes + _TITLE * clause.title_likeness
        found.append(_Judged(clause, states, echoes, denies, merit))
    return sorted(found, key=lambda one: -one.merit)


def _chance_of_yes(lookup: Lookup, judged: Sequence[_Judged]) -> tuple[float, Evidence]:
    tools, store, best = lookup.tools, lookup.tools.runtimes.store, judged[0]
    signals = {
        "states it": best.states,
        "denies it": best.denies,
        "echoes the example": best.echoes,
        "title": best.clause.title_likeness,
        "promise": best.clause.promise,
    }
    found = (FOUND if lookup.column.example else UNAIDED).chance(store, signals)
    if not (tools.runtimes.has("chat") and _IN_DOUBT[0] < found < _IN_DOUBT[1]):
        return found, best.clause.sentence
    leanings = [leaning_to_yes(tools, best.clause.text, lookup.column, lookup.stop)]
    if leanings[0] < 0 and judged[1:] and judged[1].merit >= best.merit - _RUNNER_UP:
        leanings.append(leaning_to_yes(tools, judged[1].clause.text, lookup.column, lookup.stop))
    chance = READ.chance(store, signals | {"says yes": max(leanings)})
    # A small model says yes to nearly anything, so one that was never fitted can only speak against.
    chance = min(chance, found) if READ.uncalibrated(store) else chance
    return chance, judged[leanings.index(max(leanings))].clause.sentence


def _log_odds(chance: float) -> float:
    return math.log((chance + _LEAST_CHANCE) / (1 - chance + _LEAST_CHANCE))


def _denies(lookup: Lookup, one: _Judged, relevance: float) -> bool:
    """The entailer also finds contradiction in unrelated sentences, so it has to be on the subject."""
    shared = lookup.terms.intersection(content_terms(one.clause.text, "en"))
    on_the_subject = relevance >= _DENIAL_RELEVANCE and 2 * len(shared) >= len(lookup.terms)
    return one.denies >= _DENIES and on_the_subject and _can_deny(lookup, one.clause.sentence.text)


def _plainly_denies(lookup: Lookup, item: Evidence, relevance: float) -> bool:
    """A sentence that fits the question well, with "not" just before its last word. The entailer misses some."""
    question = lookup.column.question
    asked, said = read(question, "en"), read(item.text, "en")
    fits = relevance >= _PLAIN_RELEVANCE and _can_deny(lookup, item.text)
    own = [token for token in asked.content if token.text.lower() not in DOCUMENT_NOUNS]
    if not fits or not own or any(token.kind == "negator" for token in asked.tokens):
        return False
    negators = [token.at for token in said.tokens if token.kind == "negator"]
    return any(0 < word.at - at <= _NEGATED_WITHIN for word in said.matches(own[-1]) for at in negators)


def _can_deny(lookup: Lookup, sentence: str) -> bool:
    """ "Shall not smoke" does not deny that there is a rule on smoking. Only "no rule" does."""
    question = lookup.column.question
    words, asked = words_of(sentence), lookup.terms - set(content_terms(" ".join(DOCUMENT_NOUNS), "en"))
    # Nor does "not without consent" deny that consent is needed.
    if (parts := _PROVISO.match(sentence)) and "without" not in words_of(question):
        rule, proviso = (set(content_terms(part, "en")) for part in parts.groups())
        if asked & (proviso - rule):
            return False
    if not _EXISTENCE.match(question):
        return True
    denied = (" ".join(words[at + 1 : at + 3]) for at, word in enumerate(words) if word in ("no", "without"))
    return any(asked.intersection(content_terms(phrase, "en")) for phrase in denied)


def _with_provision(lookup: Lookup, item: Evidence, yes_no: Literal["yes", "no"], doubtful: bool) -> Value:
    """The value is the whole sentence, with its lead-in if it is an item. The rest of the provision is cited."""
    found = provision(lookup.tools, item)
    said = {one.place: one.text for one in (*found.core, item) if one.place <= item.place or not one.text[0].isupper()}
    return Value(" ".join(said.values()), (item, *found.core, *found.items, *found.conditions), doubtful, yes_no)
