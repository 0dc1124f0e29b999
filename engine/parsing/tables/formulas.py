"""What a workbook's formulas say about its rows."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from openpyxl.utils import column_index_from_string

from engine.parsing.tables.table import Column

_AREA = re.compile(r"(?<![\w!$:])\$?([A-Z]{1,3})\$?(\d+)(?::\$?([A-Z]{1,3})\$?(\d+))?(?![\w(])")
_WHOLE_COLUMN = re.compile(r"=(?:SUBTOTAL\(\d+,|[A-Z]+\()\w*\[[^@\]]+\]\)")  # In a named table's row of totals.
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_LONGEST = 200  # Characters of a formula that is worked out here.


def summing(column: Column, numbers: dict[int, int]) -> set[int]:
    """The rows whose cell is worked out from other rows of its column. None, in a running balance."""
    ranged, chained = set(), set()
    for row, formula in column.formulas.items():
        areas = [_area(found) for found in _AREA.finditer(formula)]
        others = [rows for columns, rows in areas if column.index in columns and numbers[row] not in rows]
        if _WHOLE_COLUMN.fullmatch(formula) or sum(map(len, others)) > 1 or (others and ":" in formula):
            ranged.add(row)
        elif others:
            chained.add(row)
    half = (len(column.cells) - column.cells.count("")) / 2
    if len(ranged) > max(half, 3):
        return set()
    return ranged | {row for row in chained if len(chained) < half and ranged and row > min(ranged)}


def work_out(columns: Sequence[Column], numbers: dict[int, int]) -> None:
    """Programs that cannot calculate save formulas without results. Plain arithmetic within a row is done here."""
    by_index = {one.index: one for one in columns}

    def value(node: ast.expr, row: int) -> float:
        match node:
            case ast.Constant(int(number) | float(number)):
                return number
            case ast.Constant(str(index)):
                cell = by_index[int(index)]
                return cell.stored[row] if cell.cells[row] else 0
            case ast.BinOp(left, sign, right):
                return _OPERATORS[type(sign)](value(left, row), value(right, row))
            case ast.Call(ast.Name("SUM"), parts):
                return sum(value(part, row) for part in parts)
        raise ValueError

    def own(found: re.Match[str], row: int) -> str:
        places, rows = _area(found)
        if rows != range(numbers[row], numbers[row] + 1):
            raise ValueError
        return ",".join(f'"{index}"' for index in places if index in by_index)

    for column in columns:
        for row, formula in column.formulas.items():
            if column.cells[row] == formula and len(formula) <= _LONGEST and '"' not in formula:
                with suppress(ValueError, KeyError, SyntaxError, ArithmeticError):
                    text = _AREA.sub(lambda found, row=row: own(found, row), formula[1:])  # type: ignore[misc]
                    column.stored[row] = float(value(ast.parse(text, mode="eval").body, row))
                    column.cells[row] = f"{column.stored[row]:.10g}"


def _area(found: re.Match[str]) -> tuple[range, range]:
    """Its columns, from 0, and its rows, from 1."""
    left, right = (column_index_from_string(letters) for letters in (found[1], found[3] or found[1]))
    return range(left - 1, right), range(int(found[2]), int(found[4] or found[2]) + 1)
