"""Finds the chat model's reply for a cell in the document, and which words of it are the value."""

import re
from collections.abc import Sequence

from engine.check.names import names_in
from engine.check.words import Text, Token, normalise, read
from engine.evidence.claims import checked
from engine.evidence.draft import claim_of, sentences_of
from engine.evidence.units import Evidence
from engine.tasks.table.column import FIGURE_SORTS, Column
from engine.tasks.table.lookup import Lookup, Value
from engine.text.terms import content_terms

_PLACES_JUDGED = 2
_ABBREVIATED = re.compile(r"(?:\b(?:Inc|Co|Corp)|\.[^\W\d])\.$")
_LEAD_IN = re.compile(r"(?P<subject>The [^:]{1,60}?) (?:is|are|was|were|ends on|lasts for):?\s+")
_TAIL = re.compile(r" (?:is|are|was|were) (?P<subject>the [^,:]{1,60})$")
_DESCRIPTION = re.compile(r", (?:an?|who|which) .*")
_ASIDE = re.compile(r",? \(|[,;] (?!\d{4}\b|(?:Inc|LL[CP]|Ltd)\b|[A-Z]\.)")


def grounded(lookup: Lookup, reply: str, excerpt: Sequence[Evidence]) -> list[Value]:
    """The reply, or as much of it as passes the check, once for each place where it stands."""
    wordings = _wordings(lookup.column, reply, lookup.terms)
    found = ((words, find(lookup, words, excerpt)) for find in (_quoted, _paraphrased) for words in wordings)
    words, places = next(((words, places) for words, places in found if places), ("", []))
    return [Value(_whole_date(lookup.column, words, place[0]), place) for place in places]


def without_stop(words: str) -> str:
    """Without the punctuation that ends a sentence, but with that of "Inc." and "S.A."."""
    words = words.strip(" ,;:")
    return words if _ABBREVIATED.search(words) else words.strip(" ,;:.")


def read_as_phrase(words: str) -> Text:
    """As if in mid-sentence, so that a capital on the first word marks a name."""
    return read(f"by {words}", "en")


def _whole_date(column: Column, words: str, item: Evidence) -> str:
    """The model may give just the year of the document's date."""
    if column.sort != "date":
        return words
    dates = [figure.text for figure in column.figures(item.text) if words in figure.text]
    return dates[0] if len(dates) == 1 else words


def _wordings(column: Column, reply: str, asked: set[str]) -> list[str]:
    """The reply's first sentence, then parts of it, for the model likes to add what the document does not say."""
    sentence = next(iter(sentences_of(_bare(reply, asked))), "")
    words = _DESCRIPTION.sub("", _bare(without_stop(claim_of(sentence)), asked))
    alone = column.sort in FIGURE_SORTS and len(read(words, "en").figures) == 1  # Not in "two years after 1 May".
    figures = [figure.text for figure in column.figures(words)] if alone else []
    # "The Landlord" is no answer to "Who is the landlord?"
    return [part for part in (words, _ASIDE.split(words)[0], *figures) if set(content_terms(part, "en")) - asked]


def _bare(words: str, asked: set[str]) -> str:
    """Without the question repeated: "£25" for "The fee is £25"."""
    for found in (_LEAD_IN.match(words), _TAIL.search(words)):
        if found and asked & set(content_terms(found["subject"], "en")):
            return words.replace(found[0], "", 1)
    return words


def _quoted(lookup: Lookup, words: str, excerpt: Sequence[Evidence]) -> list[tuple[Evidence, ...]]:
    """Where the document has these very words. As part of something else, they must also pass the check."""
    exact = re.compile(rf"(?i)(?<![\w-])(?<!\d[.,]){re.escape(normalise(words))}(?![\w-]|[.,]\d)")
    holding = [item for item in excerpt if exact.search(normalise(item.text))]
    tokens = read(words, "en").tokens
    plain = [(item,) for item in holding if (not item.row or len(item.row.cells) <= 2) and _stands_in(tokens, item)]
    return [*plain[:_PLACES_JUDGED]] or _paraphrased(lookup, words, holding)


def _stands_in(tokens: Sequence[Token], item: Evidence) -> bool:
    """In this order and whole: not "£5" in "£5 million", nor "refundable" in "not refundable"."""
    ours = [token.key for token in tokens if token.kind != "mark"]
    theirs = [token for token in read_as_phrase(item.text).tokens if token.kind != "mark"]
    negated = {token.at + 1 for token in theirs if token.kind == "negator"}
    return any(
        (first.figure or first.at not in negated) and [token.key for token in theirs[at : at + len(ours)]] == ours
        for at, first in enumerate(theirs)
    )


def _paraphrased(lookup: Lookup, words: str, excerpt: Sequence[Evidence]) -> list[tuple[Evidence, ...]]:
    claim = checked(lookup.tools, words, excerpt, lookup.query)
    return [claim.evidence] if claim.supported else []


def grounded_names(lookup: Lookup, reply: str, excerpt: Sequence[Evidence]) -> Value | None:
    """Each name has to stand in the document, and cites the first place where it does. Nothing may be added."""
    asked = lookup.terms
    listed = "; ".join(filter(None, map(claim_of, _bare(reply, asked).split("\n"))))
    words = _bare(without_stop(re.sub(r" \([^()]*(?:\)|$)", "", listed)), asked)
    written, places = read_as_phrase(words), []
    # After "Mrs." a lone surname is read as the first word of a sentence.
    lone = [(token,) for token in written.content if token.kind == "word" and token.text.istitle()]
    for name in (*names_in(written), *lone):
        if (place := next((item for item in excerpt if _stands_in(name, item)), None)) is None:
            return None
        places.append(place)
    known = {key for place in places for key in read_as_phrase(place.text).keys}
    if any(token.key not in known for token in written.content):
        return None
    return Value(words, tuple({e.place: e for e in places}.values())) if places else None
