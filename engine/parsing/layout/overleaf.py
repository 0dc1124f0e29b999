"""What a table hands on to the next page: its columns, and the label of a row that the page break cuts."""

import math
from dataclasses import dataclass, field

from engine.parsing.layout.lines import Draft, Fragment, Line, Word, is_figure, unplaced
from engine.parsing.layout.table_headings import Column

_LABEL_WORDS = 30  # A longer first cell is the row's content, and only its start is said again.
_SHORT_CELL = 8  # Words in a further cell that still names the row: the "Flood" of "3 | Flood | Covered for…".
_FOOTER_WORDS = 25  # More than this under a table means that it has ended.
_LINES_ABOVE = 3  # A header or "(continued)" before the rest of the row.

Cells = dict[int, list[Word]]  # By column.


@dataclass
class Overleaf:
    columns: list[Column] = field(default_factory=list)  # Of the last table.
    row: Cells = field(default_factory=dict)  # Its last row.
    cut: bool = False  # Nothing but a page break has come since.

    def forget(self) -> None:
        self.columns, self.row, self.cut = [], {}, False

    def turn(self, drafts: list[Draft]) -> None:
        """Ends the page whose blocks these are."""
        last = max((at for at, draft in enumerate(drafts) if draft.kind == "row"), default=None)
        if last is None:
            self.forget()
            return
        after = [draft.cells[0] for draft in drafts[last + 1 :]]
        self.cut = sum(map(len, after)) < _FOOTER_WORDS
        if self.cut and after and self._is_label(after[0]):
            self.row = {0: after[0]}  # Only the label of the next row had room.

    def _is_label(self, words: list[Word]) -> bool:
        if len(self.columns) < 2 or not self.row or not words[0][4][0].isalpha() or words[-1][4][-1] in ".:":
            return False
        down = words[0][1] - max(word[3] for cell in self.row.values() for word in cell)
        return down < 2 * (words[0][3] - words[0][1]) and max(word[2] for word in words) < self.columns[1].x0

    def continues(self, columns: list[Column], size: float) -> bool:
        """Whether these are the columns of the last table again."""
        earlier = self.columns
        if len(columns) != len(earlier):
            return False
        if any(c.heading for c in columns):
            return [c.heading for c in columns] == [c.heading for c in earlier]
        return all(
            min(abs(new.x0 - old.x0), abs(new.x1 - old.x1)) < size
            for new, old in zip(columns[1:], earlier[1:], strict=True)
        )

    def rows(self, rows: list[Cells], columns: list[Column], size: float) -> list[Draft]:
        """The rows of the next table as blocks, with what they lack if it only goes on with the last one."""
        if self.continues(columns, size):
            for column, before in zip(columns, self.columns, strict=True):
                column.heading = before.heading
            for at, row in enumerate(rows if self.cut else ()):
                if (at and 0 in row) or not self._complete(row):
                    break
        self.columns, self.row, self.cut = columns, rows[-1] if rows else {}, False
        return [Draft("row", [row[i] for i in sorted(row)], [columns[i].heading for i in sorted(row)]) for row in rows]

    def _complete(self, row: Cells) -> bool:
        """Gives the row its label, if it is the rest of the one before."""
        above, first = self.row, min(row)
        if 0 not in above:
            return False
        if first:
            if first in above and is_figure(_text(row[first])):
                return False  # A total, which has no label.
            for index, words in above.items():
                if not index or (index < first and len(words) <= _SHORT_CELL and not is_figure(_text(words))):
                    row[index] = [unplaced(_text(words[:_LABEL_WORDS]))]
            return True
        if any(index in above and is_figure(_text(words)) for index, words in row.items()):
            return False
        # The label may be cut too. One sign is not enough: a glossary's "JV, joint venture" begins in lower case.
        beside = [index for index in row if index in above and index and _goes_on(above[index], row[index])]
        if _goes_on(above[0], row[0]):
            is_cut = bool(beside) or len(above) == 1 or len(above[0]) > 1
        else:
            is_cut = any(_dangles(above[0]) or _dangles(above[index]) for index in beside)
        if is_cut and _text(row[0]).partition(" (")[0] != _text(above[0]):
            row[0].insert(0, unplaced(_text(above[0][:_LABEL_WORDS])))
        return is_cut

    def rest_of_row(self, lines: list[Line]) -> tuple[int, int, int] | None:
        """Where, at the top of a page, repeated headings begin, and the lines of the cut row begin and end.

        Having no label, these lines do not look like a table's.
        """
        if not self.cut or len(self.columns) < 2:
            return None
        body = next((at for at, line in enumerate(lines[: _LINES_ABOVE + 4]) if self._is_rest(line)), None)
        if body is None:
            return None
        start = end = body
        while start and self._is_heading(lines[start - 1]):
            start -= 1
        while end < len(lines) and self._is_rest(lines[end]) and (end == body or _is_close(lines[end - 1], lines[end])):
            end += 1
        if start > _LINES_ABOVE or sum(len(line.words) for line in lines[:start]) > _FOOTER_WORDS:
            return None
        if any(line.gapped and lines[start].base - line.base < 4 * line.size for line in lines[:start]):
            return None
        index = self._column_of(lines[body].fragments[0])
        unfinished = index in self.row and (self.row[index][-1][4].islower() or lines[body].words[0][4].islower())
        unfinished = unfinished and self.row[index][-1][4][-1] not in ".:"
        followed = any(len(line.fragments) > 1 and self._column_of(line.fragments[1]) for line in lines[end : end + 1])
        return (start, body, end) if start < body or unfinished or followed or list(self.row) == [0] else None

    def _column_of(self, part: Fragment) -> int:
        """The column after the labels that it is lined up with and stays inside, or 0."""
        sides = [column.x0 for column in self.columns[1:]] + [math.inf]
        for at, column in enumerate(self.columns):
            apart = min(abs(column.x0 - part.x0), abs(column.x1 - part.x1) if part.is_amount else math.inf)
            if apart < 0.3 * part.size and part.x1 < sides[at]:
                return at
        return 0

    def _is_rest(self, line: Line) -> bool:
        first = line.fragments[0]
        numbered = first.is_year or (first.is_amount and len(line.fragments) == 1)  # A heading, or the page's number.
        return not (line.bold or numbered) and all(map(self._column_of, line.fragments)) and not self._is_heading(line)

    def _is_heading(self, line: Line) -> bool:
        return all(any(part.text in column.heading for column in self.columns) for part in line.fragments)


def _is_close(upper: Line, lower: Line) -> bool:
    return lower.base - upper.base < 2.2 * lower.size


def _text(words: list[Word]) -> str:
    return " ".join([word[4] for word in words])


def _dangles(words: list[Word]) -> bool:
    """Whether they end in a comma, or in a word as slight as "the" or "and"."""
    last = words[-1][4]
    return bool(last[-1] in ",&" or (len(words) > 1 and len(last) < 4 and last.isalpha() and last.islower()))


def _goes_on(upper: list[Word], lower: list[Word]) -> bool:
    opening = lower[0][4]
    return bool(
        upper[0][4][0].isupper() and opening[0].isalpha() and opening.islower() and upper[-1][4][-1] not in ".:"
    )
