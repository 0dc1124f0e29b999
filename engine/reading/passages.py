"""Pages become passages: whole sentences or table rows, each knowing its section."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

from tokenizers import Tokenizer

from engine.reading.pages import Block, Card, Page, Passage
from engine.text.language import width
from engine.text.sentences import Span, pieces, sentence_spans
from engine.text.terms import terms

CHUNKER_VERSION = 1
PASSAGE_WIDTH = 600  # A quote's greatest length; also keeps reranking quick.
_TABLE_WIDTH = 800  # Figures are left out of what is embedded, so more rows fit.
_HEADING_CHARACTERS = 130
_CONTEXT_CHARACTERS = 240
_MARGIN_BLOCKS = 2  # How many blocks at a page's top and bottom can be a running header or footer.
_RUNNING_SHARE = 0.3  # Under a half, because left and right pages often alternate.
_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"\W*(?:[Pp]age )?\d{1,4}(?: of \d+)?\W*")
_CLOSED = tuple(".!?:;。！？\"”')")


def split_passages(pages: Sequence[Page], card: Card, tokenizer: Path | None, max_tokens: int) -> list[Passage]:
    """No passage is longer than `max_tokens` of the embedder's tokenizer."""
    running = _running_lines(pages)
    outline = _Outline(card.title)
    passages: list[Passage] = []
    unfinished = ""
    for page in pages:
        body = _body(page, running, paged=len(pages) > 1)
        passages += _page_passages(page, body, outline, unfinished)
        unfinished = _unfinished_sentence(page, body)
    if tokenizer:
        passages = _fitted(passages, _counter(tokenizer), max_tokens)
    return [replace(passage, terms=" ".join(terms(passage.full_text, card.language))) for passage in passages]


class _Outline:
    """The headings in force at a point of the document."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._open: list[tuple[int, str]] = []

    def enter(self, level: int, text: str) -> None:
        self._open = [*(heading for heading in self._open if heading[0] < level), (level, text)]

    def path(self) -> str:
        """The innermost headings that fit, and the title if there is still room."""
        path = ""
        for text in dict.fromkeys([*(text for _, text in reversed(self._open)), self._title]):
            if path and len(path) + len(text) > _HEADING_CHARACTERS:
                break
            path = f"{text} › {path}" if path and text else path or text
        return path[-2 * _HEADING_CHARACTERS :]


def _page_passages(page: Page, body: list[Block], outline: _Outline, unfinished: str) -> Iterator[Passage]:
    runs = [(kind, list(run)) for kind, run in groupby(body, lambda b: "row" if b.kind == "columns" else b.kind)]
    for index, (kind, blocks) in enumerate(runs):
        if kind == "heading":
            # Headings that follow each other are one heading of several lines.
            joined = " ".join(page.text[block.start : block.end] for block in blocks)
            outline.enter(min(block.level for block in blocks), joined[: 2 * _HEADING_CHARACTERS])
            if index == len(runs) - 1 or len(joined) > _HEADING_CHARACTERS:
                yield from _prose(page, blocks, "", "")
        elif kind == "paragraph":
            yield from _prose(page, blocks, outline.path(), unfinished if index == 0 else "")
        else:
            before = runs[index - 1][1][-1] if index and runs[index - 1][0] == "paragraph" else None
            yield from _table(page, blocks, outline.path(), _last_sentence(page, before) if before else "")


def _prose(page: Page, blocks: list[Block], heading: str, context: str) -> Iterator[Passage]:
    """Short paragraphs share a passage; a long one is divided evenly between sentences."""
    parts: list[Span] = []
    for block in blocks:
        parts += _divided(page.text, block)
    for start, end in _packed(page.text, parts, PASSAGE_WIDTH):
        yield Passage(page.number, start, end, page.text[start:end], heading, context, False, "")
        context = ""


def _divided(text: str, block: Block) -> list[Span]:
    paragraph = text[block.start : block.end]
    size = width(paragraph)
    if size <= PASSAGE_WIDTH:
        return [(block.start, block.end)]
    sentences = [part for span in sentence_spans(paragraph) for part in pieces(paragraph, span, PASSAGE_WIDTH)]
    count = len(_packed(paragraph, sentences, PASSAGE_WIDTH))
    limits = range(size // count, PASSAGE_WIDTH, 50)
    even = next((p for limit in limits if len(p := _packed(paragraph, sentences, limit)) <= count), None)
    return [(block.start + a, block.start + b) for a, b in even or _packed(paragraph, sentences, PASSAGE_WIDTH)]


def _table(page: Page, blocks: list[Block], heading: str, caption: str) -> Iterator[Passage]:
    tables: list[list[Block]] = []
    for previous, block in zip([None, *blocks], blocks, strict=False):
        if previous is None or (block.kind == "columns" and previous.kind == "row"):
            tables.append([])
        tables[-1].append(block)
    for table in tables:
        rows = [block for block in table if block.kind == "row"] or table
        spans = [part for row in rows for part in pieces(page.text, (row.start, row.end), _TABLE_WIDTH)]
        columns = " | ".join(dict.fromkeys(cell.heading for row in rows for cell in row.cells if cell.heading))
        columns = columns or " ".join(page.text[b.start : b.end] for b in table if b.kind == "columns")
        context = "\n".join(part[:_CONTEXT_CHARACTERS] for part in (caption, columns) if part)
        for start, end in _packed(page.text, spans, _TABLE_WIDTH):
            yield Passage(page.number, start, end, page.text[start:end], heading, context, True, "")
        caption = ""


def _packed(text: str, spans: list[Span], limit: int) -> list[Span]:
    packed: list[Span] = []
    for start, end in spans:
        if packed and width(text[packed[-1][0] : end]) <= limit:
            packed[-1] = (packed[-1][0], end)
        else:
            packed.append((start, end))
    return packed


def _last_sentence(page: Page, block: Block) -> str:
    text = page.text[max(block.start, block.end - 2 * _CONTEXT_CHARACTERS) : block.end]
    spans = sentence_spans(text)
    return text[spans[-1][0] :] if spans else ""


def _unfinished_sentence(page: Page, body: list[Block]) -> str:
    if not body or body[-1].kind != "paragraph" or page.text[: body[-1].end].endswith(_CLOSED):
        return ""
    return _last_sentence(page, body[-1])[-_CONTEXT_CHARACTERS:]


def _margin(page: Page) -> tuple[Block, ...]:
    return (*page.blocks[:_MARGIN_BLOCKS], *page.blocks[-_MARGIN_BLOCKS:]) if page.words else ()


def _signature(page: Page, block: Block) -> str:
    """A line as it repeats from page to page. Only a short number at either end can be the page's."""
    return re.sub(r"^\d{1,4}\b|\b\d{1,4}(?: of \d+)?$", "#", page.text[block.start : block.end])


