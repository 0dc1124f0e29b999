"""Finds the rows of a table that are no items: totals, and what is worked out from them."""

import re
from collections import Counter
from itertools import combinations

import numpy as np

from engine.parsing.tables.formulas import summing
from engine.parsing.tables.table import Column, Table

_WORD = r"(?:grand |sub-? ?)?(?:totals?|sum|(?:zwischen|gesamt)?summe|gesamt|totaal|totale|sous-total|合计|总计|小计)"
_TOTAL = re.compile(rf"(?i){_WORD}\b:?|(?:.* )(?={_WORD}:?$)")
_ONLY_TOTAL = re.compile(rf"(?i){_WORD}:?")
_SHORT = 60  # Rows. In a longer table, a full row in the middle that equals a sum does so by chance.
_TAIL = 4  # Rows that may follow a total: tax, the gross sum, an average.
_UNLIKELY = 100  # A smaller number may well equal the sum of three rows by chance.


class _Sums:
    """Sums of any stretch of one column's items."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.numbers = np.array(column.numbers, float)
        self._running = np.concatenate(([0], np.nancumsum(self.numbers)))
        self._counts = np.concatenate(([0], np.cumsum(~np.isnan(self.numbers))))

    def has(self, row: int) -> bool:
        return bool(np.nan_to_num(self.numbers[row]))

    def parts(self, row: int, a: int, b: int) -> bool:
        """Whether it is what one total leaves of another."""
        return bool(np.isclose(abs(self.numbers[a] - self.numbers[b]), abs(self.numbers[row])))

    def matched(self, row: int, first: int, end: int, without: set[int], rounded: bool = False) -> int:
        """How many cells of the stretch add up to the row's, or 0."""
        left_out = [one for one in without if first <= one < end and not np.isnan(self.numbers[one])]
        total = self._running[end] - self._running[first] - self.numbers[left_out].sum()
        count = int(self._counts[end] - self._counts[first]) - len(left_out)
        slack = 0.5 * count**0.5 * 10.0**-self.column.decimals if rounded and not self.column.stored else 0
        return count if abs(total - self.numbers[row]) <= slack + 1e-9 * abs(total) + 1e-6 else 0

    def statistic(self, row: int, items: list[int]) -> str:
        above = self.numbers[items][~np.isnan(self.numbers[items])]
        if len(set(above)) < 3 or not self.has(row):
            return ""
        slack = 0.5001 * 10.0**-self.column.decimals
        found = {"highest": above.max(), "lowest": above.min(), "average": above.mean()}
        return next((name for name, value in found.items() if abs(value - self.numbers[row]) <= slack), "")


def mark_totals(table: Table, numbers: dict[int, int], starts: set[int]) -> bool:
    """Whether one covers all. `numbers` has the sheet's number of each row with a formula; `starts` open sections."""
    size, worded = len(table.places), [one for one in table.columns if one.kind != "number"]
    by_formula = {row for one in table.columns for row in summing(one, numbers)}
    words = [len(cells) - cells.count("") for cells in zip(*(one.cells for one in worded), strict=True)] or [0] * size
    usual = max(Counter(words).most_common(2), key=lambda pair: (pair[1] > size / 4, pair[0]))[0]
    labelled, plainly = set[int](), set[int]()
    for column in table.columns[:4]:
        odd = column.distinct if column.kind == "text" else [one for one in column.distinct if one[-1] > "9"]
        if found := {cell: _ONLY_TOTAL.fullmatch(cell) for cell in odd if _TOTAL.match(cell)}:
            labelled |= {row for row, cell in enumerate(column.cells) if cell in found}
            plainly |= {row for row, cell in enumerate(column.cells) if found.get(cell)}
    sparse = {row for row, count in enumerate(words) if count < usual}
    sure = by_formula | plainly | {row for row in labelled & sparse if words[row] <= 1}
    suspects = range(size) if size <= _SHORT else sorted({0, size - 1, *starts, *sure, *labelled, *sparse})
    sums = [_Sums(one) for one in table.columns if one.kind == "number"]
    derived, since = table.derived, 0
    for row in suspects:
        since = row if row in starts else since
        own, marked = [one for one in sums if one.has(row)], row in sure or row in labelled
        stretches = [(since, row), (0, row)] if marked or words[row] <= 1 or row == size - 1 else [(since, row)]
        if not marked or not row:  # It may stand above its items.
            ends = (one for one in range(row + 1, min(size, row + _SHORT)) if row in sparse and one in sparse)
            stretches += [(row + 1, next(ends, size))] * (not row or row in sparse)
        counts = [max(one.matched(row, *stretch, derived, marked) for stretch in stretches) for one in own]
        most, agreeing = max(counts, default=0), sum(count > 1 for count in counts)
        edge = row in (0, size - 1) and words[row] <= 1 and all(counts)
        large = most > 2 - (row in sparse) and any(abs(one.numbers[row]) >= _UNLIKELY for one in own)
        bare = bool(worded) and not words[row]
        telling = marked or (agreeing > 1 and all(counts) and most > 2)
        telling |= large and (edge or (row in sparse and words[row] <= 1))
        pairs = combinations(sorted(derived)[-_TAIL:], 2) if own and row - 1 in derived and words[row] <= 1 else ()
        if not most and any(all(one.parts(row, *pair) for one in own) for pair in pairs):
            derived.add(row)
            continue
        if row in sure or (most and bare) or (most > 1 and telling):
            derived.add(row)
        elif most > 1 and words[row] <= 1 and (edge or large or row in sparse):
            table.doubtful[row] = f"The row “{table.label(row)}” equals the sum of others, and may be their total."
        elif row in labelled and words[row] <= 1:
            table.doubtful[row] = f"The row “{table.label(row)}” may be a total, though the rows do not add up to it."
        if row in derived:
            table.mere_sums |= {row} & plainly
            _hold_against(table, row, own, counts, since, row in by_formula and row not in labelled)
            since = row + 1
    _mark_tail(table, sums, sparse, max(starts, default=0))
    below = sorted(row for row in derived if table.items and row > table.items[-1])
    return any(_covers(one, row, table) for one in sums for row in below) or bool(by_formula & {*below[1:]})


