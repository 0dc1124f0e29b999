"""The short values of one document's cells: given outright, written by the chat model, or found by the reader."""

import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache

from engine.bench import Bench
from engine.check.figures import Figure
from engine.check.words import read
from engine.evidence.claims import checked
from engine.evidence.draft import claim_of, draft, sentences_of
from engine.evidence.gather import gather
from engine.evidence.outcome import decide
from engine.evidence.prompt import assemble, messages
from engine.evidence.units import Evidence
from engine.search.understand import Query
from engine.table.belief import believed
from engine.table.clause import can_settle, settling
from engine.table.column import FIGURE_SORTS, Column, column_of, figure_wanted
from engine.table.extraction import Value, extracted, fitting_figures
from engine.table.form import ask_model
from engine.table.holder import calls_for_name, declared, defined_parties, read_name
from engine.table.row import Row, Search
from engine.text.terms import WORD, content_terms

_BEFORE_SIGNATURES = 0.7  # A share of the excerpt's sentences.
_PASSAGES_READ = 4
_SENTENCES_READ = 8
_FIELD = re.compile(r"(?P<label>[^:：]{1,60})[:：]\s*(?P<value>.{0,120})")
_BLANK = re.compile(
    r"(?i)[\W_]*(?:n/?a|tb[acd]|not (?:stated|applicable|given|recorded|specified|provided)|unknown)?[\W_]*"
)


def values(row: Row, stop: threading.Event | None) -> Iterator[Value | None]:
    """For each of the row's columns in turn, until stopped. None is "not stated"."""
    outright: dict[str, Value | None] = {}
    for heading in row.headings:
        if stop and stop.is_set():
            return
        outright[heading] = _outright(row, heading)
    to_write = [heading for heading, value in outright.items() if not value and column_of(heading).sort != "yes or no"]
    excerpt = cache(lambda: row.excerpt(to_write))
    for heading, value in outright.items():
        if stop and stop.is_set():
            return
        search, column = row.search(heading), column_of(heading)
        if value:
            yield None if _BLANK.fullmatch(value.text) else value
        elif not _readable(row, search) or (column.sort == "yes or no" and not can_settle(row.bench)):
            yield _answered(row.bench, search, stop)
        elif column.sort == "yes or no":
            yield settling(row.bench, column, row.sentences(heading))
        elif row.bench.runtimes.has("chat"):
            yield _written(row, heading, excerpt(), stop)
        else:
            yield _read(row.bench, search, column)


def _readable(row: Row, search: Search) -> bool:
    """The extractive reader and the entailer know only English."""
    return search.query.language == row.document.card.language == "en" and row.bench.runtimes.has("extractor")


def _outright(row: Row, heading: str) -> Value | None:
    """What the document gives in the column's own words, which needs no chat model."""
    bench, search, column = row.bench, row.search(heading), column_of(heading)
    if field := _field(search.query, [item for group in (*search.found, *search.opening) for item in group]):
        return field
    if not _readable(row, search):
        return None
    if column.sort == "parties":
        return defined_parties(bench, search.opening)
    return declared(bench, row.document, search.question, column)


def _written(row: Row, heading: str, excerpt: Sequence[Evidence], stop: threading.Event | None) -> Value | None:
    bench, query, column = row.bench, row.search(heading).question, column_of(heading)
    spoken_of = {term for item in excerpt for term in content_terms(item.full_text, "en")}
    if column.sort == "names" and not set(content_terms(query.text, "en")) <= spoken_of:
        return None  # The model names someone whatever it is asked, and no other model can judge a list.
    doubt, reply = ask_model(bench, excerpt, column, stop)
    value = believed(bench, query, column, reply, doubt, excerpt)
    body = excerpt[: round(_BEFORE_SIGNATURES * len(excerpt))]
    if value and column.sort == "parties" and all(item not in body for item in value.evidence):
        # People who first appear at the end have most likely signed for the parties.
        doubt, reply = ask_model(bench, body, column, stop)
        return believed(bench, query, column, reply, doubt, body) or value
    return value


def _read(bench: Bench, search: Search, column: Column) -> Value | None:
    """With the extractive reader alone."""
    query, opening, found = search.question, search.opening, search.found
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
    if decide(bench, gathered) != "answer":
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
