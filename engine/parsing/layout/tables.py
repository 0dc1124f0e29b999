"""Finds tables among the lines of a region, with or without rules, and reads them row by row."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.parsing.layout.lines import Draft, Fragment, Line, Rule, Upright, reading_order
from engine.parsing.layout.overleaf import Overleaf
from engine.parsing.layout.table_headings import Column, head_columns, nearest

ROW_GAP = 4.0  # Type sizes between baselines: two blank rows still belong to a table, three do not.
HEADING_GAP = 2.2  # The same between a spanning heading and the headings under it.
WRAP_GAP = 1.5  # The same between the lines of one cell.
MAX_LOOSE_LINES = 8  # Label-only lines in a row before it is taken for text that follows the table.
MAX_HEADING_LINES = 9

Row = dict[int, list[Fragment]]


@dataclass
class Table:
    start: int  # Its lines in the region.
    body: int
    end: int
    resumed: bool = False  # It opens with the rest of a row from the page before.


def find_tables(lines: list[Line], rest_of_row: tuple[int, int, int] | None = None) -> Iterator[Table]:
    floor = index = 0
    if rest_of_row:
        start, body, index = rest_of_row
        if any(line.gapped and line.base - lines[index - 1].base < ROW_GAP * line.size for line in lines[index:][:1]):
            index = _table_end(lines, index)
        yield Table(start, body, floor := index, resumed=True)
    while index < len(lines):
        if not lines[index].gapped:
            index += 1
            continue
        end = _table_end(lines, index)
        body = _body_start(lines, index, end)
        if _lines_up(lines[index:end]):
            figures = any(map(_has_amounts, lines[index:end]))
            yield Table(_heading_start(lines, index, end, floor) if figures else index, body, end)
            floor = end
        index = end


def table_drafts(
    lines: list[Line], table: Table, rules: list[Rule], uprights: Sequence[Upright], overleaf: Overleaf
) -> list[Draft]:
    heading, body = lines[table.start : table.body], lines[table.body : table.end]
    if table.resumed:  # Too little of it may be here to show its columns.
        columns = [Column(column.x0, column.x1, cell=column.cell) for column in overleaf.columns]
        drafts = head_columns(heading, columns, rules)
        for column in columns:
            column.heading = ""
    else:
        columns = _ruled_columns(heading[-1:] + body, uprights) or _columns(body, heading)
        drafts = head_columns(heading, columns, rules)
    rows = [
        {index: [word for part in parts for word in reading_order(part.words)] for index, parts in row.items()}
        for row in _rows(body, columns, rules)
    ]
    return drafts + overleaf.rows(rows, columns, body[0].size)


def _has_amounts(line: Line) -> bool:
    return any(fragment.is_amount for fragment in line.fragments[1:])


def _count_amounts(line: Line) -> int:
    return sum(fragment.is_amount for fragment in line.fragments[1:])


def _table_end(lines: list[Line], start: int) -> int:
    last = start
    left, values = lines[start].x0, lines[start].fragments[1].x0
    data = _has_amounts(lines[start])
    for index in range(start + 1, len(lines)):
        line, above, below = lines[index], lines[index - 1], lines[min(index + 1, len(lines) - 1)]
        step = (line.base - above.base) / line.size
        padded = not data and line.gapped and abs(line.fragments[1].x0 - values) < 1  # Tall cells of a ruled table.
        if step > ROW_GAP * (1.5 if padded else 1) or index - last > MAX_LOOSE_LINES:
            break
        if line.gapped or (len(line.fragments) > 1 and line.fragments[-1].is_amount):
            amounts = _has_amounts(line)
            if data and not amounts and _heads_anew(line, step, values):
                break
            if line.x0 < left + 6 * line.size or not data:
                values = line.fragments[1].x0
            left, last, data = min(left, line.x0), index, data or amounts
        elif _interrupts(line, step, lines[last], left):
            break
        elif line.x0 > values - 2 * line.size:
            if last == index - 1 and step < WRAP_GAP and not (data and line.bold and not above.bold):
                last = index
        elif not data and line.x0 > left + 3 * line.size and line.x0 > lines[start].x0 + line.size:
            continue  # A spanning heading between two lines of headings.
        elif line.size > 1.2 * lines[last].size and (data or line.size > 1.2 * below.size):
            break  # A section's heading. A label below small column headings is larger too, but so are its rows.
        elif _crosses(line, lines[last], left, values):
            break
        elif last == index - 1 and step < WRAP_GAP and line.fragments[0].words[0][4][0].islower():
            last = index
    return last + 1


def _interrupts(line: Line, step: float, row: Line, left: float) -> bool:
    """A centred title in larger type, or a sentence that introduces the next table."""
    if line.x0 > left + 3 * line.size:
        return line.size > 1.25 * row.size
    words = line.words
    return step > WRAP_GAP + 0.3 and len(words) > 7 and words[-1][4].endswith(":") and not line.bold


def _crosses(line: Line, row: Line, left: float, values: float) -> bool:
    """Whether a line runs under the values, as a paragraph does and a label does not."""
    if row.x0 > left + 10 * line.size or row.x0 > line.x0 + 10 * line.size:  # Headings, with nothing over the labels.
        return line.x1 > row.fragments[0].x1
    return line.x1 > max(values + 2 * line.size, min(row.fragments[1 % len(row.fragments)].x1, values + 6 * line.size))


def _heads_anew(line: Line, step: float, values: float) -> bool:
    years = sum(fragment.is_year for fragment in line.fragments)
    if years >= 2 and years >= len(line.fragments) - 2 and (line.bold or step > WRAP_GAP):
        return True
    worded = not any(character.isdigit() for fragment in line.fragments[1:] for character in fragment.text[:2])
    return worded and (line.bold or (step > WRAP_GAP and line.x0 > values - 4 * line.size))


def _lines_up(lines: list[Line]) -> bool:
    rows = [line for line in lines if len(line.fragments) > 1]
    if len(rows) < 2:
        return len(rows[0].fragments) > 2 and all(fragment.is_amount for fragment in rows[0].fragments[1:])
    if any(map(_has_amounts, rows[1:])):
        return True
    return any(
        min(abs(a.x0 - b.x0), abs(a.centre - b.centre), abs(a.x1 - b.x1) + (a is upper.fragments[-1]) * 99)
        < 0.4 * a.size
        for upper, lower in pairwise(rows)
        for a in upper.fragments[1:]
        for b in lower.fragments[1:]
    )


def _body_start(lines: list[Line], start: int, end: int) -> int:
    rows = [index for index in range(start, end) if len(lines[index].fragments) > 1]
    data = [index for index in rows if _has_amounts(lines[index])]
    if len(data) > 2:
        first, second = lines[data[0]], lines[data[1]]
        if 2 * _count_amounts(first) < min(len(first.fragments) - 1, _count_amounts(second)):
            del data[0]  # A figure among the headings, such as a threshold or a note's number.
    if data and data[0] - start <= MAX_HEADING_LINES + 3 and 3 * len(data) >= len(rows) - rows.index(data[0]):
        first = lines[data[0]]
        heading = [index for index in range(start, data[0]) if _over_values(lines[index], first)]
        if not heading:
            return start + (len(data) > 1 and _numbers_as_headings(first, lines[data[1]]))
        labelled = [lines[i] for i in heading if lines[i].gapped and lines[i].x0 < first.x0 + first.size]
        plain = [
            line for line in labelled if not any(f.bold for f in line.fragments) and not line.fragments[-1].is_year
        ]
        # Several plain labelled lines, or one among rows of words, open a list of names and values.
        listed = len(plain) > 1 or (plain and len(data) < len(rows) - len(heading))
        if not (listed and len(first.fragments) == 2):
            return heading[-1] + 1
    return _worded_body_start(lines, rows, end)


def _numbers_as_headings(first: Line, second: Line) -> bool:
    """Headings can be numbers too; then nothing stands over the labels."""
    labelled = not second.fragments[0].is_amount
    return labelled and first.fragments[0].is_amount and first.x0 > second.x0 + 8 * first.size


def _worded_body_start(lines: list[Line], rows: list[int], end: int) -> int:
    start = bold = rows[0]
    while bold < end and lines[bold].bold and (bold == start or lines[bold].x1 > lines[start].fragments[1].x0):
        bold += 1
    if start < bold <= rows[-1]:
        return bold
    cells = lines[start].fragments
    names = all(len(cell.words) <= 4 and not any(map(str.isdigit, cell.text)) for cell in cells)
    return start + (names and len(cells) > 2 and len(rows) > 2)


def _over_values(line: Line, row: Line) -> bool:
    return line.gapped or (line.x0 > row.x0 + 4 * row.size and line.x1 > row.fragments[1].x0)


def _heading_start(lines: list[Line], start: int, end: int, floor: int) -> int:
    """Headings that span columns stand alone on their line, above the first line with gaps."""
    rows = [line for line in lines[start:end] if line.gapped]
    left = min(line.x0 for line in rows)
    seconds = [line.fragments[1].x0 for line in rows if line.x0 < left + 6 * line.size]
    values = min(*seconds, *(line.x0 for line in rows[:1] if line.x0 > left + 6 * line.size), rows[-1].x1)
    middle = (left + max(line.x1 for line in rows)) / 2
    first = start
    while start > floor and first - start < MAX_HEADING_LINES:
        line, below = lines[start - 1], lines[start]
        title = abs((line.x0 + line.x1) / 2 - middle) < line.size
        if title or line.x0 < values - 4 * line.size or line.x0 < left + 3 * line.size:
            break
        if below.base - line.base > HEADING_GAP * line.size or line.size > 1.2 * below.size:
            break
        start -= 1
    return start


def _ruled_columns(lines: list[Line], uprights: Sequence[Upright]) -> list[Column]:
    """Where rules divide every line alike they give the columns, however the cells' words are aligned."""
    edges: set[float] | None = None
    for line in lines if uprights else ():
        if len(line.fragments) > 1:
            crossing = {x for x, y0, y1 in uprights if y0 < line.base - 0.3 * line.size < y1}
            edges = crossing if edges is None else edges & crossing
            if not edges:
                return []
    bounds = [-math.inf, *sorted(edges or ()), math.inf]
    columns: dict[int, Column] = {}
    for line in (line for line in lines if len(line.fragments) > 1) if edges else ():
        cells = [bisect(bounds, fragment.centre) for fragment in line.fragments]
        if len(set(cells)) < len(cells):
            return []
        for cell, fragment in zip(cells, line.fragments, strict=True):
            sides = bounds[cell - 1] - 1, bounds[cell] + 1
            if fragment.x0 < sides[0] or fragment.x1 > sides[1]:
                return []
            column = columns.setdefault(cell, Column(fragment.x0, fragment.x1, cell=sides))
            column.x0, column.x1 = min(column.x0, fragment.x0), max(column.x1, fragment.x1)
    return [columns[cell] for cell in sorted(columns)]


