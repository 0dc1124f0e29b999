"""One short value from one document: a labelled field, the extractive reader's span, or the chat model's words."""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from engine.answer.check.figures import Figure
from engine.answer.check.names import names_in
from engine.answer.check.verdict import check_sentence
from engine.answer.check.words import read
from engine.answer.column import FIGURE_SORTS, Column, column_of, figure_wanted
from engine.answer.draft import claim_of, draft, sentences_of
from engine.answer.evidence import Evidence, evidence_in, for_years
from engine.answer.gather import gather
from engine.answer.outcome import decide
from engine.answer.prompt import assemble, messages
from engine.answer.screening import screened
from engine.answer.write import checked, source
from engine.bench import Bench
from engine.library.records import Document
from engine.reading.pages import Passage
from engine.search.rank import Ranked
from engine.search.records import Request
from engine.search.search import begin, retrieve
from engine.search.trace import Trace
from engine.search.understand import Query
from engine.search.wording import years_in
from engine.text.terms import content_terms

# A document says at its start whom and what it is about, seldom in a question's words, so that is always read.
_OPENING_PIECES, _PIECE_CHARACTERS = 3, 700
_PASSAGES_READ = 4
_SENTENCES_READ = 8
# Chosen on the tuning half of tests/benchmarks/tables. Between the reader's two margins the entailer decides.
_SURE, _HOPELESS = 6.0, -6.0
_ENTAILED = 0.6
_PARTICULAR, _ON_FIRST_PAGE = 6.0, 4.0  # Added to margins, to choose between answers. Set by reading four long reports.
_FIELD = re.compile(r"(?P<label>[^:：]{1,60})[:：]\s*(?P<value>.{0,120})")
_BLANK = re.compile(
    r"(?i)[\W_]*(?:n/?a|tb[acd]|not (?:stated|applicable|given|recorded|specified|provided)|unknown)?[\W_]*"
)


@dataclass(frozen=True)
class Value:
    text: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class _Reading:
    margin: float
    words: str
    evidence: Evidence


