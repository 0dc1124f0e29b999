"""Which rows of a table a query's conditions take, and whether the question sets those conditions."""

import ast
import calendar
import operator
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from difflib import get_close_matches

from engine.calculate.expression import ORDERS
from engine.calculate.offer import Offer
from engine.calculate.question import is_number, spellings, value_of
from engine.calculate.value import CONSTANTS, Unworkable, Value
from engine.parsing.pages import MERGED
from engine.parsing.tables.table import Column
from engine.parsing.tables.values import iso

_WHEN = {ast.Gt: "after", ast.GtE: "{} or after", ast.Lt: "before", ast.LtE: "{} or before", ast.Eq: "{}"}
_COMPARED, _ALIKE = 300, 0.7  # Values that are looked at for another spelling, and the likeness of one.


class Conditions:
    def __init__(self, offer: Offer) -> None:
        self.offer, self.table, self.question = offer, offer.table, offer.question
        self.columns: set[Column] = set()  # All that the query uses.
        self.doubts, self.notes, self.made_up = list[str](), list[str](), 0
        self._totals: set[int] = set()  # Rows of totals that a condition names.

    def column(self, node: ast.expr) -> Column:
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            raise Unworkable
        self.columns.add(column := self.offer.columns[node.value])
        self.doubts += filter(None, [column.flaw] if column.kind != "number" and not column.divides else [])
        self.notes += filter(None, [column.note])
        return column

    def select(self, nodes: Sequence[ast.expr]) -> tuple[list[int], str]:
        """The rows, and the conditions in words."""
        self._totals, equal = set(), dict[str, list[ast.expr]]()
        for node in {ast.dump(one): one for own in nodes for one in _conjuncts(own)}.values():
            # No cell is two things at once, so either is meant.
            same = isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq) and ast.unparse(node.left)
            equal.setdefault(same or ast.unparse(node), []).append(node)
        nodes = [ast.BoolOp(ast.Or(), own) if own[1:] else own[0] for own in equal.values()]
        tests = [self._test(node) for node in nodes]
        rows = sorted({*self.table.items, *self._totals}) if self._totals else self.table.items
        for passed, _ in tests:
            rows = [row for row in rows if passed[row]]
        return rows, f" where {' and '.join(words for _, words in tests)}" if tests else ""

    def number(self, written: str) -> Value:
        fitting = [one for one in self.question.figures if is_number(one) and written in spellings(one)]
        self.question.used.update(fitting)
        if not fitting and written not in CONSTANTS:
            raise Unworkable
        if not fitting and written not in ("0", "100"):
            self.doubts.append(f"The figure {written} is not in the question.")
            self.made_up += 1
        return value_of(fitting[0], asked=True) if fitting else Value(Decimal(written), written)

    def _test(self, node: ast.expr) -> tuple[list[bool], str]:
        match node:
            case ast.BoolOp(ast.Or(), parts):
                either, wordings = zip(*map(self._test, parts), strict=True)
                return list(map(any, zip(*either, strict=True))), f"either {' or '.join(wordings)}"
            case ast.Compare(name, [ast.In()], [ast.List(parts)]):
                column = self.column(name)
                tests = [self._compared(column, ast.Eq, part) for part in parts]
                words = " or ".join(words.removeprefix("is ") if at else words for at, (_, words) in enumerate(tests))
                return list(map(any, zip(*(passed for passed, _ in tests), strict=True))), f"{column.name} {words}"
            case ast.Compare(name, [ast.NotEq()], [part]):
                passed, words = self._compared(column := self.column(name), ast.Eq, part)
                words = words.replace("is ", "is not ", 1) if words[0] == "i" else f"nowhere {words}"
                self._totals -= {row for row in self._totals if passed[row]}
                return [not one for one in passed], f"{column.name} {words}"
            case ast.Compare(name, [order], [part]):
                passed, words = self._compared(column := self.column(name), type(order), part)
                return passed, f"{column.name} {words}"
        raise Unworkable

    def _compared(self, column: Column, order: type[ast.cmpop], node: ast.expr) -> tuple[list[bool], str]:
        words, holds = ("", operator.eq) if order is ast.Eq else ORDERS[order]
        written = node.value if isinstance(node, ast.Constant) else None
        if order is not ast.Eq and isinstance(written, str) and written in self.offer.columns:
            other = self.column(node)
            first, second = (one.numbers if one.kind == "number" else one.keys for one in (column, other))
            passed = [not {a, b} & {None, ""} and holds(a, b) for a, b in zip(first, second, strict=True)]
            self.doubts += ["Check the rows where the two are equal."] * any(map(operator.eq, first, second))
            self.doubts += unreadable(other, self.table.items)
            words = f"is {words if column.kind == 'number' else _WHEN[order].format('on')} {other.name}"
        elif column.kind == "date" and written != "":
            day = self._day(column, written) if isinstance(written, str) else date.today().isoformat()
            self.notes += [f"Today is taken to be {in_words(day)}."] * (written is None)
            passed = [bool(key) and holds(key[: len(day)], day) for key in column.keys]
            words = (
                f"is {_WHEN[order].format('on' if len(day) > 7 else 'in')} {'today, ' * (not written)}{in_words(day)}"
            )
        elif column.kind == "number" and (isinstance(written, bytes) or order is not ast.Eq):
            limit = self.number(written.decode() if isinstance(written, bytes) else str(written))
            opposite = "<" if order in (ast.Gt, ast.GtE) else ">" if words else "<>"
            if any(one.bound and one.bound in opposite and one.value == limit.number for one in self.question.figures):
                self.doubts.append(f"The question may mean the other side of {limit}.")
            bound = float(limit.number)
            passed = [number is not None and holds(number, bound) for number in column.numbers]
            if words and words not in self.question.text.lower() and bound in column.numbers:
                self.doubts.append(f"Rows with exactly {limit} were {'taken' if holds(0, 0) else 'left out'}.")
            words = " ".join(f"is {words} {limit}".split())
        elif isinstance(written, str) and order is ast.Eq:
            return self._equal(column, written)
        else:
            raise Unworkable
        self.doubts += unreadable(column, self.table.items)
        return passed, words

    def _equal(self, column: Column, written: str) -> tuple[list[bool], str]:
        asked, own = self.question.terms, self.question.terms_of(written)
        if (named := self.offer.named(column)) and own & asked == self.question.terms_of(named[0]) and not own <= asked:
            written = named[0]  # The question's word fits other values as well as the one that the model took.
            own = self.question.terms_of(written)
        cells, partly = self.offer.meant(column, written)
        passed = [key in cells for key in column.keys]
        if not any(passed[row] for row in self.table.items):
            self._totals |= {row for row in self.table.derived if passed[row] and written}
        # "Can't attend" does not spell out the No under Attend. Only the second look can vouch for that.
        either_or = (len(column.distinct) <= 2 or not written) and self.question.shared(column.name)
        if not (own & asked or either_or or f" {written.casefold()} " in f" {self.question.text.casefold()[:-1]} "):
            self.doubts.append(f"The question does not name “{written or 'empty'}” under {column.name}.")
        others = {column.keys[row]: column.cells[row] for row in self.table.items if not passed[row]}
        shared, lettered = self.offer.matches.get(column, {}), [one for one in others if one.replace(" ", "").isalpha()]
        rivals = [one for one in others.values() if shared.get(one, set()) & own]
        rivals = [one for one in rivals if shared[one] >= own & asked or self.question.terms_of(one) < own]
        rivals += [others[one] for one in get_close_matches(written.casefold(), lettered[:_COMPARED], 1, _ALIKE)]
        if rivals and not (self.table.chart and own <= asked):
            self.doubts.append(f"“{rivals[0]}” may be meant as well as “{written}”, and is not included.")
        self.doubts += [f"{column.name} is empty in some rows."] * ("" in others and not self.table.chart)
        return passed, f"contains “{written}”" if partly else f"is {written or 'empty'}"

    def _day(self, column: Column, written: str) -> str:
        own = [one for one in self.question.dated if iso(one.dates[0]) in (written, written[4:])]
        own += [one for one in self.question.dated if own and iso(one.dates[0]) == written[:4]]
        years = {day[:4] for day in column.dates[0].values() if day[4:7] == written[4:7]}
        self.question.used.update(own)
        if not own or not (any(one.dates[0][0] for one in own) or years == {written[:4]}):
            self.doubts.append(f"The question does not spell out {in_words(written)}.")
        return written


def _conjuncts(node: ast.expr) -> list[ast.expr]:
    return node.values if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And) else [node]


def in_words(day: str) -> str:
    """Of 2024, 2024-03 or 2024-03-31."""
    year, month, number = (*day.split("-"), "0", "0")[:3]
    return f"{number.lstrip('0')} {calendar.month_name[int(month)]} {year}".strip()


def unreadable(column: Column, rows: Sequence[int]) -> Iterator[str]:
    read: Sequence[object] = column.numbers if column.kind == "number" else [key or None for key in column.keys]
    odd = (row for row in rows if read[row] is None and any(map(str.isalnum, column.cells[row])))
    if cell := next((column.cells[row] for row in odd if column.formulas.get(row) != MERGED), ""):
        yield f"“{cell[:40]}” under {column.name} is no {column.kind}, and was left out."