def _columns(body: list[Line], heading: list[Line]) -> list[Column]:
    columns: list[Column] = []
    rows = [line for line in body if len(line.fragments) > 1] or body
    for line in sorted(rows, key=lambda line: -len(line.fragments)):
        for fragment in line.fragments:
            touched = [c for c in columns if c.x0 < fragment.x1 and fragment.x0 < c.x1]
            if len(touched) == 1:
                touched[0].x0, touched[0].x1 = min(touched[0].x0, fragment.x0), max(touched[0].x1, fragment.x1)
            elif not touched:
                columns.append(Column(fragment.x0, fragment.x1))
    columns.sort(key=lambda column: column.x0)
    # A short label, deeply indented, misses the other labels without being a column of its own.
    while len(columns) > 2 and not any(
        columns[1].overlap(f.x0, f.x1) > 0 and (f is not line.fragments[0] or f.is_amount)
        for line in rows
        for f in line.fragments
    ):
        columns[0].x1 = columns.pop(1).x1
    # A column with a heading and no entries must not lend that heading to its neighbour.
    for fragment in heading[-1].fragments if heading and len(heading[-1].fragments) > len(columns) else ():
        if fragment.x0 > columns[0].x1 and all(
            c.overlap(fragment.x0, fragment.x1) < -2 * fragment.size for c in columns
        ):
            columns.append(Column(fragment.x0, fragment.x1))
    return sorted(columns, key=lambda column: column.x0)