def _hold_against(table: Table, row: int, own: list[_Sums], counts: list[int], since: int, anything: bool) -> None:
    """A total that its rows do not give is stale, or has a tax or a discount in it."""
    for sums, count in zip(own, counts, strict=True):
        column, before = sums.column, since - 1
        added = before in table.derived and row - since <= _TAIL and sums.matched(row, before, row, set(), True) > 1
        if added and row == len(table.places) - 1 and len(table.derived) == 2:  # Subtotal, tax, total.
            table.derived.update(range(since, row))
        elif count or (anything and "SUM" not in column.formulas.get(row, "")) or "%" in column.cells[row]:
            continue
        elif any(counts) and sums.numbers[row] <= np.nanmax(np.delete(sums.numbers, row), initial=0):
            continue  # A rate or an average beside the sums.
        table.mere_sums.discard(row)
        column.flaw = f"The table's own “{table.label(row)}” is {column.cells[row]}, which is not the sum of the items."


def _mark_tail(table: Table, sums: list[_Sums], sparse: set[int], last_group: int) -> None:
    size = len(table.places)
    tail = [row for row in range(max(size - _TAIL, 3), size) if row not in table.derived]
    totals = sorted(table.derived)
    late = [row for row in totals if row >= max(size - 1 - _TAIL, last_group)]
    closing = [row for row in late if any(_covers(one, row, table) for one in sums)]
    found: dict[int, str] = {}
    for row in tail:
        above = [one for one in range(row) if one not in table.derived and one not in found]
        if names := [name for one in sums if (name := one.statistic(row, above))]:
            found[row] = names[0] if len(names) == sum(one.has(row) for one in sums) else ""
    found = {row: name for row, name in found.items() if name and all(one in found for one in tail if one > row)}
    narrow = sum(one.kind != "number" for one in table.columns) == 1
    for row in tail:
        after = bool(closing) and row > closing[0]
        if row in found and (after or row in sparse or (narrow and len(set(found.values())) > 1)):
            table.derived.add(row)
        elif after and (row in sparse or narrow):
            table.derived.add(row)
            for one in sums:
                if one.has(row) and row not in sparse and row > totals[-1]:
                    one.column.flaw = f"“{table.label(row)}” stands below the total, and was not taken for an item."
        elif row in found and narrow:
            table.doubtful[row] = f"The row “{table.label(row)}” equals the {found[row]} of those above it."


def _covers(sums: _Sums, row: int, table: Table) -> bool:
    """Whether the row sums up all that is above it. A formula without its result is trusted to, if it is the first."""
    unworked = sums.column.cells[row].startswith("=") and row == min(table.derived)
    return unworked or sums.matched(row, 0, row, table.derived, True) > 1
