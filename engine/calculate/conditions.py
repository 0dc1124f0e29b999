"""Which rows of a table a query's conditions take, and whether the question sets those conditions."""

import ast
import operator
from calendar import monthrange
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from difflib import get_close_matches

from engine.calculate.expression import ORDERS, SIGNS
from engine.calculate.offer import Offer
from engine.calculate.question import is_number, spellings, value_of
from engine.calculate.value import CONSTANTS, Unworkable, Value
from engine.parsing.pages import MERGED
from engine.parsing.tables.table import Column
from engine.parsing.tables.values import iso
from engine.text.dates import Date, years_in
from engine.text.periods import in_words

_WHEN = {ast.Gt: "after", ast.GtE: "{} or after", ast.Lt: "before", ast.LtE: "{} or before", ast.Eq: "{}"}
_MANY = 12  # Of more values, one that the question does not name has been picked from the examples.
_COMPARED, _ALIKE = 300, 0.7  # Values that are looked at for another spelling, and the likeness of one.


class Conditions:
    def __init__(self, offer: Offer) -> None:
        self.offer, self.table, self.question = offer, offer.table, offer.question
        self.columns: set[Column] = set()  # All that the query uses.
        self.doubts, self.notes, self.made_up = list[str](), list[str](), 0
        self.faults: list[str] = []  # What to tell the model of conditions that it has made up,
        self.strays: list[str] = []  # and the columns that it had better not see again.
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
        for node in {ast.dump(one): one for own in nodes for one in self._conjuncts(own)}.values():
            # Of a chart's label, which is not two things at once, either is meant.
            same = (
                self.table.chart
                and isinstance(node, ast.Compare)
                and isinstance(node.ops[0], ast.Eq)
                and ast.unparse(node.left)
            )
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

    def _conjuncts(self, node: ast.expr) -> list[ast.expr]:
        """A range is two conditions. Where the question gives no year, the model's is only a guess."""
        match node:
            case ast.BoolOp(ast.And(), parts):
                return parts
            case ast.Compare(name, [ast.Is()], [ast.List([first, last])]):
                match first, last, self.column(name):
                    case ast.Constant(str(a)), ast.Constant(str(b)), own if own.kind == "date" and not years_in(
                        self.question.text
                    ):
                        first, last = map(ast.Constant, _in_reach(a, b, own))
                return [ast.Compare(name, [ast.GtE()], [first]), ast.Compare(name, [ast.LtE()], [last])]
        return [node]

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
            case ast.Compare(ast.BinOp(left, ast.Add() | ast.Sub() as sign, right), [order], [part]):
                passed, words = self._compared(column := self._joined(left, sign, right), type(order), part)
                return passed, f"{column.name} {words}"
            case ast.Compare(name, [ast.NotEq()], [part]):
                passed, words = self._compared(column := self.column(name), ast.Eq, part)
                words = words.replace("is ", "is not ", 1) if words[0] == "i" else f"nowhere {words}"
                self._totals -= {row for row in self._totals if passed[row]}
                return [not one for one in passed], f"{column.name} {words}"
            case ast.Compare(ast.Constant(str(name)), [ast.Eq()], [ast.Constant(str(written)) as part]) if (
                other := self.offer.holder(name, written)
            ) != name:
                self.doubts.append(f"No {name} is “{written}”, so it was looked for under {other}.")
                return self._test(ast.Compare(ast.Constant(other), [ast.Eq()], [part]))
            case ast.Compare(name, [order], [part]):
                passed, words = self._compared(column := self.column(name), type(order), part)
                return passed, f"{column.name} {words}"
        raise Unworkable

    def _joined(self, left: ast.expr, sign: ast.operator, right: ast.expr) -> Column:
        """The sum of two columns or their difference, which of dates is in days."""
        (first, second), (mark, apply) = (self._or_today(one) for one in (left, right)), SIGNS[type(sign)]
        self.doubts += [why for one in (first, second) for why in unreadable(one, self.table.items)]
        if dated := first.kind == "date":
            pairs = zip(*(map(ordinal, one.keys) for one in (first, second)), strict=True)
        else:
            pairs = zip(*((number or 0 for number in one.numbers) for one in (first, second)), strict=True)
        stored = {row: apply(*pair) for row, pair in enumerate(pairs) if None not in pair}
        cells = ["0" * (row in stored) for row in range(len(first.cells))]
        return Column(f"{first.name} {mark} {second.name}" + " in days" * dated, cells, stored=stored)

    def _or_today(self, node: ast.expr) -> Column:
        if not isinstance(node, ast.Name):
            return self.column(node)
        self.notes.append(f"Today is taken to be {in_words(today := date.today().isoformat())}.")
        return Column("today", [today] * len(self.table.places))

    def _compared(self, column: Column, order: type[ast.cmpop], node: ast.expr) -> tuple[list[bool], str]:
        words, holds = ("", operator.eq) if order is ast.Eq else ORDERS[order]
        written = node.value if isinstance(node, ast.Constant) else None
        if isinstance(written, bytes) and column.kind != "number":  # A year or a code, without its quotation marks.
            written = written.decode()
        if order is not ast.Eq and isinstance(written, str) and written in self.offer.columns:
            other = self.column(node)
            first, second = (one.numbers if one.kind == "number" else one.keys for one in (column, other))
            passed = [not {a, b} & {None, ""} and holds(a, b) for a, b in zip(first, second, strict=True)]
            self.doubts += ["Check the rows where the two are equal."] * any(map(operator.eq, first, second))
            self.doubts += unreadable(other, self.table.items)
            words = f"is {words if column.kind == 'number' else _WHEN[order].format('on')} {other.name}"
        elif column.kind == "date" and written != "":
            if isinstance(written, str) and order is ast.Eq and not years_in(self.question.text):
                written, _ = _in_reach(written, written, column)
            day = self._day(column, written) if isinstance(written, str) else date.today().isoformat()
            self.notes += [f"Today is taken to be {in_words(day)}."] * (written is None)
            verdicts = {key: bool(key) and holds(_period(key, day), day[: len(key)]) for key in set(column.keys)}
            passed, when = list(map(verdicts.__getitem__, column.keys)), "on" if len(day) > 7 else "in"
            words = f"is {_WHEN[order].format(when)} {'today, ' * (not written)}{in_words(day)}"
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
        if column.kind == "number" and written and not cells:
            raise Unworkable
        passed = [key in cells for key in column.keys]
        if not any(passed[row] for row in self.table.items):
            self._totals |= {row for row in self.table.derived if passed[row] and written}
        # "Can't attend" does not spell out the No under Attend. Only the second look can vouch for that.
        either_or = (len(column.distinct) <= 2 or not written) and self.question.shared(column.name)
        if not (own & asked or either_or or f" {written.casefold()} " in f" {self.question.text.casefold()[:-1]} "):
            self.doubts.append(f"The question does not name “{written or 'empty'}” under {column.name}.")
            self.strays += [column.name] * (len(column.distinct) > _MANY and bool(written))
        elif not any(passed) and own <= self.question.terms_of(f"{self.table.title} {self.table.sheet}"):
            self.faults.append(f"All rows are of {written}.")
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
        own = [one for one in self.question.dated if written in _spellings(one.dates[0], written)]
        own += [one for one in self.question.dated if own and iso(one.dates[0]) == written[:4]]
        years = {day[:4] for day in column.dates[0].values() if day[4:7] == written[4:7]}
        self.question.used.update(own)
        if not own or not (written[0] == "-" or any(one.dates[0][0] for one in own) or years == {written[:4]}):
            self.doubts.append(f"The question does not spell out {in_words(written)}.")
            if written.isdecimal() and not own and abs(int(written) - date.today().year) > 1:
                self.faults.append("Take all years.")
        return written


