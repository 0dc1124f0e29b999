"""One short value from one document: a labelled field, the extractive reader's span, or the chat model's words."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace

from engine.answer.belief import believed
from engine.answer.check.figures import Figure
from engine.answer.check.words import read
from engine.answer.column import FIGURE_SORTS, NAME_SORTS, Column, column_of, figure_wanted
from engine.answer.draft import claim_of, draft, sentences_of
from engine.answer.evidence import Evidence
from engine.answer.extraction import Value, extracted, fitting_figures
from engine.answer.form import ask_model
from engine.answer.gather import gather
from engine.answer.holder import calls_for_name, declared, defined_parties, read_name
from engine.answer.outcome import decide
from engine.answer.prompt import assemble, messages
from engine.answer.row import Row, Search
from engine.answer.traits import is_sentence
from engine.answer.write import checked
from engine.bench import Bench
from engine.search.understand import Query
from engine.text.terms import WORD, content_terms

# The chat model's chance of refusing, below which the document is taken to speak of the matter, and surely to state it.
_SOME_DOUBT, _NO_DOUBT = 0.06, 0.01
_PASSAGES_READ = 4
_SENTENCES_READ = 8
_FIELD = re.compile(r"(?P<label>[^:：]{1,60})[:：]\s*(?P<value>.{0,120})")
_BLANK = re.compile(
    r"(?i)[\W_]*(?:n/?a|tb[acd]|not (?:stated|applicable|given|recorded|specified|provided)|unknown)?[\W_]*"
)


def find_value(row: Row, heading: str, stop: threading.Event | None) -> Value | None:
    bench, document, column, search = row.bench, row.document, column_of(heading), row.search(heading)
    query, opening, found = search.query, search.opening, search.found
    if field := _field(query, [item for group in (*found, *opening) for item in group]):
        return None if _BLANK.fullmatch(field.text) else field
    if not query.language == document.card.language == "en" or not bench.runtimes.has("extractor"):
        return _answered(bench, search, stop)
    query = replace(query, text=column.questions[0])
    if value := declared(bench, document, query, column):
        return value
    if column.sort == "parties" and (value := defined_parties(bench, opening)):
        return value
    if not bench.runtimes.has("chat"):
        return _answered(bench, search, stop) if column.sort == "yes or no" else _read(bench, query, column, search)
    doubt, reply = ask_model(row, column, stop)
    if column.sort == "yes or no":  # A small model says yes to nearly anything, so the document speaks for itself.
        best = next((item for item in row.best_sentences(heading) if item.row or is_sentence(item)), None)
        return Value(best.text, (best,)) if best and doubt < _SOME_DOUBT else None
    if value := believed(bench, query, column, reply, doubt, row.excerpt):
        return value
    return _read(bench, query, column, search) if doubt < _NO_DOUBT and column.sort not in NAME_SORTS else None


def _read(bench: Bench, query: Query, column: Column, search: Search) -> Value | None:
    """With the extractive reader alone."""
    opening, found = search.opening, search.found
    if calls_for_name(bench, column):
        return read_name(bench, query, column, opening, found)
    if column.sort not in FIGURE_SORTS:
        return extracted(bench, query, column, [*found[:_PASSAGES_READ], *opening])
    # Sentences are read one by one, and only those with a figure of the right sort, which leaves little to mistake.
    first, best = (
        [[e] for group in groups for e in group if fitting_figures(column, e.text)] for groups in (opening, found)
    )
    fitting = [*first[: _SENTENCES_READ // 2], *best[:_SENTENCES_READ]]
    return extracted(bench, query, column, fitting) or extracted(bench, query, column, found[:2])


def _field(query: Query, evidence: Sequence[Evidence]) -> Value | None:
    """A line such as "Policy number: 4471" whose label has just the column's words."""
    for item in evidence:
        language = item.document.card.language
        field = _FIELD.fullmatch(item.text)
        if not field or (item.row and len(item.row.cells) > 2):
            continue
        label = _words(field["label"], language)
        # A label with nothing after it may have its value on the lines below, which the reader will see.
        if label and label == _words(query.asked, language) and field["value"]:
            return Value(field["value"].rstrip(".。"), (item,))
    return None


def _words(label: str, language: str) -> set[str]:
    """Stems, except in English, where the insurer and the insured would be one."""
    if language != "en":
        return set(content_terms(label, language))
    return {word.casefold().removesuffix("s") for word in WORD.findall(label) if content_terms(word, language)}


def _only_figure(query: Query, item: Evidence) -> Figure | None:
    """When a figure is asked for and the evidence has just one, nothing needs writing."""
    asked = read(query.asked, query.language).keys
    tokens = read(item.text, item.document.card.language).tokens
    figures = [token.figure for token in tokens if token.figure and not token.figure.weak and token.key not in asked]
    if len(figures) != 1 or not (wanted := figure_wanted(query.asked)):
        return None
    return figures[0] if (figures[0].kind == "date") == (wanted == "date") else None


def _answered(bench: Bench, search: Search, stop: threading.Event | None) -> Value | None:
    """As an ordinary answer is made, for what the English reader cannot do. The quote stands in for a failed one."""
    query = search.query
    gathered = gather(bench, query, search.ranked, search.trace, read=False)
    if decide(gathered) != "answer":
        return None
    best = gathered.evidence[0]
    if figure := _only_figure(query, best):
        return Value(figure.text, (best,))
    if bench.runtimes.has("chat"):
        shown = assemble(bench, gathered.evidence)
        written = sentences_of("".join(draft(bench, messages(query, shown), False, stop)))
        if written and (claim := checked(bench, written[0], shown, query)).supported:
            return Value(claim_of(claim.text), claim.evidence)
    return Value(best.text, (best,))
