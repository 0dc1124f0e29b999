"""Where paragraphs stand: their name for people, and citations of the lines that differ."""

import textwrap
from collections.abc import Iterator, Sequence

from engine.citing import LONGEST_QUOTE, citation_of
from engine.library.records import Document
from engine.matter.versions.paragraphs import Paragraph
from engine.records import Citation
from engine.text.sentences import Span, pieces, sentence_spans

_LONGEST_TITLE = 60


def place_of(paragraph: Paragraph) -> str:
    if paragraph.running:
        return "Header, footer or watermark"
    line = paragraph.lines[0]
    above = [line, *line.ancestors]
    # Above the outermost number stands the document's title, which says nothing of a clause.
    own = above[: max((at + 1 for at, one in enumerate(above) if one.number), default=len(above))]
    title = textwrap.shorten(next((one.title for one in own if one.title), ""), _LONGEST_TITLE, placeholder="…")
    return f"{line.clause} {title}".strip() or line.page.place_of(line.block.start)


def cited(document: Document, paragraphs: Sequence[Paragraph], spans: Sequence[Span], first: int) -> list[Citation]:
    """Numbered from `first`. `spans` are in the paragraphs' joined text. An empty one is where words were put in."""
    citations: list[Citation] = []
    offset = 0
    for paragraph in paragraphs:
        for line in paragraph.lines:
            own = [(a - offset, b - offset) for a, b in spans if a <= offset + len(line.text) and b >= offset]
            for start, end in _quotes(line.text, own):
                span = line.block.start + start, line.block.start + end
                citations.append(citation_of(first + len(citations), document, line.page, *span, place_of(paragraph)))
            offset += len(line.text) + 1
    return citations


def _quotes(text: str, spans: Sequence[Span]) -> list[Span]:
    """The sentences that the spans touch, with neighbours joined while they fit in a quote."""
    quotes: list[Span] = []
    joins = False
    for start, end in _sentences(text) if spans else ():
        touched = any(
            a < end and b > start if text[max(0, a) : b].strip() else a <= end and b >= start for a, b in spans
        )
        if touched and joins and end - quotes[-1][0] <= LONGEST_QUOTE:
            quotes[-1] = quotes[-1][0], end
        elif touched:
            quotes.append((start, end))
        joins = touched
    return quotes


def _sentences(text: str) -> Iterator[Span]:
    for sentence in sentence_spans(text):
        yield from pieces(text, sentence, LONGEST_QUOTE)
