"""Cuts the text around one place out of a document of any length. Runs in the engine process."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from engine.parsing.pages import Block, Page
from gui.link.records import Excerpt, Piece

# In characters. A block or a cell costs Qt about as much as 80 of them; the whole is laid out in under 50 ms.
_BEFORE, _AFTER, _OVERHEAD = 8_000, 20_000, 80
_LONGEST_PIECE = 4_000


def excerpt(read: Callable[[int], Page], pages: int, number: int, offset: int) -> Excerpt:
    here = _pieces(read(number), pages)
    split = next((index for index, piece in enumerate(here) if piece.block.end > offset), len(here) - 1)

    def backwards() -> Iterator[Piece]:
        yield from reversed(here[:split])
        for earlier in range(number - 1, 0, -1):
            yield from reversed(_pieces(read(earlier), pages))

    def forwards() -> Iterator[Piece]:
        yield from here[split:]
        for later in range(number + 1, pages + 1):
            yield from _pieces(read(later), pages)

    before, more_before = _take(backwards(), _BEFORE)
    after, more_after = _take(forwards(), _AFTER)
    return Excerpt((*reversed(before), *after), more_before, more_after)


def _take(pieces: Iterator[Piece], budget: int) -> tuple[list[Piece], bool]:
    taken: list[Piece] = []
    for piece in pieces:
        if budget <= 0:
            return taken, True
        taken.append(piece)
        budget -= len(piece.text) + _OVERHEAD * (1 + len(piece.block.cells))
    return taken, False


def _pieces(page: Page, pages: int) -> list[Piece]:
    blocks: list[Block] = []
    for block in page.blocks:
        if block.end - block.start <= _LONGEST_PIECE:
            blocks.append(block)
        else:
            starts = range(block.start, block.end, _LONGEST_PIECE)
            blocks += [Block("paragraph", start, min(start + _LONGEST_PIECE, block.end)) for start in starts]
    pieces = [
        Piece(page.number, "", block, page.text[block.start : block.end])
        for block in blocks or [Block("paragraph", 0, 0)]
    ]
    note = {"ocr": "read from a scan", "pending": "scan not read yet", "unread": f"not read: {page.reason}"}
    name = page.place or (f"Page {page.number}" if pages > 1 else "")
    pieces[0] = replace(pieces[0], title=" · ".join(filter(None, (name, note.get(page.state)))))
    return pieces