def ordinal(day: str) -> int | None:
    return date.fromisoformat(day).toordinal() if day[7:] else None


def _spellings(named: Date, written: str) -> set[str]:
    """The first day of a month or a year, and the last, may stand for it. A year that is not given is the model's."""
    year, month, day = named[0] or (int(written[:4]) if written[:4].isdecimal() else None), *named[1:]
    ends = [(year, month or 1, 1), (year, month or 12, monthrange(year, month or 12)[1])] if year and not day else []
    return {iso(one) for one in ((year, month, day), (None, month, day), *ends)}


def _period(day: str, like: str) -> str:
    """The year, month or day that it falls in."""
    return day[4:7] if like[:1] == "-" else day[: len(like)]


def _in_reach(first: str, last: str, column: Column) -> tuple[str, str]:
    """The two ends in the model's years if those take any row, and otherwise in the latest that do."""
    days = set(column.dates[0].values()) if first[4:] and last[4:] else set[str]()
    years = sorted({int(day[:4]) - back for day in days for back in (0, 1)}, reverse=True)
    ranges = [(first, last), *((f"{year}{first[4:]}", f"{year + (last[4:] < first[4:])}{last[4:]}") for year in years)]
    return max(
        ranges, key=lambda one: any(one[0] <= _period(day, first) and _period(day, last) <= one[1] for day in days)
    )


def unreadable(column: Column, rows: Sequence[int]) -> Iterator[str]:
    read: Sequence[object] = column.numbers if column.kind == "number" else [key or None for key in column.keys]
    odd = (row for row in rows if read[row] is None and any(map(str.isalnum, column.cells[row])))
    if cell := next((column.cells[row] for row in odd if column.formulas.get(row) != MERGED), ""):
        yield f"“{cell[:40]}” under {column.name} is no {column.kind}, and was left out."
