"""Long texts, which the viewer shows a part at a time."""

from collections.abc import Iterator

from engine.parsing.pages import Block, Page
from gui.link.services.excerpt import excerpt


def page(number: int, lines: list[str]) -> Page:
    def blocks() -> Iterator[Block]:
        start = 0
        for line in lines:
            yield Block("paragraph", start, start + len(line))
            start += len(line) + 1

    return Page(number, "\n".join(lines), tuple(blocks()))


def test_an_excerpt_is_bounded_and_holds_the_place_asked_for() -> None:
    read: list[int] = []

    def lines(number: int) -> Page:
        read.append(number)
        return page(number, [f"Line {line} of page {number}." for line in range(100)])

    middle = excerpt(lines, 5000, 2500, 0)
    assert middle.earlier and middle.later and len(read) < 10
    assert "Line 0 of page 2500." in [piece.text for piece in middle.pieces]
    places = [(piece.page, piece.block.start) for piece in middle.pieces]
    assert places == sorted(set(places))
    assert not excerpt(lines, 5000, 1, 0).earlier and not excerpt(lines, 5000, 5000, 0).later


def test_one_enormous_line_and_an_unread_page() -> None:
    enormous = page(1, ["x" * 1_000_000 + "needle"])
    shown = "".join(piece.text for piece in excerpt(lambda _: enormous, 1, 1, 1_000_000).pieces)
    assert shown.endswith("needle") and len(shown) < 40_000
    (piece,) = excerpt(lambda _: Page(1, state="unread", reason="It is too large."), 1, 1, 0).pieces
    assert "It is too large." in piece.title
