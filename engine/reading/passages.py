"""Pages become passages: whole sentences or table rows, each knowing its section."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby, takewhile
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
_CAPTION_CHARACTERS = 150  # Less than this above a table belongs to the table's first passage.
_MARGIN_BLOCKS = 2  # How many blocks at a page's top and bottom can be a running header or footer.
_RUNNING_SHARE = 0.3  # Under a half, because left and right pages often alternate.
_SPARE_TOKENS = 6  # For the start and end marks, and a prefix such as "passage:".
_PAGE_NUMBER = re.compile(r"\W*(?:[Pp]age )?\d{1,4}(?: of \d+)?\W*")
_EDGE_NUMBER = re.compile(r"^(\d{1,4})\b|\b(\d{1,4})(?: of \d+)?$")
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
        passages = _fitted(passages, _token_counter(tokenizer), max_tokens)
    return [replace(passage, terms=" ".join(terms(passage.full_text, card.language))) for passage in passages]


class _Outline:
    """The headings in force at a point of the document."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._open: list[tuple[int, str]] = []

    def enter(self, level: int, text: str) -> None:
        self._open = [*(heading for heading in self._open if heading[0] < level), (level, text)]

    def path(self) -> str:
        """The two innermost headings, the title counting as one. Ranks guessed from type size go wrong further out."""
        path = ""
        for text in list(dict.fromkeys([*(text for _, text in reversed(self._open)), self._title]))[:2]:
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
            if index + 1 < len(runs) and runs[index + 1][0] == "row" and _is_caption(blocks):
                continue
            yield from _prose(page, blocks, outline.path(), unfinished if index == 0 else "")
        else:
            above = runs[index - 1][1] if index and runs[index - 1][0] == "paragraph" else []
            first, *others = _table(page, blocks, outline.path(), _last_sentence(page, above[-1]) if above else "")
            if above and _is_caption(above):
                first = replace(first, start=above[0].start, text=page.text[above[0].start : first.end])
            yield from (first, *others)


def _is_caption(blocks: list[Block]) -> bool:
    return blocks[-1].end - blocks[0].start < _CAPTION_CHARACTERS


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
        columns = _column_line([cell.heading for row in rows for cell in row.cells if cell.heading])
        columns = columns or " ".join(page.text[b.start : b.end] for b in table if b.kind == "columns")
        context = "\n".join(part[:_CONTEXT_CHARACTERS] for part in (caption, columns) if part)
        for start, end in _packed(page.text, spans, _TABLE_WIDTH):
            yield Passage(page.number, start, end, page.text[start:end], heading, context, True, "")
        caption = ""


def _column_line(headings: list[str]) -> str:
    """Words that span several columns are said once: "Rain in May | June"."""
    split = [heading.split() for heading in dict.fromkeys(headings)]
    parts = []
    for before, words in zip([[], *split], split, strict=False):
        shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, words[:-1], strict=False)))
        parts.append(" ".join(words[shared:]))
    return " | ".join(parts)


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


def _margin(page: Page) -> list[Block]:
    """Where a running line can stand. A filled-in field or a table's row is content, however often it repeats."""
    edges = (*page.blocks[:_MARGIN_BLOCKS], *page.blocks[-_MARGIN_BLOCKS:])
    return [
        block
        for block in edges
        if block.end - block.start <= _HEADING_CHARACTERS
        and block.kind != "columns"
        and not any(cell.heading for cell in block.cells)
        and ": " not in page.text[block.start : block.end]
    ]


def _signature(page: Page, block: Block) -> str:
    """A line as it repeats from page to page: a number at either end is the same if it keeps step with the page."""
    line = page.text[block.start : block.end]
    return _EDGE_NUMBER.sub(lambda number: f"#{int(number[1] or number[2]) - page.number}", line)


def _running_lines(pages: Sequence[Page]) -> dict[str, int]:
    """Each running header or footer, with the page where it is kept so that it can still be found once."""
    found: dict[str, list[int]] = defaultdict(list)
    for page in pages:
        for line in {_signature(page, block) for block in _margin(page)}:
            found[line].append(page.number)
    return {line: numbers[0] for line, numbers in found.items() if len(numbers) >= max(3, _RUNNING_SHARE * len(pages))}


def _body(page: Page, running: dict[str, int], paged: bool) -> list[Block]:
    numbers = [b for b in _margin(page) if paged and _PAGE_NUMBER.fullmatch(page.text, b.start, b.end)]
    repeated = [b for b in _margin(page) if running.get(_signature(page, b), page.number) != page.number]
    content = [block for block in page.blocks if block not in numbers]
    # On pages that are nearly alike, what repeats is the content.
    return [block for block in content if block not in repeated] or content


@cache
def _token_counter(path: Path) -> Callable[[str], int]:
    """Counts word by word, remembering each: no token spans a space, and most words recur."""
    tokenizer = Tokenizer.from_file(str(path))

    @lru_cache(maxsize=100_000)
    def in_word(word: str) -> int:
        return len(tokenizer.encode(f" {word}", add_special_tokens=False))

    return lambda text: sum(map(in_word, text.split())) + _SPARE_TOKENS


def _fitted(passages: list[Passage], count: Callable[[str], int], max_tokens: int) -> list[Passage]:
    fitted = []
    for passage in passages:
        fits = count(passage.meaning) <= max_tokens or len(passage.text) < 2
        fitted += [passage] if fits else _fitted(_halved(passage), count, max_tokens)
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
