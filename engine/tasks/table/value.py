"""A cell's short value: given outright, found by the extractive reader, or, where that is unsure, by the chat model."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from engine.calibration.decisions import Decision
from engine.check.words import read
from engine.evidence.claims import checked
from engine.evidence.draft import claim_of, draft, sentences_of
from engine.evidence.outcome import decide
from engine.evidence.prompt import assemble, messages, within_budget
from engine.evidence.provision import provision
from engine.evidence.units import Evidence
from engine.search.rank import coverage
from engine.tasks.table.column import FIGURE_SORTS, NAME_SORTS, figure_wanted
from engine.tasks.table.grounding import grounded, grounded_names, read_as_phrase, without_stop
from engine.tasks.table.lookup import Lookup, Value
from engine.tasks.table.outright import outright
from engine.tasks.table.prompts import value_from
from engine.text.dates import dates_in, spelled
from engine.text.terms import content_terms

READ = Decision("cell value", ("reranker", "extractor", "entailer"))
WRITTEN = Decision("cell value:written", ("reranker", "extractor", "entailer", "chat"))
READER_SUFFICES = 0.8  # From this chance on the chat model is spared.
_KEPT, _SURE, _NEAR = 0.5, 0.75, 0.25  # Between the last two a cell is doubtful, whether it is filled or left empty.
_ON_THE_SUBJECT = 0.5  # Of the question's words, where no chat model has had a second look.
_NAMES_DOUBT = 0.1  # The reader and the entailer cannot judge a list, so there is nothing to fit.
_SENTENCES_READ, _READINGS_JUDGED = 5, 2
_OTHER_WORDS = -8.0  # The highest margin that counts when the reader points to something else in the sentence.
_CLEARLY_BEHIND = 9.0  # Of the reranker's logit. Beside a sentence that fits, such a one only costs time.
_CONTEXT_CHARACTERS = 150
_MARGIN_RANGE, _LEAST_DOUBT = 12.0, 0.001
_RATE = re.compile(r" (?:an?|per|each|every) (?:calendar )?(?:hour|day|week|month|quarter|year|annum)\b")


def value_of(lookup: Lookup) -> Value:
    found = _found(lookup)
    return _with_plain_date(found) if lookup.in_english else found


def _with_plain_date(value: Value) -> Value:
    """A date in figures or cut short is written out, for those who read the table may not read it as its writer did."""
    text = value.text or ""
    date = next((one for one in dates_in(text, "en") if one.end - one.start == len(text)), None)
    if not date or len(set(date.readings)) > 1:
        return replace(value, doubtful=value.doubtful or bool(date))
    year, month, day = date.readings[0]
    if not (year and month and day) or (whole := spelled(year, month, day)).split()[1].upper() in text.upper():
        return value
    return replace(value, text=whole)


def _found(lookup: Lookup) -> Value:
    column, writes = lookup.column, lookup.tools.runtimes.has("chat")
    if given := outright(lookup):
        return given
    if not lookup.in_english:
        return answered(lookup)
    if column.sort in NAME_SORTS and writes:
        return _names(lookup)
    sentences = candidates(lookup)
    read = _read(lookup, sentences[:_SENTENCES_READ])
    likeliest = sorted(
        (item for item in read if _could_answer(lookup, item.span, item)),
        key=lambda e: -(e.margin or 0) - (e.relevance or 0),
    )
    found = [Value(item.span, (item,)) for item in likeliest[:_READINGS_JUDGED]]
    chance, best = _best(lookup, READ, found, read, {})
    if writes and sentences and chance < READER_SUFFICES:
        top = max(item.relevance or 0.0 for item in sentences)
        excerpt = _excerpt(lookup, [e for e in sentences if top < 0 or (e.relevance or 0.0) > top - _CLEARLY_BEHIND])
        doubt, reply = value_from(lookup.tools, excerpt, column, lookup.stop)
        found = [one for one in grounded(lookup, reply, excerpt) if _could_answer(lookup, one.text, one.evidence[0])]
        unread = [one.evidence[0] for one in found if all(one.evidence[0].place != item.place for item in read)]
        written = _best(
            lookup, WRITTEN, found, [*read, *_read(lookup, unread)], {"doubt": math.log(doubt + _LEAST_DOUBT)}
        )
        chance, best = written if found else (_NEAR if chance >= _KEPT else 0.0, best)
    if chance < _KEPT:
        # Silence is a claim too, and a sentence with the question's words may answer in a way that was missed.
        nearest = max((coverage(lookup.query, item.full_text, "en") for item in read), default=0.0)
        return Value(None, doubtful=chance >= _NEAR or nearest >= (1.0 if writes else _ON_THE_SUBJECT))
    conditions = provision(lookup.tools, best.evidence[0]).conditions
    # The models often take an instalment for the whole.
    rivals = column.sort == "money" and len({one.value for one in column.figures(best.evidence[0].text)}) > 1
    return replace(best, evidence=(*best.evidence, *conditions), doubtful=chance < _SURE or rivals)


def candidates(lookup: Lookup) -> list[Evidence]:
    """Best first. Where a figure is asked for, the sentences that have one of its sort lead."""
    column = lookup.column
    if column.sort not in FIGURE_SORTS:
        return lookup.best_sentences(lookup.opening[:_SENTENCES_READ])
    fitting = [item for item in (*lookup.opening, *lookup.nearby) if column.figures(item.text)]
    best = lookup.best_sentences(fitting[: 2 * _SENTENCES_READ])
    return sorted(best, key=lambda item: item is not best[0] and not column.figures(item.text))


def _excerpt(lookup: Lookup, sentences: Sequence[Evidence]) -> list[Evidence]:
    """No more than an answer may read, in reading order."""
    shown = within_budget(lookup.tools, [replace(item, context="") if not item.row else item for item in sentences])
    return [
        item for item in sorted(sentences, key=lambda item: item.place) if any(item.place == e.place for e in shown)
    ]


def _read(lookup: Lookup, sentences: Sequence[Evidence]) -> list[Evidence]:
    """Each with the reader's answer. They are read one by one, without titles, which it takes for answers."""
    leads = [f"{item.context[-_CONTEXT_CHARACTERS:]} ".lstrip() for item in sentences]
    texts = [f"{lead}{item.text.rstrip('.')}." for lead, item in zip(leads, sentences, strict=True)]
    spans = lookup.tools.runtimes.extract(lookup.column.question, texts)
    return [
        replace(
            item, span=_whole(text[span.start : span.end], item.text) * (span.start >= len(lead)), margin=span.margin
        )
        for item, lead, text, span in zip(sentences, leads, texts, spans, strict=True)
    ]


