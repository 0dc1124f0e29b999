"""Pages become passages: whole sentences or table rows, each knowing its section."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby, pairwise, takewhile
from pathlib import Path

from tokenizers import Tokenizer

from engine.parsing.outline import Line, Outline
from engine.parsing.pages import Block, Card, Page, Passage
from engine.parsing.turns import asks, label_of
from engine.progress import advance
from engine.text.language import width
from engine.text.sentences import Span, pieces, sentence_spans
from engine.text.terms import terms

CHUNKER_VERSION = 3
PASSAGE_WIDTH = 600  # A quote's greatest length; also keeps reranking quick.
_TABLE_WIDTH = 800  # Figures are left out of what is embedded, so more rows fit.
_HEADING_CHARACTERS = 130
_HEADINGS_KEPT = 2  # In a passage's heading.
_CONTEXT_CHARACTERS = 240
_CAPTION_CHARACTERS = 150  # Less than this above a table belongs to the table's first passage.
_SPARE_TOKENS = 6  # For the start and end marks, and a prefix such as "passage:".


def split_passages(pages: Sequence[Page], card: Card, tokenizer: Path | None, max_tokens: int) -> list[Passage]:
    """No passage is longer than `max_tokens` of the embedder's tokenizer."""
    outline = Outline(pages)
    passages: list[Passage] = []
    for lines in _unbroken(outline.lines):
        passages += _page_passages(outline, lines, card.title)
    passages += [passage for line in outline.running for passage in _prose(outline, [line], "")]
    passages.sort(key=lambda passage: (passage.page, passage.start))
    if tokenizer:
        passages = _fitted(passages, _token_counter(tokenizer), max_tokens)
    return _with_stamps([_with_terms(passage, card.language) for passage in passages], pages, card.language)


def _with_terms(passage: Passage, language: str) -> Passage:
    advance()
    return replace(passage, terms=" ".join(terms(passage.full_text, language)))


def _with_stamps(passages: list[Passage], pages: Sequence[Page], language: str) -> list[Passage]:
    """A search for a Bates number or a watermark finds the first passage of its page, and the stamp is not quoted."""
    first = {passage.page: at for at, passage in reversed(list(enumerate(passages)))}
    seen: set[str] = set()
    for page in pages:
        for block in (block for block in page.blocks if block.aside in ("stamp", "ruby")):
            if (text := page.text[block.start : block.end]) in seen:
                continue
            seen.add(text)
            found = " ".join(terms(text, language))
            if (at := first.get(page.number)) is not None:
                passages[at] = replace(passages[at], terms=f"{passages[at].terms} {found}")
            else:  # The page has nothing else.
                passages.append(Passage(page.number, block.start, block.end, text, "", "", False, found))
    return sorted(passages, key=lambda passage: (passage.page, passage.start)) if seen else passages


def _unbroken(lines: list[Line]) -> Iterator[list[Line]]:
    """A passage is one stretch of its page's text, so it must end where a stamp or a running line stands."""
    start = 0
    for at, (upper, lower) in enumerate(pairwise(lines), 1):
        if lower.block.start > upper.block.end + 1 or lower.page is not upper.page:
            yield lines[start:at]
            start = at
    if lines:
        yield lines[start:]


def _page_passages(outline: Outline, lines: list[Line], title: str) -> Iterator[Passage]:
    page = lines[0].page
    runs = [(kind, list(run)) for kind, run in groupby(lines, _kind)]
    for index, (kind, run) in enumerate(runs):
        blocks = [line.block for line in run]
        if kind == "heading":
            # Only a heading with something under it on this page is found through that.
            unheard = len(run) > _HEADINGS_KEPT or blocks[-1].end - blocks[0].start > _HEADING_CHARACTERS
            if index == len(runs) - 1 or unheard:
                yield from _prose(outline, run, "")
        elif kind == "paragraph":
            if index + 1 < len(runs) and runs[index + 1][0] == "row" and _is_caption(blocks):
                continue
            for path, section in groupby(run, lambda line: _section(line).path(title)):
                yield from _prose(outline, list(section), path)
        else:
            above = [line.block for line in runs[index - 1][1]] if index and runs[index - 1][0] == "paragraph" else []
            caption = _last_sentence(page, above[-1]) if above else _cut_row(outline, run)
            first, *others = _table(page, blocks, run[0].path(title), caption)
            if above and _is_caption(above):
                first = replace(first, start=above[0].start, text=page.text[above[0].start : first.end])
            yield from (first, *others)


