"""One column's search of one document. It is the search and the gathering that an answer has, and the opening."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from engine.evidence.gather import Gathered, gather
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, evidence_in, for_years
from engine.library.records import Document
from engine.parsing.pages import Page, Passage
from engine.search.rank import Ranked, relevance
from engine.search.records import Request
from engine.search.search import begin, retrieve
from engine.search.tools import Tools
from engine.tasks.table.column import Column
from engine.text.dates import years_in
from engine.text.terms import content_terms

# A document says at its start whom and what it is about, seldom in a question's words, so that is always read.
_OPENING_CHARACTERS, _OPENING_PAGES = 1500, 3
_PASSAGES_NEARBY = 6
_TITLE_CHARACTERS = 80


@dataclass(frozen=True)
class Value:
    text: str | None  # None is "not stated".
    evidence: tuple[Evidence, ...] = ()
    doubtful: bool = False
    yes_no: Literal["yes", "no"] | None = None


class Lookup:
    """Nothing is searched until it is needed."""

    def __init__(self, tools: Tools, document: Document, column: Column, stop: threading.Event | None) -> None:
        self.tools, self.document, self.column, self.stop = tools, document, column, stop
        self._trace = begin(tools, Request(column.heading, (document.id,)))
        self.query = self._trace.queries[0]
        self.asked = self.query.asked
        # The extractive reader and the entailer know only English.
        knows = all(map(tools.runtimes.has, ("reranker", "extractor", "entailer")))
        self.in_english = knows and self.query.language == document.card.language == "en"
        if self.in_english and (not self.query.names or column.question.rstrip("?") != column.heading.rstrip("?")):
            self.query = replace(self.query, text=column.question, focus=column.question)
        if self.in_english and column.example:
            self.query = replace(self.query, focus=f"{self.query.focus} {column.example}")
        self.terms = set(content_terms(self.query.text, self.query.language))

    @cached_property
    def ranked(self) -> list[Ranked]:
        return retrieve(self.tools, self.query, self._trace)

    @cached_property
    def gathered(self) -> Gathered:
        return gather(self.tools, self.query, self.ranked, self._trace, read=False)

    @cached_property
    def nearby(self) -> list[Evidence]:
        """Every sentence and row of the best passages."""
        return [item for one in self.ranked[:_PASSAGES_NEARBY] for item in self.sentences_of(one.hit.passage)]

    @cached_property
    def opening(self) -> list[Evidence]:
        """The first sentences, and those that first name the parties."""
        found: list[Evidence] = []
        left, names = _OPENING_CHARACTERS, {name for _, name in self.document.card.parties}
        for number in range(1, min(self.document.pages, _OPENING_PAGES) + 1):
            page = self.tools.library.page(self.document.id, number)
            for item in evidence_in(self.document, page, _passage(page, 0, 4 * _OPENING_CHARACTERS)):
                named = {name for name in names if name in " ".join(item.text.split())}
                found += [item] if left > 0 or named else []
                left, names = left - len(item.text), names - named
            if left <= 0 and not names:
                break
        return self._usable(found)

    def sentences_of(self, passage: Passage) -> list[Evidence]:
        page = self.tools.library.page(self.document.id, passage.page)
        return self._usable(evidence_in(self.document, page, passage))

    def sentence_at(self, page: Page, offset: int) -> Evidence | None:
        block = page.block_at(offset)
        sentences = self.sentences_of(_passage(page, block.start, block.end)) if block else []
        return next((item for item in sentences if item.start <= offset < item.end), None)

    def best_sentences(self, others: Sequence[Evidence] = ()) -> list[Evidence]:
        """What was gathered and the `others`, by the reranker's logit. No heading is among them."""
        found = {item.place: _as_field(item) for item in self.gathered.evidence}
        new = list({item.place: item for item in others if item.place not in found}.values())
        logits = relevance(self.tools, self.query, [e.full_text for e in new], [self.document] * len(new), False) or []
        scored = [*found.values(), *(replace(e, relevance=logit) for e, logit in zip(new, logits, strict=True))]
        return sorted((item for item in scored if not is_title(item)), key=lambda item: -(item.relevance or 0.0))

    def _usable(self, evidence: list[Evidence]) -> list[Evidence]:
        return [for_years(_as_field(item), self.query.years) for item in screened(evidence, self.tools.runtimes)[0]]


def own_title(item: Evidence) -> str:
    """Of its clause or section. A first paragraph that passes for the document's title is none."""
    title = item.heading.rpartition(" › ")[2]
    return "" if item.text.rstrip(".") in title or len(title) > _TITLE_CHARACTERS else title


def is_title(item: Evidence) -> bool:
    """A heading, or a clause's number with a few capitalised words."""
    words = item.words.split()
    capitalised = len(words) <= 6 and all(not word.islower() for word in words if len(word) > 3)
    numbered = item.text[0].isdigit() or item.words.rstrip(".") in item.heading
    return not item.row and (item.is_heading or (bool(item.words != item.text and numbered and capitalised)))


def _as_field(item: Evidence) -> Evidence:
    """A row of two cells is a label and its value, whatever the columns are called, unless they name a period."""
    if not item.row or len(item.row.cells) != 2 or years_in(item.row.cells[1].heading):
        return item
    label, value = (item.page.text[cell.start : cell.end] for cell in item.row.cells)
    return replace(item, text=f"{label.rstrip(':')}: {value}")


def _passage(page: Page, start: int, end: int) -> Passage:
    """Unlike those in the index, it has the headings too."""
    end = min(end, len(page.text))
    return Passage(page.number, start, end, page.text[start:end], "", "", False, "")