def _whole(words: str, sentence: str) -> str:
    """The reader sometimes stops short of a currency sign, a unit, a year or a rate's period."""
    words = without_stop(words).removeprefix("/s/").strip()
    start = sentence.find(words)
    for figure in read(sentence, "en").figures:
        if (
            figure.start <= start
            and start + len(words) <= figure.end
            and words in figure.text
            and figure.text in sentence
        ):
            rate = _RATE.match(sentence, figure.end)
            return figure.text + (rate[0] if rate else "")
    return words


def _could_answer(lookup: Lookup, words: str | None, item: Evidence) -> bool:
    said = set(content_terms(words or "", "en"))
    if not words or said <= lookup.terms:
        return False  # "The Landlord" is no answer to "Who is the landlord?"
    if item.text.lower().startswith("/s/") and "sign" not in lookup.terms:
        return False  # A signature does not say in what capacity it was given.
    role, label = lookup.column.role.casefold(), item.text.rpartition(": ")[0].casefold()
    if role and role not in label and set(content_terms(label, "en")) == lookup.terms:
        return False  # "Insured" and "Insurer" have one stem, and the models take them for one word.
    if lookup.column.role and lookup.column.asks_who and not _is_name(words):
        return False  # Nor does "an independent engineer" say who.
    return words != item.span or checked(lookup.tools, words, [item], lookup.query).supported