def _rows(body: list[Line], columns: list[Column], rules: list[Rule]) -> list[Row]:
    rows: list[Row] = []
    ruled = any(body[0].base < rule.y < body[-1].base for rule in rules)
    for above, line in zip([None, *body], body, strict=False):
        row: Row = {}
        for fragment in line.fragments:
            label = not row and fragment.x0 < columns[0].x1 and not fragment.is_amount
            row.setdefault(0 if label else nearest(columns, fragment), []).append(fragment)
        if above and _wraps(rows[-1], row, above, line, columns, ruled) and not _ruled_apart(above, line, rules):
            for index, fragments in row.items():
                rows[-1].setdefault(index, []).extend(fragments)
        else:
            rows.append(row)
    return rows


def _ruled_apart(above: Line, line: Line, rules: list[Rule]) -> bool:
    first = line.fragments[0]
    return any(
        above.base < y < line.base - 0.5 * line.size and x0 <= first.x0 and first.x1 <= x1 for y, x0, x1 in rules
    )


def _wraps(upper: Row, lower: Row, above: Line, line: Line, columns: list[Column], ruled: bool) -> bool:
    """Whether a line carries on the cells of the row above it."""
    step = (line.base - above.base) / line.size
    shared = [index for index in lower if index in upper]
    if step > WRAP_GAP + 0.2 or any(upper[i][-1].is_amount and lower[i][0].is_amount for i in shared):
        return False
    if step < 0.85:  # Values centred on a label of two lines.
        return True

    def full(index: int) -> bool:
        last, first = upper[index][-1], lower[index][0].words[0]
        return len(last.words) > 1 and last.x1 + last.size + first[2] - first[0] > columns[index].x1

    if 0 not in lower:
        # A row whose first cell is empty has a cell that the row above lacks, and carries on none of the others.
        anew = not ruled and 0 in upper and 0 < len(shared) < len(lower)
        anew = anew and all(lower[index][0].words[0][4][0].isupper() and not full(index) for index in shared)
        return (step < WRAP_GAP and not anew) or list(upper) == [0]
    if 0 not in upper:
        return False
    label, more = upper[0][-1], lower[0][0]
    ending, opening = label.words[-1][4], more.words[0]
    if ending.endswith(":") or line.item:
        return False
    if len(upper) > 1 and len(lower) > 1:
        return (
            all(map(full, shared))
            and any(lower[i][0].words[0][4][0].islower() for i in shared)
            and (len(upper[max(shared)][-1].words) > 3)
        )
    if opening[4][0].islower() or ending[-1] in ",-—–&" or (len(ending) <= 3 and ending.isalpha() and ending.islower()):
        return True
    no_room = len(columns) > 1 and label.x1 + opening[2] - opening[0] > columns[1].x0 - 4 * label.size
    return len(upper) == 1 and label.bold == more.bold and no_room and full(0)