def _kind(line: Line) -> str:
    if line.is_heading and (line.children or line.block.kind == "heading"):
        return "heading"
    return "row" if line.block.kind == "columns" else line.block.kind


def _section(line: Line) -> Line:
    """A short clause or item shares its passage with its neighbours, even if it opens with a title."""
    short = line.title and not line.children and len(line.text) < PASSAGE_WIDTH // 3
    return line.parent if short and line.parent else line


def _is_caption(blocks: list[Block]) -> bool:
    return blocks[-1].end - blocks[0].start < _CAPTION_CHARACTERS


def _prose(outline: Outline, lines: list[Line], heading: str) -> Iterator[Passage]:
    """Short paragraphs share a passage; a long one is divided evenly between sentences."""
    page = lines[0].page
    parts: list[Span] = []
    for line in lines:
        asked = line.parent if line.style == "turn" and line.parent and line.parent.page is page else None
        together = asked and parts and parts[-1][0] == asked.block.start  # No passage ends just before an answer.
        if together and width(page.text[parts[-1][0] : line.block.end]) <= PASSAGE_WIDTH:
            parts[-1] = (parts[-1][0], line.block.end)
        else:
            parts += _divided(page.text, line.block)
    starts = [line.block.start for line in lines]
    for start, end in _packed(page.text, parts, PASSAGE_WIDTH):
        advance()
        line = lines[bisect(starts, start) - 1]
        opens = start == line.block.start
        context = _in_turn(outline, line, opens) or (_leading_to(outline, line) if opens else "")
        yield Passage(page.number, start, end, page.text[start:end], heading, context, False, "")


def _in_turn(outline: Outline, line: Line, opens: bool) -> str:
    """For a passage that begins in the middle of a turn: who speaks, and what they were asked."""
    turn = line.parent if line.continued and line.parent else line
    if not turn.block.speaker or (opens and turn is line):
        return ""
    asked = outline.paragraph(turn.parent)[-1] if turn.parent and asks(turn.parent.block.speaker) else None
    question = _last_sentence(asked.page, asked.block)[-_CONTEXT_CHARACTERS:] if asked else ""
    label, begun = label_of(turn.text, turn.block.speaker), _leading_to(outline, line) if opens else ""
    return " ".join(filter(None, (question, "" if begun.startswith(label) else label, begun)))


def _cut_row(outline: Outline, lines: list[Line]) -> str:
    """The label of the row on the page before, if the lines open with its rest. Scans are read page by page."""
    line = next((line for line in lines if line.block.kind != "columns"), lines[0])
    before = outline.lines[lines[0].at - 1] if lines[0].at > 0 else line
    if not (line.block.ocr and before.page is not line.page and before.block.kind == "row" and line.text[0].islower()):
        return ""
    label = before.block.cells[0]
    return before.page.text[label.start : label.end][:_CONTEXT_CHARACTERS]


def _leading_to(outline: Outline, line: Line) -> str:
    """The start of a sentence that the line finishes: on the page before, or above its list."""
    if line.continued and line.block.kind == "paragraph":
        before = outline.lines[line.at - 1]
    elif line.lead_in:
        before = outline.paragraph(line.lead_in)[-1]
    else:
        return _cut_row(outline, [line])
    return _last_sentence(before.page, before.block)[-_CONTEXT_CHARACTERS:]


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