def _running_lines(pages: Sequence[Page]) -> set[str]:
    counts = Counter(line for page in pages for line in {_signature(page, block) for block in _margin(page)})
    needed = max(3, _RUNNING_SHARE * len(pages))
    return {line for line, count in counts.items() if count >= needed and len(line) <= _HEADING_CHARACTERS}


def _body(page: Page, running: set[str], paged: bool) -> list[Block]:
    furniture = {
        block
        for block in _margin(page)
        if (page.number > 1 and block.kind != "columns" and _signature(page, block) in running)
        or (paged and _PAGE_NUMBER.fullmatch(page.text, block.start, block.end))
    }
    body = [block for block in page.blocks if block not in furniture] if furniture else list(page.blocks)
    # On pages that are nearly alike, such as filled-in forms, what repeats is the content.
    return body or [block for block in page.blocks if not _PAGE_NUMBER.fullmatch(page.text, block.start, block.end)]


@cache
def _counter(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _fitted(passages: list[Passage], tokenizer: Tokenizer, max_tokens: int) -> list[Passage]:
    fitted = []
    for passage in passages:
        meaning = passage.meaning
        # Plain English never needs more than a token for every three letters, so most passages need no counting.
        short = meaning.isascii() and len(meaning) + 3 * len(_DIGITS.findall(meaning)) < 2.5 * max_tokens
        if short or len(tokenizer.encode(meaning)) <= max_tokens or len(passage.text) < 2:
            fitted.append(passage)
        else:
            fitted += _fitted(_halved(passage), tokenizer, max_tokens)
    return fitted


def _halved(passage: Passage) -> list[Passage]:
    text, limit = passage.text, width(passage.text) * 2 // 3
    if len(passage.heading) + len(passage.context) > 2 * len(text):
        heading, context = passage.heading, passage.context
        return [replace(passage, heading=heading[-(len(heading) // 2) :][1:], context=context[: len(context) // 2])]
    whole = [row.span() for row in re.finditer(r".+", text)] if passage.table else sentence_spans(text)
    spans = _packed(text, whole, limit) if len(whole) > 1 else []
    if len(spans) < 2:
        spans = pieces(text, (0, len(text)), limit)
    return [replace(passage, start=passage.start + a, end=passage.start + b, text=text[a:b]) for a, b in spans]
