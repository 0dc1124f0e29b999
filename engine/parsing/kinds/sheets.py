"""What the readers of XLSX, XLS and ODS do alike: a page for each sheet, with its comments after it."""

import re
from collections.abc import Iterable, Iterator

from openpyxl.utils import get_column_letter, range_boundaries

from engine.parsing.flow import Flow, Stored, overflow_last
from engine.parsing.grid import GridRow, grid_pages
from engine.parsing.kinds.colours import Colour
from engine.parsing.kinds.comments import comment, excerpt
from engine.parsing.pages import MERGED, Page
from engine.parsing.source import Source

_UNNAMED = re.compile(r"(Sheet|Tabelle|Feuil|Hoja|Foglio|Blad) ?\d*")
_LABEL_CHARACTERS = 60
_MARGIN_CODE = re.compile(r'(?:(?<!&)\b|(?<=&[LCR]))\w+ &[PN]|&(?:(&)|"[^"]*"|K[\w+-]{6}|\d+|[A-Z])')
_AREA = re.compile(r"[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?|[A-Z]{1,3}:[A-Z]{1,3}|\d+:\d+")
WHOLE_SHEET = "A:XFD"
UNREAD_CONTROL = "What it shows is not read. If it matters, save the workbook as a PDF and add that."
CONTROLS = "spinners and scroll bars"


class Sheet:
    """Rows are counted from 1 and columns from 0."""

    def __init__(self, name: str, concealed: bool = False) -> None:
        """A `concealed` sheet is one that Excel does not even offer to show."""
        self.name, self.concealed = name, concealed
        self.flow = Flow(f"Sheet {name}", sections=False)
        self.tall: dict[int, list[tuple[int, int]]] = {}  # By first row: the column and last row of a merged cell.
        self.comments: dict[int, list[tuple[int, str, str]]] = {}  # By row: column, author and text.
        self.controls: dict[int, list[tuple[int, str]]] = {}  # By row: the column that a tick box lies over, its text.
        self._painted: list[tuple[range, range]] = []  # Rows and columns.
        self._margins: set[str] = set()

    def paint(self, area: str) -> None:
        """These cells may get a colour from elsewhere than their own format, so white type may show in them."""
        if _AREA.fullmatch(area := area.replace("$", "")):
            left, top, right, bottom = range_boundaries(area)
            self._painted.append((range(top or 1, (bottom or 1 << 20) + 1), range((left or 1) - 1, right or 1 << 14)))

    def add_rule(self, area: str) -> None:
        """These cells have a conditional format."""
        self.paint(area)
        self.flow.left_out.add("conditional formats")

    def ground(self, row: int, column: int, fill: Colour) -> Colour:
        return None if any(row in rows and column in columns for rows, columns in self._painted) else fill

    def add_margin(self, place: str, codes: str) -> None:
        """A header or a footer, with Excel's codes for its parts, fonts and fields."""
        text = " ".join(_MARGIN_CODE.sub(lambda code: code[1] or " ", codes).split())
        if any(map(str.isalpha, text)) and text not in self._margins:
            self._margins.add(text)
            self.flow.paragraph(text, f"{self.flow.place}, {place}")

    def rows(self) -> Iterable[tuple[int, list[str]]]:
        """Those that are not empty, in order."""
        raise NotImplementedError

    def add_drawings(self) -> None:
        """What lies over the cells: charts, text boxes, pictures and files."""

    def pages(self) -> Iterator[Page]:
        if self.concealed:
            for _, cells in self.rows():
                self.flow.hide(" ".join(cells))
            return iter(self.flow.pages())
        if not _UNNAMED.fullmatch(self.name):
            self.flow.heading(self.name, 1)
        said: list[tuple[str, str]] = []

        def finish() -> None:
            for number in sorted(self.comments):
                said.extend(self._comments(number, []))
            for number, controls in sorted(self.controls.items()):
                self.flow.paragraph(" ".join(text for _, text in sorted(controls)), self._place(number))
            for text, place in said:
                self.flow.paragraph(text, place)
            self.add_drawings()

        return grid_pages(self.flow, self._grid(said), finish)

    def _place(self, number: int) -> str:
        return f"{self.flow.place}, row {number}"

    def _grid(self, said: list[tuple[str, str]]) -> Iterator[GridRow]:
        hanging: dict[int, tuple[int, str]] = {}
        last = 0
        for number, cells in self.rows():
            if number > last + 1:
                yield GridRow(())
            last = number
            for column, (bottom, text) in hanging.items():
                if number <= bottom and any(cells):
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
            for column, bottom in self.tall.get(number, ()):
                text = cells[column] if column < len(cells) else ""
                # A figure that is merged down several rows must count once.
                hanging[column] = bottom, Stored(text, None, MERGED) if getattr(text, "value", None) else text
            for column, text in self.controls.pop(number, ()):
                cells += [""] * (column + 1 - len(cells))
                cells[column] += f" {text}"
            said += self._comments(number, cells)
            yield GridRow(cells, self._place(number))

    def _comments(self, number: int, cells: list[str]) -> Iterator[tuple[str, str]]:
        """Each says what it is on, since it is read far from its row."""
        for column, author, text in self.comments.pop(number, ()):
            first, own = next(filter(None, cells), ""), "".join(cells[column : column + 1])
            label = ", ".join(filter(None, (excerpt(first, _LABEL_CHARACTERS) * (first != own), excerpt(own))))
            where = f"{get_column_letter(column + 1)}{number}{f' ({label})' if label else ''}"
            yield comment(author, where, text.strip().removeprefix(f"{author}:")), self._place(number)


def book_pages(sheets: list[Sheet]) -> Iterator[Page | Source]:
    yield from overflow_last(sheet.pages() for sheet in sheets)
    for sheet in sheets:
        yield from sheet.flow.held()
