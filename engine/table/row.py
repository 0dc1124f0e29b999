"""What is read of one document to fill some of its cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

from engine.bench import Bench
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.reading.pages import Page, Passage
from engine.search.rank import Ranked
from engine.search.records import Request
from engine.search.search import begin, retrieve
from engine.search.trace import Trace
from engine.search.understand import Query
from engine.table.column import column_of
from engine.table.extraction import usable
from engine.text.sentences import sentence_spans

MOST_COLUMNS = 5  # Filled from one reading. More would outgrow the context that the chat model starts with.
# A document says at its start whom and what it is about, seldom in a question's words, so that is always read.
_OPENING_PIECES, _PIECE_CHARACTERS = 3, 700
_PASSAGES_FOUND = 8
_PASSAGES_RANKED = 4  # Whose sentences compete for a place in the excerpt.
_TITLE_LINES = 2
_MOST_CHARACTERS_A_TOKEN = 6
_SHARE = 0.8  # Of the tokens that an ordinary answer may read. docs/tables.md weighs time against accuracy.
_OF_CONTEXT = 0.5  # The rest of the chat model's context is for the form's examples, the question and the reply.


def tokens_a_cell(bench: Bench) -> int:
    tokens, model = _SHARE * bench.settings.evidence_tokens, bench.runtimes.store.chosen("chat")
    return round(min(tokens, _OF_CONTEXT * model.max_tokens / MOST_COLUMNS) if model and model.max_tokens else tokens)


@dataclass(frozen=True)
class Search:
    """One column's search of the document. Evidence is grouped by passage."""

    query: Query
    question: Query  # The same, with a bare label made into a question.
    trace: Trace
    ranked: Sequence[Ranked]
    opening: list[list[Evidence]]
    found: list[list[Evidence]]

    @property
    def opening_sentences(self) -> list[Evidence]:
        return [item for group in self.opening for item in group]


class Row:
    def __init__(self, bench: Bench, document: Document, headings: Sequence[str]) -> None:
        self.bench, self.document, self.headings = bench, document, headings
        self._searches: dict[str, Search] = {}

    def search(self, heading: str) -> Search:
        if heading not in self._searches:
            bench, document = self.bench, self.document
            trace = begin(bench, Request(heading, (document.id,)))
            query = trace.queries[0]
            ranked = retrieve(bench, query, trace)
            opening = usable(bench, document, query, islice(self._pieces(), _OPENING_PIECES))
            found = usable(bench, document, query, (item.hit.passage for item in ranked[:_PASSAGES_FOUND]))
            question = replace(query, text=column_of(heading).questions[0])
            self._searches[heading] = Search(query, question, trace, ranked, opening, found)
        return self._searches[heading]

    def excerpt(self, unanswered: Sequence[str]) -> list[Evidence]:
        """What the chat model is shown, in reading order. It reads this once for all the unanswered columns.

        A document that the row's columns can pay for together is shown whole. Of a longer one, each unanswered column
        spends its own share, taking turns to choose its best sentences.
        """
        share = tokens_a_cell(self.bench)
        budget = share * len(self.headings)
        search, pages = self.search(unanswered[0]), self._pages_if_short(_MOST_CHARACTERS_A_TOKEN * budget)
        lines = [item for group in usable(self.bench, self.document, search.query, pages) for item in group]
        if lines and len(self._within(budget, lines)) == len(lines):
            return lines
        title = search.opening_sentences[:_TITLE_LINES]
        turns = list(zip_longest(*map(self._best_sentences, unanswered)))
        chosen = [item for turn in (*turns[:1], title, *turns[1:]) for item in turn if item]
        return self._within(share * len(unanswered), chosen)

    def sentences(self, heading: str) -> list[Evidence]:
        """Of the column's best passages, and of the opening."""
        search = self.search(heading)
        return _distinct([item for group in (*search.found[:_PASSAGES_RANKED], *search.opening) for item in group])

    def _best_sentences(self, heading: str) -> list[Evidence]:
        search = self.search(heading)
        if column_of(heading).sort == "parties":
            return search.opening_sentences
        sentences = self.sentences(heading)
        if not self.bench.runtimes.has("reranker"):
            return sentences
        logits = self.bench.runtimes.rerank(search.question.text, [item.full_text for item in sentences])
        return [item for _, item in sorted(zip(logits, sentences, strict=True), key=lambda pair: -pair[0])]

    def _within(self, budget: int, wanted: Sequence[Evidence]) -> list[Evidence]:
        chosen, wanted = [], _distinct(wanted)
        for item, tokens in zip(wanted, self.bench.runtimes.count_tokens([e.text for e in wanted]), strict=True):
            if tokens < budget:
                chosen.append(item)
                budget -= tokens + 1
        return sorted(chosen, key=lambda item: (item.page.number, item.start))

    def _pages_if_short(self, characters: int) -> list[Passage]:
        pages = []
        for page in self.bench.library.pages(self.document.id):
            if (characters := characters - len(page.text)) < 0:
                return []
            pages.append(_passage(page, 0, len(page.text)))
        return pages

    def _pieces(self) -> Iterator[Passage]:
        """The document from its start, in pieces that the reader takes at once. Unlike passages they have headings."""
        for number in range(1, self.document.pages + 1):
            page = self.bench.library.page(self.document.id, number)
            for start in range(0, len(page.text), _PIECE_CHARACTERS):
                if blocks := [block for block in page.blocks if start <= block.start < start + _PIECE_CHARACTERS]:
                    first, end = blocks[0].start, blocks[-1].end
                    if end > (limit := start + 2 * _PIECE_CHARACTERS):  # Half a sentence may hold half a figure.
                        whole = sentence_spans(page.text[first:limit])[:-1]
                        end = first + whole[-1][1] if whole else limit
                    yield _passage(page, first, end)


def _passage(page: Page, start: int, end: int) -> Passage:
    return Passage(page.number, start, end, page.text[start:end], "", "", False, "")


def _distinct(evidence: Sequence[Evidence]) -> list[Evidence]:
    """The first of those that begin at one place."""
    first: dict[tuple[int, int], Evidence] = {}
    for item in evidence:
        first.setdefault((item.page.number, item.start), item)
    return list(first.values())
