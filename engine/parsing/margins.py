"""Tells a page's content from its running headers, footers, page number and stamps."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.parsing.pages import Block, Page

_MARGIN_BLOCKS = 2  # How many blocks at a page's top and bottom can be a running header or footer.
_LINE_CHARACTERS = 130
_FULL_LINE = 70  # Characters. A shorter line without a full stop may be a title.
_MID_SENTENCE = re.compile(r"[a-z]{2,},? [^\n]*\.")
# A footnote, or a clause that has only just begun, is the page's content.
_NOTE = re.compile(r"[*†‡⁰¹²³⁴-⁹(•]|\w{1,3}\. |.*(?:[.,]| (?:the|an?|of|to|and|or|in))$")
_RUNNING_SHARE = 0.3  # Under a half, because left and right pages often alternate.
_PAGE_NUMBER = re.compile(r"\W*(?:[Pp]age )?\d{1,4}(?: of \d+)?\W*")
_EDGE_NUMBER = re.compile(r"^(\d{1,4})\b|\b(\d{1,4})(?: of \d+)?$|(?i:\bpage(?:id)?)[ #:.]*(\d{1,6})\b")
_SAME_STRETCH = 2  # Pages between two that have a line. After a longer gap it heads another part, and is kept again.


def divided(pages: Sequence[Page]) -> Iterator[tuple[Page, list[Block], list[Block]]]:
    """Each page with its content, and with the running lines that first appear on it."""
    # Where sentences cross from page to page, pages are not records, and a field that repeats is a footer too.
    flowing = any(_opening(page).islower() for page in pages[1:])
    margins = [_margin(page, flowing) for page in pages]
    running = _running_lines(pages, margins)
    for page, block in _within_sentences(pages, margins):
        running.setdefault(_signature(page, block), page.number)
    last_on: dict[str, int] = {}
    for page, margin in zip(pages, margins, strict=True):
        known = [block for block in page.blocks if block.aside == "running"]
        edges = (*margin, *known) if len(pages) > 1 else known
        numbers = {block.start for block in edges if _PAGE_NUMBER.fullmatch(page.text, block.start, block.end)}
        first_on = {block.start: running[line] for block in margin if (line := _signature(page, block)) in running}
        for block in known:
            line = _signature(page, block)
            anew = line not in last_on or page.number - last_on[line] > _SAME_STRETCH
            first_on[block.start] = running.get(line, page.number if anew else 0)
            last_on[line] = page.number
        content = [block for block in page.blocks if block.start not in numbers and block.aside in ("", "running")]
        # On pages that are nearly alike, what repeats is the content.
        body = [block for block in content if block.start not in first_on] or [b for b in content if not b.aside]
        kept = {block.start for block in body}
        yield page, body, [b for b in content if first_on.get(b.start) == page.number and b.start not in kept]


def _opening(page: Page) -> str:
    return next((page.text[block.start] for block in page.blocks if not block.aside), "")


def _margin(page: Page, flowing: bool) -> list[Block]:
    """Where a running line can stand. A filled-in field or a table's row is content, however often it repeats."""
    blocks = [block for block in page.blocks if block.aside in ("", "running")]
    edges = (*blocks[:_MARGIN_BLOCKS], *blocks[-_MARGIN_BLOCKS:])
    return [
        block
        for block in edges
        if block.end - block.start <= _LINE_CHARACTERS
        and block.kind != "columns"
        and not (block.spots or block.speaker)
        and not any(cell.heading for cell in block.cells)
        and (flowing or ": " not in page.text[block.start : block.end])
    ]


def _within_sentences(pages: Sequence[Page], margins: Sequence[list[Block]]) -> Iterator[tuple[Page, Block]]:
    """Short lines in the middle of a sentence that crosses a page. They need not repeat to be no part of it."""
    for (upper, foot), (lower, head) in pairwise(zip(pages, margins, strict=True)):
        after = [block for block in lower.blocks[: _MARGIN_BLOCKS + 3] if not block.aside]
        top = next((at for at, one in enumerate(after) if one not in head or lower.text[one.start].islower()), 0)
        above, rest = after[:top], after[top:]
        if not (rest and rest[0].kind == "paragraph" and _MID_SENTENCE.match(lower.text, rest[0].start)):
            continue
        before = [block for block in reversed(upper.blocks[-_MARGIN_BLOCKS - 3 :]) if not block.aside]
        for at, block in enumerate(before):
            if (
                block.kind == "paragraph"
                and block.end - block.start > _FULL_LINE
                and upper.text[block.end - 1].islower()
            ):
                yield from ((upper, one) for one in before[:at] if not _NOTE.match(upper.text, one.start, one.end))
                yield from ((lower, one) for one in above)
            if block not in foot or block.end - block.start > _FULL_LINE:
                break


def _signature(page: Page, block: Block) -> str:
    """A line as it repeats from page to page: a number at either end is the same if it keeps step with the page."""
    line = page.text[block.start : block.end]
    return _EDGE_NUMBER.sub(lambda number: f"#{int(number[1] or number[2] or number[3]) - page.number}", line)


def _running_lines(pages: Sequence[Page], margins: Sequence[list[Block]]) -> dict[str, int]:
    """Each running header or footer, with the page where it is kept so that it can still be found once."""
    found: dict[str, list[int]] = defaultdict(list)
    for page, margin in zip(pages, margins, strict=True):
        for line in {_signature(page, block) for block in margin}:
            found[line].append(page.number)
    return {line: numbers[0] for line, numbers in found.items() if len(numbers) >= max(3, _RUNNING_SHARE * len(pages))}
