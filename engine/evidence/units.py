"""A passage as the sentences or table rows that an answer can rest on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.library.records import Document
from engine.parsing.outline import Line, mark_of
from engine.parsing.pages import Block, Page, Passage
from engine.text.dates import years_in
from engine.text.sentences import is_finished, pieces, sentence_spans
from engine.text.terms import content_terms

QUOTE_WIDTH = 600
# A sentence that opens like this cannot be understood without the one before.
_LEANING = re.compile(
    r"(?:\S+ )?that \w|(?:\S+ ){0,3}?(?:he|she|it|they|his|her|its|their|this|these|those|such|there"
    r"|er|sie|es|sein\w*|ihr\w*|dies\w*)\b"
    r"|.{0,4}[他她它这那其该]",
    re.I,
)


@dataclass(frozen=True)
class Evidence:
    document: Document
    page: Page
    start: int
    end: int
    text: str  # How it reads alone. A row has its column headings beside its cells.
    heading: str
    context: str  # A pronoun's subject, a table's caption.
    score: float = 0.0
    relevance: float | None = None  # The reranker's logit.
    span: str = ""  # The words in it that the extractive reader takes for the answer,
    margin: float | None = None  # and by how much it prefers them to "no answer".
    row: Block | None = None

    @property
    def place(self) -> tuple[str, int, int]:
        """Tells quotes apart, and sorts them in reading order."""
        return self.document.id, self.page.number, self.start

    @property
    def words(self) -> str:
        """Without its clause number or bullet."""
        return self.text.removeprefix(mark_of(self.text))

    @property
    def is_heading(self) -> bool:
        """A heading, or the title with which a clause opens."""
        block = self.page.block_at(self.start)
        return bool(block and block.kind == "heading") or self.heading.endswith(self.text.rstrip(".:"))

    @property
    def label(self) -> str:
        """What a row is about: its cells that hold words rather than figures."""
        cells = re.split("[:;] ", self.text) if self.row else []
        worded = [self.page.text[cell.start : cell.end] for cell in self.row.cells[1:]] if self.row else []
        return " ".join([*cells[:1], *(text for text in worded if text[:1].isalpha())])

    @property
    def label_terms(self) -> set[str]:
        return {term for term in content_terms(self.label, self.document.card.language) if not term.isdigit()}

    @property
    def full_text(self) -> str:
        return "\n".join(part for part in (self.heading, self.context, self.text) if part)


def evidence_in(document: Document, page: Page, passage: Passage) -> list[Evidence]:
    found = []
    group = above = lead = ""
    for block in page.blocks:
        if block.start >= passage.end:
            break
        if block.kind != "row" or len(block.cells) == 1:
            group = page.text[block.start : block.end] if block.kind == "row" else ""
        first = page.text[block.cells[0].start : block.cells[0].end] if block.kind == "row" and block.cells else ""
        # A label printed once serves the rows below it that start with a figure.
        carried = above if first and not any(letter.isalpha() for letter in first) else ""
        above = carried or (first if any(letter.isalpha() for letter in first) else "")
        line = page.text[block.start : block.end] if block.kind == "paragraph" else ""
        leading, lead = (lead, lead) if mark_of(line) and not line.endswith(":") else ("", _lead_in(line))
        if block.end <= passage.start:
            continue
        if block.kind == "row" and block.cells and block.end - block.start <= QUOTE_WIDTH:
            caption = passage.context.rpartition("\n")[0]
            context = " ".join(part for part in (caption, group if len(block.cells) > 1 else "") if part)
            text = f"{carried} {row_text(page, block)}".lstrip()
            found.append(Evidence(document, page, block.start, block.end, text, passage.heading, context, row=block))
        else:
            sentences = _sentences(document, page, block, passage)
            found += [replace(item, context=item.context or leading) for item in sentences]
    return found


def sentences_in(document: Document, line: Line) -> list[Evidence]:
    """A line of the outline as quotes, under its true heading."""
    page, block, heading = line.page, line.block, line.path(document.card.title)
    if block.kind == "row" and block.cells and block.end - block.start <= QUOTE_WIDTH:
        return [Evidence(document, page, block.start, block.end, row_text(page, block), heading, "", row=block)]
    lead = _lead_in(line.lead_in.text) if line.lead_in else ""
    found = _sentences(document, page, block, Passage(page.number, block.start, block.end, "", heading, "", False, ""))
    found = found[1:] if line.title and len(found) > 1 and found[0].text.rstrip(".:").endswith(line.title) else found
    return [replace(item, context=item.context or lead) for item in found]


def whole_sentence(sentences: Sequence[Evidence], part: Evidence) -> list[Evidence]:
    """A long sentence is several quotes, and so is one that crosses a page."""
    if not (places := [at for at, item in enumerate(sentences) if item.place <= part.place]):
        return [part]
    first = last = places[-1]
    while first and not is_finished(sentences[first - 1].text):
        first -= 1
    while last + 1 < len(sentences) and not is_finished(sentences[last].text):
        last += 1
    return list(sentences[first : last + 1])


def leans(sentence: str) -> bool:
    return bool(_LEANING.match(sentence))


def _lead_in(paragraph: str) -> str:
    tail = paragraph[-QUOTE_WIDTH // 2 :]
    return tail[sentence_spans(tail)[-1][0] :] if tail.endswith((":", "：")) else ""


def for_years(evidence: Evidence, years: tuple[int, ...]) -> Evidence:
    """A row without the columns of other years than those asked about."""
    if not evidence.row or not years:
        return evidence
    dated = {cell: set(years_in(cell.heading)) for cell in evidence.row.cells}
    if not any(found & set(years) for found in dated.values()):
        return evidence
    cells = tuple(cell for at, (cell, found) in enumerate(dated.items()) if not at or not found or found & set(years))
    carried = evidence.text.removesuffix(row_text(evidence.page, evidence.row))
    return replace(evidence, text=carried + row_text(evidence.page, replace(evidence.row, cells=cells)))


def row_text(page: Page, row: Block) -> str:
    label, *others = (" ".join(page.text[cell.start : cell.end].split()) for cell in row.cells)
    values = "; ".join(f"{cell.heading} {value}".strip() for cell, value in zip(row.cells[1:], others, strict=True))
    return f"{label.rstrip(':')}: {values}" if values else label


def _sentences(document: Document, page: Page, block: Block, passage: Passage) -> list[Evidence]:
    offset = max(block.start, passage.start - QUOTE_WIDTH)
    text = page.text[offset : min(block.end, passage.end)]
    found, before = [], passage.context if block.start >= passage.start else ""
    for first, last in sentence_spans(text):
        for start, end in pieces(text, (first, last), QUOTE_WIDTH):
            sentence = text[start:end]
            if offset + end > passage.start:
                runs_on = start > first or (offset + start == passage.start and bool(passage.context))
                context = (passage.context or before) if runs_on else before if _LEANING.match(sentence) else ""
                found.append(Evidence(document, page, offset + start, offset + end, sentence, passage.heading, context))
            before = sentence
    return found
