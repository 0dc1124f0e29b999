"""Finds a table among lines of plain text, whose columns are set with tabs or with spaces."""

import re
from bisect import bisect_right

from engine.parsing.flow import MARK

_GAP = re.compile(r"\S(?:\t| {2,}| \t)\s*\S")
_CELL = re.compile(r"\S+(?: \S+)*")


def find_table(lines: list[str]) -> tuple[int, list[list[str]]]:
    """The line at which it starts, and its rows. There are none if the lines are prose."""
    if drawn := _drawn_table(lines):
        return drawn
    gapped = [index for index, line in enumerate(lines) if _has_gap(line)]
    if len(gapped) < 2 or 3 * len(gapped) < 2 * (gapped[-1] - gapped[0] + 1):
        return 0, []
    lines = lines[gapped[0] : gapped[-1] + 1]
    tabbed = sum("\t" in line.lstrip() for line in lines) >= len(gapped)
    rows = _by_tabs(lines) if tabbed else []
    if len(lines) > 2 and (tabbed or not any(".  " in after_mark(line) for line in lines)):
        rows = rows or _by_gaps(lines) or _by_position(lines) or [line.split("\t") for line in lines if tabbed]
    return (gapped[0], rows) if len(rows) > 2 or (rows and len(rows[0]) > 2) else (0, [])


def tabbed_rows(lines: list[str]) -> list[list[str]]:
    """For type of any width, in which a character's place in its line says nothing of its column."""
    return _by_tabs(lines) or _by_gaps(lines)


def after_mark(line: str) -> str:
    line = line.lstrip()
    return line[mark.end() :].lstrip() if (mark := MARK.match(line)) else line


def _drawn_table(lines: list[str]) -> tuple[int, list[list[str]]] | None:
    """With bars between its cells."""
    barred = [index for index, line in enumerate(lines) if "|" in line or "│" in line]
    if len(barred) < 3 or barred[-1] - barred[0] >= len(barred):
        return None
    rows = [re.split("[|│]", lines[index]) for index in barred]
    return (barred[0], rows) if len(set(map(len, rows))) == 1 and len(rows[0]) > 2 else None


def _has_gap(line: str) -> bool:
    """The gap after a clause's number does not make a table, though one after a figure such as 2.5 may."""
    rest = after_mark(line)
    return bool(_GAP.search(rest) or (_GAP.search(line) and not any(map(str.isalpha, rest))))


def _by_tabs(lines: list[str]) -> list[list[str]]:
    """One tab ends each cell, an empty one too. Not so if runs of tabs serve to line the columns up."""
    rows = [line.split("\t") for line in lines]
    headings = "\t".join(rows[0]).strip("\t").split("\t")
    return rows if all(headings) and max(map(len, rows)) == len(rows[0]) else []


def _by_gaps(lines: list[str]) -> list[list[str]]:
    rows = [_CELL.findall(line) for line in lines]
    return rows if len(set(map(len, rows))) == 1 else []


def _by_position(lines: list[str]) -> list[list[str]]:
    """A column is what lies between two gaps that run through every line."""
    found = [list(_CELL.finditer(line.replace("\t", " \t").expandtabs())) for line in lines]
    starts, end = [], -1
    for first, last in sorted({cell.span() for cells in found for cell in cells}):
        if first > end:
            starts.append(first)
        end = max(end, last)
    rows = []
    for cells in found:
        placed = {bisect_right(starts, cell.start()) - 1: cell[0] for cell in cells}
        if len(placed) < len(cells):
            return []
        rows.append([placed.get(column, "") for column in range(len(starts))])
    return rows
