"""What there is to calculate on: the tables that a question may mean, and the whole of a provision."""

import gc
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from engine.calculate.dates import period_name
from engine.calculate.figures import operands_in
from engine.calculate.offer import Offer
from engine.calculate.question import Question
from engine.evidence.provision import line_of, outline_of, provision
from engine.evidence.screening import screened
from engine.evidence.units import QUOTE_WIDTH, Evidence, evidence_in, row_text, sentences_in
from engine.library.records import Document
from engine.parsing.tables.extents import SHEETS, tables_in
from engine.parsing.tables.table import Table
from engine.search.tools import Tools
from engine.text.figures import figures_in
from engine.text.language import detect
from engine.text.plain import plain
from engine.text.terms import content_terms

_PASSAGES, _LINES, _OPENING = 5, 3, 12


class Place(NamedTuple):
    document: Document
    page: int = 1
    stretch: range | None = None  # Of the page's text. None where nothing else is in question.

    def holds(self, table: Table) -> bool:
        return any(page == self.page and (not self.stretch or start in self.stretch) for page, start in table.places)


def is_sheet(document: Document) -> bool:
    return document.file.lower().endswith(SHEETS)


def by_keywords(tools: Tools, question: str, among: Sequence[Document]) -> Place | None:
    """The sheet, table or chart that the question's words point to. It takes no model."""
    documents, only = {one.id: one for one in among}, among[0] if len(among) == 1 else None
    if only and is_sheet(only):
        return Place(only)
    terms = content_terms(question, language := detect(question, [one.card.language for one in among]))
    hits = tools.library.index.keyword(terms, _PASSAGES, documents) if among else []
    if only and only.pages == 1 and only.figure_pages:
        page = tools.library.page(only.id, 1)
        if not hits or 2 * sum(one.end - one.start for one in page.blocks if one.figure) > len(page.text):
            return Place(only)
    held = [len({*terms} & {*content_terms(hit.passage.full_text, language)}) for hit in hits]
    for hit, count in zip(hits, held, strict=True):
        passage, document = hit.passage, documents[hit.document_id]
        if (passage.table or is_sheet(document)) and count >= held[0]:
            return Place(document, passage.page, range(passage.start, passage.end))
    return None


def has_rule(tools: Tools, text: str, among: Sequence[Document]) -> bool:
    """Whether the question gives a figure to work on, or its words lead to a period in a document with a date."""
    language, documents = detect(text, [one.card.language for one in among]), {one.id: one for one in among}
    hits = tools.library.index.keyword(content_terms(text, language), _LINES, documents) if among else []
    found = [one for hit in hits for one in figures_in(plain(hit.passage.full_text), language)]
    if not hits or Question(text, language).given:
        return bool(found)
    dated = documents[hits[0].document_id].card.date or any(one.dates and all(one.dates[0]) for one in found)
    return bool(dated) and any(map(period_name, found))


def offers_at(tools: Tools, place: Place, text: str, language: str, stopped: Callable[[], bool]) -> list[Offer]:
    """The tables that may be meant, the likeliest first. In a workbook, that is any."""
    document, offers = place.document, []
    for table in tools.open_documents.tables(document, partial(_tables_of, tools, document, stopped), stopped):
        if table.items and table.columns and (is_sheet(document) or place.holds(table)):
            slashed = (one.dates[1] for one in table.columns if one.kind == "date" and "/" in one.distinct[0])
            offers.append(Offer(table, Question(text, language, next(slashed, None))))
    return sorted(offers, key=lambda one: (one.fit, place.holds(one.table), len(one.table.items)), reverse=True)


def _tables_of(tools: Tools, document: Document, stopped: Callable[[], bool]) -> list[Table]:
    gc.disable()  # A long sheet is a million objects without cycles, and looking for some would triple the time.
    try:
        pages = takewhile(lambda _: not stopped(), tools.library.pages(document.id))
        return tables_in(pages, document.card.language, is_sheet(document))
    finally:
        gc.enable()


def quoting(tools: Tools, document: Document, table: Table) -> Callable[[int], Evidence]:
    page_of = cache(partial(tools.library.page, document.id))

    def quote(row: int) -> Evidence:
        page = page_of(table.places[row][0])
        block = page.block_at(table.places[row][1]) or page.blocks[-1]
        end = min(block.end, block.start + QUOTE_WIDTH)
        return Evidence(document, page, block.start, end, row_text(page, block), "", table.title, row=block)

    return cache(quote)


def starting_points(tools: Tools, rule: Evidence, question: Question) -> list[Evidence]:
    """A period runs from a date that often stands elsewhere: in the term's clause, or the document's opening."""
    document = rule.document
    if any(one.dates for one in question.figures) or not any(one.figure.kind == "time" for one in operands_in(rule)):
        return []
    hits = tools.library.index.keyword(content_terms(rule.text, document.card.language), _PASSAGES, [document.id])
    near = [
        e for one in hits for e in evidence_in(document, tools.library.page(document.id, one.passage.page), one.passage)
    ]
    opening = [one for line in outline_of(tools, rule).lines[:_OPENING] for one in sentences_in(document, line)]
    dated = [line for line in (*opening, *near) if any(one.date for one in operands_in(line))][:1]
    terms = question.terms_of(rule.text)
    timed = [line for line in near if any(one.date or one.figure.kind == "time" for one in operands_in(line))]
    shared = {line.place: len(terms & question.terms_of(f"{line.heading} {line.text}")) for line in timed}
    timed = sorted((line for line in timed if shared[line.place] > 0), key=lambda line: -shared[line.place])
    return screened([*timed[:_LINES], *dated], tools.runtimes)[0] if dated else []


def provisions(tools: Tools, cited: Sequence[Evidence]) -> tuple[list[Evidence], list[Evidence]]:
    """All that stands with these lines, and those of it that qualify them."""
    lines, conditions = list[Evidence](), list[Evidence]()
    for line in cited:
        found, own = provision(tools, line), line_of(tools, line)
        paragraph = outline_of(tools, line).paragraph(own) if own else ()
        lines += [
            *(quote for one in paragraph for quote in sentences_in(line.document, one)),
            *found.core,
            *found.items,
        ]
        conditions += found.conditions
    return list({line.place: line for line in (*lines, *conditions)}.values()), conditions
