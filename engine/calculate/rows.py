"""A query over all the rows of a table or all the values of a chart."""

import ast
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from engine.calculate.conditions import Conditions, ordinal, unreadable
from engine.calculate.expression import ORDERS, SIGNS, Calculation, parsed
from engine.calculate.offer import Offer
from engine.calculate.question import spellings
from engine.calculate.sql import translated
from engine.calculate.value import PERCENT, Unworkable, Value, exact, measure_of
from engine.evidence.units import Evidence
from engine.parsing.tables.table import CHART_COLUMNS, Column
from engine.reader.prompts.calculations import FEWER, quoted
from engine.text.counts import counted
from engine.text.dates import years_in
from engine.text.periods import in_words

NO_ROW = "No row meets these conditions."
_AGGREGATES: dict[str, tuple[str, Callable[[list[Decimal]], Decimal]]] = {
    "sum": ("total", lambda numbers: sum(numbers, Decimal())),
    "average": ("average", lambda numbers: sum(numbers, Decimal()) / len(numbers)),
    "median": ("median", statistics.median),
    "min": ("lowest", min),
    "max": ("highest", max),
}
_PERIODS = {"year": 4, "month": 7}  # Characters of a date in ISO 8601.
_ROWS_CITED, _TERMS_SHOWN, _IN_THE_HEAD, _MOST_ITEMS, _COMPARED = 5, 6, 5, 40, 2000