def find_value(bench: Bench, document: Document, heading: str, stop: threading.Event | None) -> Value | None:
    column = column_of(heading)
    trace = begin(bench, Request(heading, (document.id,)))
    query = trace.queries[0]
    ranked = retrieve(bench, query, trace)
    opening = _evidence(bench, document, query, islice(_opening(bench, document), _OPENING_PIECES))
    found = _evidence(bench, document, query, (item.hit.passage for item in ranked[: 2 * _PASSAGES_READ]))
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
    if column.sort not in FIGURE_SORTS:
        return _extracted(bench, query, column, [*found[:_PASSAGES_READ], *opening])
    # Sentences are read one by one, and only those with a figure of the right sort, which leaves little to mistake.
    first, best = ([[e] for group in groups for e in group if _fitting(column, e.text)] for groups in (opening, found))
    fitting = [*first[: _SENTENCES_READ // 2], *best[:_SENTENCES_READ]]
    return _extracted(bench, query, column, fitting) or _extracted(bench, query, column, found[:2])


def _opening(bench: Bench, document: Document) -> Iterator[Passage]:
    """The first lines in pieces that the reader takes at once. Unlike indexed passages they include the headings."""
    for number in range(1, min(document.pages, _OPENING_PIECES) + 1):
        page = bench.library.page(document.id, number)
        for start in range(0, len(page.text), _PIECE_CHARACTERS):
            if blocks := [block for block in page.blocks if start <= block.start < start + _PIECE_CHARACTERS]:
                end = min(blocks[-1].end, start + 2 * _PIECE_CHARACTERS)
                yield Passage(number, blocks[0].start, end, page.text[blocks[0].start : end], "", "", False, "")


def _evidence(bench: Bench, document: Document, query: Query, passages: Iterable[Passage]) -> list[list[Evidence]]:
    """The usable sentences and rows of each passage."""
    page_of = cache(bench.library.page)
    groups = (screened(evidence_in(document, page_of(document.id, p.page), p))[0] for p in passages)
    return [[for_years(_as_field(item), query.years) for item in group] for group in groups if group]


def _as_field(item: Evidence) -> Evidence:
    """A row of two cells is a label and its value, whatever the columns are called, unless they name a period."""
    if not item.row or len(item.row.cells) != 2 or years_in(item.row.cells[1].heading):
        return item
    label, value = (item.page.text[cell.start : cell.end] for cell in item.row.cells)
    return replace(item, text=f"{label.rstrip(':')}: {value}")


def _field(query: Query, evidence: Sequence[Evidence]) -> Value | None:
    """A line such as "Policy number: 4471" whose label has just the column's words."""
    for item in evidence:
        language = item.document.card.language
        field = _FIELD.fullmatch(item.text)
        if not field or (item.row and len(item.row.cells) > 2):
            continue
        label = set(content_terms(field["label"], language))
        # A label with nothing after it may have its value on the lines below, which the reader will see.
        if label and label == set(content_terms(query.asked, language)) and field["value"]:
            return Value(field["value"].rstrip(".。"), (item,))
    return None


def _fitting(column: Column, text: str) -> list[Figure]:
    kinds = {"date": ("date",), "money": ("amount",), "duration": ("time",)}.get(column.sort)
    figures = [figure for figure in read(text, "en").figures if not figure.weak]
    figures = [figure for figure in figures if (figure.kind in kinds if kinds else figure.kind != "date")]
    return [f for f in figures if f.unit or f.decimals or f.number >= 100] if column.sort == "money" else figures


def _extracted(bench: Bench, query: Query, column: Column, groups: Sequence[Sequence[Evidence]]) -> Value | None:
    for reading in sorted(_readings(bench, column, groups), key=_promise, reverse=True)[:3]:
        sources = [source(reading.evidence)]
        if (
            _believed(bench, query, column, reading)
            and check_sentence(reading.words, sources, None, query.text).supported
        ):
            return Value(reading.words, (reading.evidence,))
    return None


def _promise(reading: _Reading) -> float:
    """In a long document the reader finds some answer on every page, so its margin alone does not choose well."""
    words = read(f"by {reading.words}", "en").content
    particular = bool(words) and words[-1].kind != "word"  # "Ada Quill" rather than "our inspector".
    first_page = reading.evidence.page.number == 1
    subject = first_page and any(
        n.casefold() in reading.words.casefold() for n in reading.evidence.document.card.names[:1]
    )
    return reading.margin + _PARTICULAR * particular + _ON_FIRST_PAGE * (first_page + subject)


def _readings(bench: Bench, column: Column, groups: Sequence[Sequence[Evidence]]) -> list[_Reading]:
    groups = list({(group[0].page.number, group[0].start): group for group in groups}.values())
    lines = [[item.text.rstrip(".") + "." for item in group] for group in groups]
    leads = [f"{group[0].heading.rpartition(' › ')[2]}. {group[0].context} ".lstrip(". ") for group in groups]
    texts = [lead + " ".join(own) for lead, own in zip(leads, lines, strict=True)]
    best: dict[tuple[int, int], _Reading] = {}
    for question in column.questions:
        for at, span in enumerate(bench.runtimes.extract(question, texts)):
            start = len(leads[at])
            for item, line in zip(groups[at], lines[at], strict=True):
                words = line[max(0, span.start - start) : max(0, span.end - start)].strip(" ,;:.")
                words = words.removeprefix("/s/").strip()  # The mark of a typed signature.
                place = (item.page.number, item.start)
                if start <= span.start and words and (place not in best or best[place].margin < span.margin):
                    best[place] = _Reading(span.margin, _whole_figure(words, line), item)
                start += len(line) + 1
    return list(best.values())


def _whole_figure(words: str, line: str) -> str:
    """The reader sometimes stops short of a currency sign, a unit or a year."""
    start = line.find(words)
    around = [f for f in read(line, "en").figures if f.end - len(f.text) <= start and start + len(words) <= f.end]
    return around[0].text if around and words in around[0].text and around[0].text in line else words


def _believed(bench: Bench, query: Query, column: Column, reading: _Reading) -> bool:
    asked = set(content_terms(query.text, "en"))
    if set(content_terms(reading.words, "en")) <= asked:
        return False  # "The Landlord" is no answer to "Who is the landlord?"
    last = reading.words.split()[-1]
    if column.sort == "words" and last.islower() and set(content_terms(last, "en")) & asked:
        return False  # Nor is "our own surveyors" to "Surveyor".
    if column.sort in FIGURE_SORTS and not _fitting(column, reading.words):
        spelled_out = len(asked) > 1 and asked <= set(content_terms(reading.evidence.text, "en"))
        figures = [f for f in read(reading.words, "en").figures if f.kind not in ("time", "ordinal") and not f.weak]
        return reading.margin >= _SURE and (spelled_out or not figures)  # "On completion" is a date of sorts.
    if not _HOPELESS < reading.margin < _SURE or not column.statement or not bench.runtimes.has("entailer"):
        return reading.margin >= 0
    premise = f"{reading.evidence.context} {reading.evidence.text}".strip()
    return bench.runtimes.entail([(premise, column.statement.replace("{}", reading.words))])[0][0] >= _ENTAILED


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
