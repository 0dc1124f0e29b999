"""Tells a page's content from its running headers, footers and page number."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from engine.reading.pages import Block, Page

_MARGIN_BLOCKS = 2  # How many blocks at a page's top and bottom can be a running header or footer.
_LINE_CHARACTERS = 130
_RUNNING_SHARE = 0.3  # Under a half, because left and right pages often alternate.
_PAGE_NUMBER = re.compile(r"\W*(?:[Pp]age )?\d{1,4}(?: of \d+)?\W*")
_EDGE_NUMBER = re.compile(r"^(\d{1,4})\b|\b(\d{1,4})(?: of \d+)?$")


def divided(pages: Sequence[Page]) -> Iterator[tuple[Page, list[Block], list[Block]]]:
    """Each page with its content, and with the running lines that first appear on it."""
    # Where sentences cross from page to page, pages are not records, and a field that repeats is a footer too.
    flowing = any(page.text[:1].islower() for page in pages[1:])
    margins = [_margin(page, flowing) for page in pages]
    running = _running_lines(pages, margins)
    for page, margin in zip(pages, margins, strict=True):
        numbers = {b.start for b in margin if len(pages) > 1 and _PAGE_NUMBER.fullmatch(page.text, b.start, b.end)}
        first_on = {block.start: running[line] for block in margin if (line := _signature(page, block)) in running}
        content = [block for block in page.blocks if block.start not in numbers]
        # On pages that are nearly alike, what repeats is the content.
        if body := [block for block in content if block.start not in first_on]:
            yield page, body, [block for block in content if first_on.get(block.start) == page.number]
        else:
            yield page, content, []


def _margin(page: Page, flowing: bool) -> list[Block]:
    """Where a running line can stand. A filled-in field or a table's row is content, however often it repeats."""
    edges = (*page.blocks[:_MARGIN_BLOCKS], *page.blocks[-_MARGIN_BLOCKS:])
    return [
        block
        for block in edges
        if block.end - block.start <= _LINE_CHARACTERS
        and block.kind != "columns"
        and not any(cell.heading for cell in block.cells)
        and (flowing or ": " not in page.text[block.start : block.end])
    ]


def _signature(page: Page, block: Block) -> str:
    """A line as it repeats from page to page: a number at either end is the same if it keeps step with the page."""
    line = page.text[block.start : block.end]
    return _EDGE_NUMBER.sub(lambda number: f"#{int(number[1] or number[2]) - page.number}", line)


def _running_lines(pages: Sequence[Page], margins: Sequence[list[Block]]) -> dict[str, int]:
    """Each running header or footer, with the page where it is kept so that it can still be found once."""
    found: dict[str, list[int]] = defaultdict(list)
    for page, margin in zip(pages, margins, strict=True):
        for line in {_signature(page, block) for block in margin}:
            found[line].append(page.number)
    return {line: numbers[0] for line, numbers in found.items() if len(numbers) >= max(3, _RUNNING_SHARE * len(pages))}
