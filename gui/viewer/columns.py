"""Where the cells of a table's rows stand. A row holds only its filled cells, so their headings must say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.parsing.pages import Cell
from gui.link.records import Piece


@dataclass(frozen=True)
class Ruled:
    above: list[Piece]  # Heading lines that cannot stand as the first row, such as stacked ones.
    titles: list[str]  # The first row, unless `rows` begins with the table's own.
    rows: list[tuple[Piece, list[int]]]  # Each with the column of each cell.
    width: int


def tables_in(pieces: Sequence[Piece]) -> Iterator[Ruled]:
    """Headings that follow a row begin another table."""
    start = 0
    for index in range(1, len(pieces) + 1):
        if index == len(pieces) or (pieces[index - 1].block.kind, pieces[index].block.kind) == ("row", "columns"):
            yield _ruled(pieces[start:index])
            start = index


def _ruled(pieces: Sequence[Piece]) -> Ruled:
    above = [piece for piece in pieces if piece.block.kind == "columns"]
    rows = [piece for piece in pieces if piece.block.kind != "columns"]
    used = {cell.heading for piece in rows for cell in piece.block.cells if cell.heading}
    own = len(above) == 1 and bool(used) and used <= set(_headings(above[0]))
    if own:
        above, rows = [], above + rows
    columns: list[str] = []
    for piece in rows:  # Every column must be known before any is numbered.
        _place(piece, columns)
    placed = [(piece, _place(piece, columns)) for piece in rows]
    return Ruled(above, columns if used and not own else [], placed, len(columns))


def _headings(piece: Piece) -> list[str]:
    def text(cell: Cell) -> str:
        return piece.text[cell.start - piece.block.start : cell.end - piece.block.start]

    return [text(cell) if piece.block.kind == "columns" else cell.heading for cell in piece.block.cells]


def _place(piece: Piece, columns: list[str]) -> list[int]:
    places = [-1]
    for heading in _headings(piece):
        after = places[-1] + 1
        if heading not in columns[after:]:
            columns.insert(after, heading)
        places.append(columns.index(heading, after))
    return places[1:]
