"""Reading a short value out of a document's sentences with the extractive reader, and deciding whether to trust it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from engine.bench import Bench
from engine.check.figures import Figure
from engine.check.verdict import check_sentence
from engine.check.words import Text, read
from engine.evidence.claims import source
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, evidence_in, for_years
from engine.library.records import Document
from engine.reading.pages import Passage
from engine.search.understand import Query
from engine.table.column import FIGURE_SORTS, Column
from engine.text.dates import years_in
from engine.text.terms import content_terms

# Chosen on the contracts of tests/benchmarks/tables. Between the reader's two margins the entailer decides.
_SURE, _HOPELESS = 6.0, -6.0
_ENTAILED = 0.6
_ABBREVIATED = re.compile(r"(?:\b(?:Inc|Co|Corp)|\.[^\W\d])\.$")
COVER_PAGES = 2  # The first may hold only a picture.
_PARTICULAR, _ON_FIRST_PAGE = 6.0, 4.0  # Added to margins, to choose between answers. Set by reading four long reports.


@dataclass(frozen=True)
class Value:
    text: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Reading:
    margin: float
    words: str
    evidence: Evidence


def usable(bench: Bench, document: Document, query: Query, passages: Iterable[Passage]) -> list[list[Evidence]]:
    """The usable sentences and rows of each passage."""
    page_of = cache(bench.library.page)
    groups = (screened(evidence_in(document, page_of(document.id, p.page), p), bench.runtimes)[0] for p in passages)
    return [[for_years(_as_field(item), query.years) for item in group] for group in groups if group]


def _as_field(item: Evidence) -> Evidence:
    """A row of two cells is a label and its value, whatever the columns are called, unless they name a period."""
    if not item.row or len(item.row.cells) != 2 or years_in(item.row.cells[1].heading):
        return item
    label, value = (item.page.text[cell.start : cell.end] for cell in item.row.cells)
    return replace(item, text=f"{label.rstrip(':')}: {value}")


def without_stop(words: str) -> str:
    """Without the punctuation that ends a sentence, but with that of "Inc." and "S.A."."""
    words = words.strip(" ,;:")
    return words if _ABBREVIATED.search(words) else words.strip(" ,;:.")


def read_as_phrase(words: str) -> Text:
    """As if in mid-sentence, so that a capital on the first word marks a name."""
    return read(f"by {words}", "en")


def fitting_figures(column: Column, text: str) -> list[Figure]:
    kinds = {"date": ("date",), "money": ("amount",), "duration": ("time",)}.get(column.sort)
    figures = [figure for figure in read(text, "en").figures if not figure.weak]
    figures = [figure for figure in figures if (figure.kind in kinds if kinds else figure.kind != "date")]
    return [f for f in figures if f.unit or f.decimals or f.number >= 100] if column.sort == "money" else figures


def extracted(bench: Bench, query: Query, column: Column, groups: Sequence[Sequence[Evidence]]) -> Value | None:
    return first_believed(bench, query, column, readings(bench, column, groups))


def first_believed(bench: Bench, query: Query, column: Column, found: Sequence[Reading]) -> Value | None:
    for reading in sorted(found, key=lambda reading: -_promise(query, reading))[:3]:
        sources = [source(reading.evidence)]
        if (
            _believed(bench, query, column, reading)
            and check_sentence(reading.words, sources, None, query.text).supported
        ):
            return Value(reading.words, (reading.evidence,))
    return None


def _promise(query: Query, reading: Reading) -> float:
    """In a long document the reader finds some answer on every page, so its margin alone does not choose well."""
    words = read_as_phrase(reading.words).content
    particular = bool(words) and words[-1].kind != "word"  # "Ada Quill" rather than "our inspector".
    first_page = reading.evidence.page.number == 1
    subject = first_page and any(
        n.casefold() in reading.words.casefold() for n in reading.evidence.document.card.names[:1]
    )
    in_its_words = reading.evidence.page.number <= COVER_PAGES and spells_out(query, reading.evidence)
    return reading.margin + _PARTICULAR * particular + _ON_FIRST_PAGE * (first_page + subject + 2 * in_its_words)


def spells_out(query: Query, evidence: Evidence) -> bool:
    asked = set(content_terms(query.text, "en"))
    return len(asked) > 1 and asked <= set(content_terms(evidence.text, "en"))


def readings(bench: Bench, column: Column, groups: Sequence[Sequence[Evidence]]) -> list[Reading]:
    groups = list({(group[0].page.number, group[0].start): group for group in groups}.values())
    lines = [[item.text.rstrip(".") + "." for item in group] for group in groups]
    leads = [f"{group[0].heading.rpartition(' › ')[2]}. {group[0].context} ".lstrip(". ") for group in groups]
    texts = [lead + " ".join(own) for lead, own in zip(leads, lines, strict=True)]
    best: dict[tuple[int, int], Reading] = {}
    for question in column.questions:
        for at, span in enumerate(bench.runtimes.extract(question, texts)):
            start = len(leads[at])
            for item, line in zip(groups[at], lines[at], strict=True):
                words = without_stop(line[max(0, span.start - start) : max(0, span.end - start)])
                words = words.removeprefix("/s/").strip()  # The mark of a typed signature.
                place = (item.page.number, item.start)
                if start <= span.start and words and (place not in best or best[place].margin < span.margin):
                    best[place] = Reading(span.margin, _whole_figure(words, line), item)
                start += len(line) + 1
    return list(best.values())


def _whole_figure(words: str, line: str) -> str:
    """The reader sometimes stops short of a currency sign, a unit or a year."""
    start = line.find(words)
    around = [f for f in read(line, "en").figures if f.end - len(f.text) <= start and start + len(words) <= f.end]
    return around[0].text if around and words in around[0].text and around[0].text in line else words


def _believed(bench: Bench, query: Query, column: Column, reading: Reading) -> bool:
    asked = set(content_terms(query.text, "en"))
    if set(content_terms(reading.words, "en")) <= asked:
        return False  # "The Landlord" is no answer to "Who is the landlord?"
    if reading.evidence.text.lower().startswith("/s/") and "sign" not in query.text.lower():
        return False  # A signature does not say in what capacity it was given.
    last = reading.words.split()[-1]
    if column.sort == "words" and last.islower() and set(content_terms(last, "en")) & asked:
        return False  # Nor is "our own surveyors" to "Surveyor".
    if column.sort in FIGURE_SORTS and not fitting_figures(column, reading.words):
        spelled_out = spells_out(query, reading.evidence)
        figures = [f for f in read(reading.words, "en").figures if f.kind not in ("time", "ordinal") and not f.weak]
        return reading.margin >= _SURE and (spelled_out or not figures)  # "On completion" is a date of sorts.
    if not _HOPELESS < reading.margin < _SURE or not column.statement or not bench.runtimes.has("entailer"):
        return reading.margin >= 0
    premise = f"{reading.evidence.context} {reading.evidence.text}".strip()
    return bench.runtimes.entail([(premise, column.statement.replace("{}", reading.words))])[0][0] >= _ENTAILED
