from engine.parsing.pages import Block, Cell
from gui.link.records import Piece
from gui.viewer.columns import tables_in


def line(kind: str, **cells: str) -> Piece:
    """Keywords are the cells' headings; `_` is none."""
    text, spans = "", []
    for heading, value in cells.items():
        spans.append(Cell(len(text), len(text) + len(value), heading.replace("_", " ").strip()))
        text += value + " "
    return Piece(1, "", Block(kind, 0, len(text), tuple(spans)), text)


def test_a_value_stands_under_its_own_heading_despite_gaps_and_a_blank_corner() -> None:
    (table,) = tables_in([line("columns", a="Size", b="Rent"), line("row", _="A4", Rent="95")])
    assert [places for _, places in table.rows] == [[1, 2], [0, 2]] and not table.titles


def test_stacked_headings_are_joined_and_new_headings_begin_a_new_table() -> None:
    stacked = [line("columns", a="2027"), line("columns", a="Jan", b="Feb")]
    rows = [line("row", _="Rent", Feb_2027="9"), line("row", _="Tax", Jan_2027="1", Feb_2027="2")]
    first, second = tables_in([*stacked, *rows, line("columns", a="Name"), line("row", Name="Ada")])
    assert first.above == stacked and first.titles == ["", "Jan 2027", "Feb 2027"]
    assert [places for _, places in first.rows] == [[0, 2], [0, 1, 2]] and second.width == 1
