"""One short value from one document: a labelled field, the extractive reader's span, or the chat model's words."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from engine.answer.check.figures import Figure
from engine.answer.check.names import names_in
from engine.answer.check.words import read
from engine.answer.column import FIGURE_SORTS, Column, column_of, figure_wanted
from engine.answer.draft import claim_of, draft, sentences_of
from engine.answer.evidence import Evidence
from engine.answer.extraction import Value, extracted, fitting_figures, usable
from engine.answer.gather import gather
from engine.answer.holder import calls_for_name, declared, read_name
from engine.answer.outcome import decide
from engine.answer.prompt import assemble, messages
from engine.answer.write import checked
from engine.bench import Bench
from engine.library.records import Document
from engine.reading.pages import Passage
from engine.search.rank import Ranked
from engine.search.records import Request
from engine.search.search import begin, retrieve
from engine.search.trace import Trace
from engine.search.understand import Query
from engine.text.terms import WORD, content_terms

# A document says at its start whom and what it is about, seldom in a question's words, so that is always read.
_OPENING_PIECES, _PIECE_CHARACTERS = 3, 700
_PASSAGES_READ = 4
_SENTENCES_READ = 8
_FIELD = re.compile(r"(?P<label>[^:：]{1,60})[:：]\s*(?P<value>.{0,120})")
_BLANK = re.compile(
    r"(?i)[\W_]*(?:n/?a|tb[acd]|not (?:stated|applicable|given|recorded|specified|provided)|unknown)?[\W_]*"
)


def find_value(bench: Bench, document: Document, heading: str, stop: threading.Event | None) -> Value | None:
    column = column_of(heading)
    trace = begin(bench, Request(heading, (document.id,)))
    query = trace.queries[0]
    ranked = retrieve(bench, query, trace)
    opening = usable(bench, document, query, islice(_opening(bench, document), _OPENING_PIECES))
    found = usable(bench, document, query, (item.hit.passage for item in ranked[: 2 * _PASSAGES_READ]))
    everything = list({(e.page.number, e.start): e for group in (*found, *opening) for e in group}.values())
    if field := _field(query, everything):
        return None if _BLANK.fullmatch(field.text) else field
    english = query.language == document.card.language == "en"
    if not english or column.sort == "yes or no" or not bench.runtimes.has("extractor"):
        return _answered(bench, query, column, ranked, trace, stop)
    query = replace(query, text=column.questions[0])
    if column.sort in ("names", "parties") and bench.runtimes.has("chat"):
        named = [item for group in opening for item in group] if column.sort == "parties" else []
        return _names(bench, query, column, [item for item in named + everything if not _is_heading(item)], stop)
    if column.role and (value := declared(bench, document, query, column)):
        return value
    if calls_for_name(bench, column):
        return read_name(bench, document, query, column, opening, found)
    if column.sort not in FIGURE_SORTS:
        return extracted(bench, query, column, [*found[:_PASSAGES_READ], *opening])
    # Sentences are read one by one, and only those with a figure of the right sort, which leaves little to mistake.
    first, best = (
        [[e] for group in groups for e in group if fitting_figures(column, e.text)] for groups in (opening, found)
    )
    fitting = [*first[: _SENTENCES_READ // 2], *best[:_SENTENCES_READ]]
    return extracted(bench, query, column, fitting) or extracted(bench, query, column, found[:2])


def _opening(bench: Bench, document: Document) -> Iterator[Passage]:
    """The first lines in pieces that the reader takes at once. Unlike indexed passages they include the headings."""
    for number in range(1, min(document.pages, _OPENING_PIECES) + 1):
        page = bench.library.page(document.id, number)
        for start in range(0, len(page.text), _PIECE_CHARACTERS):
            if blocks := [block for block in page.blocks if start <= block.start < start + _PIECE_CHARACTERS]:
                end = min(blocks[-1].end, start + 2 * _PIECE_CHARACTERS)
                yield Passage(number, blocks[0].start, end, page.text[blocks[0].start : end], "", "", False, "")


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


def _names(
    bench: Bench, query: Query, column: Column, evidence: Sequence[Evidence], stop: threading.Event | None
) -> Value | None:
    """The reader finds one stretch of text, and several names are seldom in one."""
    asked = set(content_terms(query.text, "en"))
    # The model names someone whatever it is asked, so it is shown only text that speaks of the role.
    speaking = [
        item for item in evidence if column.sort == "parties" or asked <= set(content_terms(item.full_text, "en"))
    ]
    shown = assemble(bench, list({item.text: item for item in speaking if _names_someone(item.text)}.values()))
    if not shown:
        return None
    text = "".join(draft(bench, messages(query, shown), False, stop)).strip()
    subject = re.escape(column.statement.rsplit(" ", 2)[0])
    words = re.sub(rf"(?i)^{subject} (?:are|were):? | (?:are|were) {subject}\.?$", "", text)
    claim = checked(bench, words, shown, query)
    if not claim.supported or not names_in(read(f"by {words}", "en")):
        return None
    return Value(words if re.search(r"\.\w\.$", words) else words.rstrip("."), claim.evidence)


def _is_heading(item: Evidence) -> bool:
    block = item.page.block_at(item.start)
    return block is not None and block.kind in ("heading", "columns") and ":" not in item.text


def _names_someone(text: str) -> bool:
    """One capitalised word is as often a defined term ("the Tenant"), unless a label or "and" sets it off."""
    names = names_in(read(text, "en"))
    return any(len(name) > 1 for name in names) or (bool(names) and bool(re.search(r": |\bbetween\b", text)))


def _only_figure(query: Query, item: Evidence) -> Figure | None:
    """When a figure is asked for and the evidence has just one, nothing needs writing."""
    asked = read(query.asked, query.language).keys
    tokens = read(item.text, item.document.card.language).tokens
    figures = [token.figure for token in tokens if token.figure and not token.figure.weak and token.key not in asked]
    if len(figures) != 1 or not (wanted := figure_wanted(query.asked)):
        return None
    return figures[0] if (figures[0].kind == "date") == (wanted == "date") else None


def _answered(
    bench: Bench, query: Query, column: Column, ranked: Sequence[Ranked], trace: Trace, stop: threading.Event | None
) -> Value | None:
    """As an ordinary answer is made, for what the English reader cannot do. The quote stands in for a failed one."""
    gathered = gather(bench, query, ranked, trace, read=False)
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