class Rows(Calculation):
    def __init__(self, offer: Offer, name: str, quote: Callable[[int], Evidence]) -> None:
        """`name` says where the table is, and `quote` gives one of its rows."""
        super().__init__(offer.question)
        self.offer, self._table, self._name, self._quote = offer, offer.table, name, quote
        self._conditions = Conditions(offer)
        self._conditions.doubts, self._conditions.notes = self.doubts, self.notes
        self._selected: dict[ast.Call | int, tuple[list[int], str, set[int]]] = {}
        self._group: list[int] | None = None  # The rows of the group that is being worked out.
        self._measured, self._divides = set[Column](), False
        self._common: list[ast.expr] = []  # The conditions of every selection.

    def from_sql(self, sql: str) -> str:
        return translated(sql, self.offer.columns)

    def worked(self, query: str) -> Value:
        terms_of, common = self.question.terms_of, list[str]()
        said, names = terms_of(query), self.question.names
        for name, column in self.offer.columns.items():
            totals = {column.cells[row] for row in self._table.derived if not column.divides}
            named = [one for one in self.offer.named(column) if one not in totals]
            own = terms_of(named[0]) if len(named) == 1 and quoted(name) not in query else set()
            if (own & names or (set() < own <= self.question.terms and named[0] in column.distinct)) and not own & said:
                common.append(f"{quoted(name)} == {quoted(named[0])}")  # The model let it slip.
                self.doubts.append(f"“{named[0]}” was taken to mean only the rows with that {name}.")
        self._common, self._divides = list(map(parsed, common)), " / " in query or query.count("(") > 1
        return super().worked(query)

    def operand(self, written: str, signed: bool) -> Value:
        asked = any(written in spellings(one) for one in self.question.figures)
        if asked or not (rows := self.offer.points.get(written)):
            return self._conditions.number(written)
        naming = [one for one in self._table.columns if one.name in CHART_COLUMNS[:2]]
        names, taken = {row: ", ".join(one.cells[row] for one in naming) for row in rows}, self._all_rows()
        row = max(rows, key=lambda row: (row not in taken, len(self.question.shared(names[row]))))
        self._selected[row], cell = ([row], "", {row}), (column := self._table.columns[-1]).cells[row]
        self.cited.append(self._quote(row))
        if not set() < self.question.terms_of(names[row]) <= self.question.terms:
            self.doubts.append("The question does not single out these values of the chart.")
        return Value(Decimal(written), f"the value for {names[row]}", column.units.get(cell, ""), text=cell)

    def value(self, node: ast.expr, signed: bool = False) -> Value:
        table = self._table
        match node:
            case ast.Call(ast.Name("highest" | "lowest" | "each" as name), [key, inner, *count]):
                return self._ranked(name, key, inner, count)
            case ast.Call(ast.Name("all"), parts):
                found, apart = list(map(self.value, parts)), ""
                if len({one.words for one in found}) < len(found):
                    raise Unworkable
                if len(found) == 2 and found[0].measure == found[1].measure and "count" not in ast.unparse(node):
                    apart = f", which are {self.function('difference', found)} apart"
                return Value(None, "; ".join(one.words for one in found), text="; ".join(map(str, found)) + apart)
            case ast.Constant(str(name)) if table.chart:
                row = next(row for row in table.items if any(one.cells[row] == name for one in table.columns))
                self._selected[row], self.cited = ([row], "", {row}), [self._quote(row)]
                self.doubts.append("The model read this from the chart. Nothing was calculated.")
                return Value(None, "as the chart has it", text=name)
            case ast.Call(ast.Name("count"), conditions):
                rows, where = self._rows(node, conditions)
                words = f"the number of {'values' if table.chart else 'rows'}{where}"
                return Value(Decimal(len(rows)), words, years=self._years(where))
            case ast.Call(ast.Name("get" | "distinct" as name), [key, *conditions]):
                return self._listed(name, self._conditions.column(key), *self._rows(node, conditions))
            case ast.Call(ast.Name(name), parts) if name in _AGGREGATES:
                measure, *conditions = parts
                if isinstance(measure, ast.BinOp) or isinstance(getattr(measure, "value", None), str):
                    (rows, where), names = self._rows(node, conditions), ast.unparse(measure).split(" + ")
                    if len(rows) == 1 < len(names) and name != "sum" and not self._divides:  # It means to list them.
                        return self.function(name, [self._aggregated("sum", parsed(one), rows, where) for one in names])
                    return self._aggregated(name, measure, rows, where)
        return super().value(node, signed)

    def unaccounted(self, result: Value) -> Iterator[str]:
        question, table, taken = self.question, self._table, self._all_rows()
        if not self._selected or self._conditions.made_up > 1:
            raise Unworkable
        unused = [one for one in table.columns if one not in self._conditions.columns]
        figures = [one for one in unused if one.kind == "number" and one is not table.columns[0]]
        naming = [one.name for one in unused if one not in figures and len(one.distinct) >= len(table.items)]
        yield from question.unused(known := f"{self._name} {table.title} {result.words}")
        yield from list(dict.fromkeys(why for row, why in table.doubtful.items() if row in taken))[:2]
        for column in unused:
            if column.divides and len({column.cells[row] for row in taken}) > 1:
                yield from filter(None, [column.flaw])
            if column.sides and self._measured:
                yield f"It does not tell debits from credits under {column.name}."
        yield from question.unexplained(" ".join((known, *naming, *CHART_COLUMNS * table.chart)))
        priced = all((one.decimals or one.units) and not table.mere_sums for one in self._measured)  # Or only counted.
        for other in figures:
            if rivalled := [one for one in self._measured if question.shared(other.name) >= question.shared(one.name)]:
                yield f"The question could mean {other.name} as well as {rivalled[0].name}."
            elif not (other.decimals or other.units) and priced:
                yield f"Each row counts once, whatever its {other.name}."
        some = sorted(taken)[:_COMPARED]
        if len({tuple(one.cells[row] for one in table.columns) for row in some}) < len(some):
            yield "Some rows are the same, and each was counted."
        yield from (f"The table's remark “{one}” was not applied." for one in table.remarks[:1])

    def faults(self) -> list[str]:
        """What the model may mend if it is told."""
        unused = [f"Use {one.text}." for one in self.question.given if one not in self.question.used]
        return [*dict.fromkeys(self._conditions.faults), *unused, *[FEWER] * bool(self._conditions.strays)]

    def afresh(self) -> "Rows":
        return Rows(self.offer.afresh(self._conditions.strays), self._name, self._quote)

    def remarks(self) -> str:
        """What the rows that were taken say in unused columns of states or notes."""
        table, rows = self._table, sorted(self._all_rows())
        worded = [one for one in table.columns[1:] if one not in self._conditions.columns and one.kind == "text"]
        few = [one for one in worded if len(one.distinct) <= max(_TERMS_SHOWN, len(table.items) / 2)]
        return "; ".join(dict.fromkeys(cell for one in few for row in rows if (cell := one.cells[row])))

    def _all_rows(self) -> set[int]:
        taken = [rows for _, _, rows in self._selected.values()]
        return taken[0] if len(taken) == 1 else set[int]().union(*taken)

    def _years(self, words: str) -> tuple[int, ...]:
        return () if self._group else tuple(years_in(words))

    def _rows(self, node: ast.Call, conditions: Sequence[ast.expr]) -> tuple[list[int], str]:
        if node not in self._selected:
            rows, where = self._conditions.select([*self._common, *conditions])
            self._selected[node] = rows, where, set(rows)
            quotes = [self._quote(row) for row in rows[:_ROWS_CITED]]
            self.cited += quotes if self._group is None else []
            size = counted(len(self._table.items), "value" if self._table.chart else "row")
            self.steps.append((f"Took {len(rows):,} of the {size} in {self._name}{where}.", quotes))
            self.doubts += [NO_ROW] * (not rows)
        rows, where, taken = self._selected[node]
        return rows if self._group is None else [row for row in self._group if row in taken], where

    def _listed(self, name: str, column: Column, rows: list[int], where: str) -> Value:
        cells = [*{column.keys[row] or cell: cell for row in rows if (cell := column.cells[row])}.values()]
        if name == "distinct":
            return Value(Decimal(len(cells)), f"the number of different values of {column.name}{where}")
        if not cells:
            raise Unworkable
        words = f"the {column.name}{where}"
        if column.kind == "number" and len(rows) == 1 and column.numbers[rows[0]] is not None:
            self._measured.add(column)
            self.doubts += filter(None, [column.flaw] * (rows[0] in self._table.derived))
            amount, unit = exact(column.numbers[rows[0]] or 0), column.units.get(cells[0], "")
            return Value(amount, words, unit, column.decimals, cells[0], years=self._years(words))
        if column.kind == "number" and column is not self._table.columns[0]:
            self.doubts.append("Several rows fit, and one of them may be meant.")
            self._aggregated("sum", ast.Constant(column.name), rows, where)
            cells = [f"{self._table.label(row)}: {column.cells[row]}" for row in rows]
        return self._list(words, cells)

    def _list(self, words: str, items: list[str]) -> Value:
        self.doubts += [f"Only the first {_MOST_ITEMS} are listed."] * (len(items) > _MOST_ITEMS)
        if len(items) <= _IN_THE_HEAD:
            return Value(None, words, text="; ".join(items) or "None")
        return Value(None, words, text=f"These {len(items):,}", items=tuple(items[:_MOST_ITEMS]))

    def _measure(self, node: ast.expr, rows: list[int]) -> tuple[list[Decimal | None], str, list[Column]]:
        """Each row's figure, what it is, and the columns that it comes from."""
        if isinstance(node, ast.BinOp):
            (a, left, first), (b, right, second) = self._measure(node.left, rows), self._measure(node.right, rows)
            sign, apply = SIGNS[type(node.op)]
            if (
                sign == "×"
                and sum(
                    one.kind == "date" or Value(None, unit=min(one.units.values(), default="")).is_money
                    for one in first + second
                )
                > 1
            ):
                raise Unworkable  # Money times money, or times a date.
            blank = Decimal() if sign in "+−" and first[0].kind == "number" else None
            left, right = (f"({one})" if sign in "×÷" and {*"+−"} & {*one} else one for one in (left, right))
            pairs = ((blank if x is None else x, blank if y is None else y) for x, y in zip(a, b, strict=True))
            return [None if None in pair else apply(*pair) for pair in pairs], f"{left} {sign} {right}", first + second
        if isinstance(node, ast.Constant) and isinstance(node.value, bytes):
            given = self._conditions.number(node.value.decode())
            return [given.number / (100 if given.unit == PERCENT else 1)] * len(rows), given.words, []
        column = self._conditions.column(node)
        self.doubts += unreadable(column, rows)
        if column.kind == "date":
            days = (ordinal(column.keys[row]) for row in rows)
            return [Decimal(one) if one else None for one in days], column.name, [column]
        self._measured.add(column)
        return [None if (one := column.numbers[row]) is None else exact(one) for row in rows], column.name, [column]

    def _aggregated(self, name: str, node: ast.expr, rows: list[int], where: str) -> Value:
        found, what, columns = self._measure(node, rows)
        (word, apply), table = _AGGREGATES[name], self._table
        words, dated = f"the {word} {what}{where}", [one.kind for one in columns].count("date")
        dressed = next((one for one in columns if one.units), columns[0])
        by_unit: dict[object, tuple[str, list[Decimal]]] = {}
        kinds = [one for one in table.columns if one.measures]
        for row, number in zip(rows, found, strict=True):
            if number is not None:
                unit = dressed.units.get(dressed.cells[row]) or (f"{{}} {kinds[0].cells[row]}".strip() if kinds else "")
                by_unit.setdefault(unit and measure_of(unit), (unit, []))[1].append(number)
        if len(by_unit) == 2 and "" in by_unit:  # Accounts print the sign in their first row only.
            bare = by_unit.pop("")[1]
            next(iter(by_unit.values()))[1].extend(bare)
        self.doubts += [one.flaw for one in columns if one.flaw and name == "sum"]
        decimals = min(2, max(one.decimals for one in columns))
        results = [Value(apply(own), words, unit, decimals, years=self._years(words)) for unit, own in by_unit.values()]
        if not results and name == "sum" and self._group is None:
            self.doubts.append(f"These rows have no figure for {what}.")
            return Value(Decimal(), words)
        if len(results) > 1 and self._group is None:
            self.doubts.append(f"{what} is in several currencies or units, so each was taken by itself.")
            return self._list(words, list(map(str, results)))
        if len(results) != 1 or (dated == 1 and name not in ("min", "max")):
            raise Unworkable if results or self._group is None else LookupError
        if dated:
            day = date.fromordinal(int(results[0].number)) if dated == 1 else results[0].number
            return Value(day, words, "{} days" * (dated > 1))
        ((_, numbers),), (result,) = by_unit.values(), results
        if self._group is None and len(numbers) > 1:
            shown = [replace(result, amount=one).term for one in numbers[:_TERMS_SHOWN]]
            shown += ["…"] * (len(numbers) > _TERMS_SHOWN)
            self.step(" + ".join(shown) if name == "sum" else f"The {word} of {'; '.join(shown)}", result)
            if name in ("min", "max"):
                self.cited.insert(0, self._quote(best := rows[found.index(result.number)]))
                result = replace(result, words=f"{words} ({table.label(best)})")
            if empty := found.count(None):
                self.notes.append(f"Left out {counted(empty, 'row')} without a figure for {what}.")
            if left := sorted(table.derived - set(rows)):
                self.notes.append(f"Left out {counted(len(left), 'row')} of totals, such as “{table.label(left[-1])}”.")
        return result

    def _ranked(self, name: str, key: ast.expr, inner: ast.expr, count: list[ast.expr]) -> Value:
        """Where a name has several rows, "the most" may mean one row or their total, so both are given."""
        found = self._grouped(name, key, inner, count)
        match name, inner:
            case ("highest", ast.Call(ast.Name("max"), parts)) | ("lowest", ast.Call(ast.Name("min"), parts)):
                with suppress(Unworkable):
                    other = Rows(self.offer, self._name, self._quote)
                    other._common = self._common
                    total = other._grouped(name, key, ast.Call(ast.Name("sum"), parts, []), count)
                    if total.text and found.text and total.text != found.text:
                        self.doubts.append("The question could mean a single row or a total.")
                        self.cited += other.cited
                        return replace(found, words=f"{found.words} in one row. {total.text}: {total.words}")
        return found

    def _grouped(self, name: str, key: ast.expr, inner: ast.expr, count: list[ast.expr]) -> Value:
        period = ast.unparse(key).partition("(")[0]
        column = self._conditions.column(key.args[0] if isinstance(key, ast.Call) else key)
        length = _PERIODS.get(period) if column.kind == "date" else None
        groups, test, having = defaultdict[str, list[int]](list), None, ""
        for row in self._table.items:
            groups[column.keys[row][:length]].append(row)
        if isinstance(inner, ast.Compare):
            (words, holds), limit = ORDERS[type(inner.ops[0])], self.value(inner.comparators[0])
            inner, test, having = inner.left, lambda one: holds(one.number, limit.number), f" is {words} {limit}"
        found, before = [], len(self.steps)
        for label, self._group in groups.items():
            with suppress(LookupError):  # None of its rows has a figure.
                shown = in_words(label) if column.kind == "date" and label else column.cells[self._group[0]]
                found.append((shown or "(empty)", self.value(inner), self._group))
        self._group, by = None, f"{period} of {column.name}" if length else column.name
        self.steps[before:] = [step for step in self.steps[before:] if step[1]]
        what, everyone = found[0][1].words, [one for _, one, _ in found]
        if len({one.measure for _, one, _ in found if one.unit}) > 1 and (test or name != "each"):
            raise Unworkable
        words = f"each {by} for which {what}{having}" if test else f"{what}, for each {by}"
        found = [one for one in found if not test or test(one[1])]
        if name != "each":
            wanted = int(count[0].value) if count and isinstance(count[0], ast.Constant) else 1  # type: ignore[arg-type]
            self.question.used |= {one for one in self.question.figures if one.value == wanted and one.kind == "amount"}
            found.sort(key=lambda one: one[1].amount or 0, reverse=name == "highest")
            last = found[:wanted][-1][1].amount
            found = [one for at, one in enumerate(found) if at < wanted or one[1].amount == last]
            what = what.removeprefix("the ").removeprefix(f"{name} ")
            words = f"the {f'{wanted} values of ' * (wanted > 1)}{by} with the {name} {what}"
        added = isinstance(inner, ast.Call) and ast.unparse(inner.func) in ("sum", "count")
        if name != "each" and added and all(one.number > 0 for one in everyone):
            own, whole = (sum((one.number for one in some), Decimal()) for some in ([x[1] for x in found], everyone))
            share, like = Value(100 * own / whole, unit=PERCENT), everyone[0]
            self.steps.append(
                (f"That is {replace(like, amount=own)} of {replace(like, amount=whole)}, or {share}.", ())
            )
        taken = self._all_rows()
        self.cited += [self._quote(min(taken & {*rows} or rows)) for *_, rows in found[:_ROWS_CITED]]
        return self._list(words, [f"{label} ({value})" for label, value, _ in found])