def _is_name(words: str) -> bool:
    tokens = [token for token in read_as_phrase(words).content if not token.figure]
    return 2 * sum(not token.text.islower() for token in tokens) > len(tokens)


def _best(
    lookup: Lookup, decision: Decision, found: Sequence[Value], read: Sequence[Evidence], more: dict[str, float]
) -> tuple[float, Value]:
    store = lookup.tools.runtimes.store
    chances = [decision.chance(store, _signals(lookup, one, read) | more, one.text or "") for one in found]
    return max(zip(chances, found, strict=True), key=lambda pair: pair[0], default=(0.0, Value(None)))


def _signals(lookup: Lookup, value: Value, read: Sequence[Evidence]) -> dict[str, float]:
    column, words = lookup.column, value.text or ""
    item = next(item for item in read if item.place == value.evidence[0].place)
    ours, theirs = (set(content_terms(text, "en")) for text in (words, item.span))
    agrees = 2 * len(ours & theirs) >= min(len(ours), len(theirs)) > 0
    margin = max(-_MARGIN_RANGE, min(_MARGIN_RANGE, item.margin or 0.0))
    entailed = 0.5
    if column.statement:
        premise = f"{item.context} {item.text}".strip()
        entailed = lookup.tools.runtimes.entail([(premise, column.statement.replace("{}", words))])[0][0]
    return {
        "margin": margin if agrees else min(margin, _OTHER_WORDS),
        "entailed": entailed,
        "relevance": item.relevance or 0.0,
        "behind the best sentence": max(one.relevance or 0.0 for one in read) - (item.relevance or 0.0),
        "coverage": coverage(lookup.query, item.full_text, "en"),
        "of another sort": float(column.sort in FIGURE_SORTS and not column.figures(words)),
        "particular": float(not words.islower() or any(map(str.isdigit, words)) or bool(column.figures(words))),
        "repeats the question": len(ours & lookup.terms) / max(1, len(ours)),
    }


def _names(lookup: Lookup) -> Value:
    """Parties stand in the opening. Those who first appear beside a signature have most likely signed for them."""
    parties = lookup.column.sort == "parties"
    unsigned = [item for item in lookup.opening if not item.text.lower().startswith(("signed", "/s/", "by:"))]
    excerpt = _excerpt(lookup, unsigned if parties else candidates(lookup))
    if not parties and not lookup.terms <= {term for item in excerpt for term in content_terms(item.full_text, "en")}:
        return Value(None)  # The model names someone whatever it is asked.
    doubt, reply = value_from(lookup.tools, excerpt, lookup.column, lookup.stop)
    found = grounded_names(lookup, reply, excerpt) if reply and doubt < _NAMES_DOUBT else None
    return found or Value(None, doubtful=bool(reply))


def answered(lookup: Lookup, shorten: bool = True) -> Value:
    """As an ordinary answer is made, for what the English reader cannot do. The quote stands in for a failed one."""
    tools, query, gathered = lookup.tools, lookup.query, lookup.gathered
    outcome = decide(tools, gathered)
    best = next((item for item in gathered.evidence if not item.is_heading), None)
    if outcome != "answer" or not best:
        return Value(None, doubtful=outcome == "unsure")
    asked, wanted = read(query.asked, query.language).keys, figure_wanted(query.asked)
    tokens = read(best.text, best.document.card.language).tokens
    figures = [token.figure for token in tokens if token.figure and not token.figure.weak and token.key not in asked]
    if shorten and wanted and len(figures) == 1 and (figures[0].kind == "date") == (wanted == "date"):
        return Value(figures[0].text, (best,))
    if shorten and tools.runtimes.has("chat"):
        shown = assemble(tools, gathered.evidence)
        written = sentences_of("".join(draft(tools, messages(query, shown), lookup.stop)))
        if written and (claim := checked(tools, written[0], shown, query)).supported:
            return Value(claim_of(claim.text), claim.evidence)
    return Value(best.text, (best,), doubtful=True)
