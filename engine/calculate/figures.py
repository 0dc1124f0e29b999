"""A calculation on the figures and dates that stand in the extracts or in the question."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import product

from dateutil.relativedelta import relativedelta

from engine.calculate import dates
from engine.calculate.expression import Calculation
from engine.calculate.question import Question, is_number, spellings, value_of
from engine.calculate.value import CONSTANTS, PERCENT, Needless, Unworkable, Value
from engine.evidence.units import Evidence
from engine.parsing.outline import mark_of
from engine.parsing.tables.table import Table
from engine.reader.prompts.calculations import accounts_grammar, deadline_grammar, quoted
from engine.text.dates import years_in
from engine.text.figures import Figure, figures_in
from engine.text.plain import plain
from engine.text.units import UNITS

_ROWS, _TITLE = 8, 100


@dataclass(frozen=True, eq=False)
class Operand:
    figure: Figure
    line: Evidence | None = None  # None for the question.
    label: str = ""  # Of a cell: its row and column.
    heading: str = ""

    @property
    def negative(self) -> bool:
        return self.figure.sign == "-" or (self.figure.sign == "(" and bool(self.label))

    @property
    def period(self) -> str:
        return dates.period_name(self.figure)

    @property
    def day(self) -> date | None:
        """Of the question's month, the last."""
        year, month, day = self.figure.dates[0] if self.figure.dates else (None, None, None)
        whole = month and (day or (year and not self.line))
        return date(year or date.today().year, month or 0, 1) + relativedelta(day=day or 31) if whole else None

    @property
    def date(self) -> str:
        return str(Value(self.day))


class Figures(Calculation):
    def __init__(self, question: Question, found: list[Operand]) -> None:
        super().__init__(question)
        found.sort(key=lambda one: -len(self._shared(one)))  # Of equal numbers, the one that the question is about.
        self.offered = [*map(Operand, question.figures), *found]
        self.taken: list[Operand] = []
        self._constants: list[str] = []
        self.told: list[date] = []  # The dates in the model's reasons. It miscounts, but seldom the wrong way.
        self.shifts: list[tuple[Value, Operand, str]] = []  # Each date that a period was counted from, and how.

    def grammar(self, deadline: bool) -> str:
        if deadline:  # A date that the user gives is the one to count from.
            own = [quoted(one.date) for one in self.offered if one.date and not one.line]
            days = own or ["today", *(quoted(one.date) for one in self.offered if one.date)]
            return deadline_grammar(days, [one.period for one in self.offered if one.period])
        usable = [one for one in self.offered if is_number(one.figure) and (one.line or not one.figure.dates)]
        numbers = [sign + own for one in usable for own in spellings(one.figure) for sign in ("", "-" * one.negative)]
        return accounts_grammar([*numbers, "1", "2", "100"])

    def worked(self, written: str) -> Value:
        reasons, _, expression = written.rpartition("\n")
        self.told = [day for one in figures_in(plain(reasons), "en") if (day := Operand(one).day)]
        return super().worked(expression)

    def fitting(self, written: str) -> list[Operand]:
        numbers = (one for one in self.offered if is_number(one.figure) and (one.negative or written[0] != "-"))
        return [one for one in numbers if abs(number_of(written)) in map(number_of, spellings(one.figure))]

    def operand(self, written: str, signed: bool) -> Value:
        bare, fitting = written.removeprefix("-"), self.fitting(written)
        if bare in ("1", "100"):  # Mostly arithmetic's own.
            fitting = [one for one in fitting if not one.figure.weak and (one.line is None or one not in self.taken)]
        if not fitting:
            if written not in CONSTANTS:
                raise Unworkable
            self._constants.append(written)
            return Value(Decimal(written), written, asked=True)
        one = self._take(fitting)
        # The model writes a bracketed figure as a plain one, and may mean to subtract it.
        negative = one.negative and (signed or bare != written)
        self.doubts += [f"{one.figure.text} was taken without its sign."] * (one.negative and not negative)
        value = value_of(replace(one.figure, sign=""), negative, one.line is None)
        years = tuple(years_in(one.heading) or years_in(one.label))
        return replace(value, words=f"{value} ({one.label})", years=years) if one.label else value

    def value(self, node: ast.expr, signed: bool = False) -> Value:
        match node:
            case ast.Constant(str(written)):
                one = self._take([one for one in self.offered if one.date == written])
                if not all(one.figure.dates[0]) or len(set(one.figure.dates)) > 1:
                    self.doubts.append(f"“{one.figure.text}” was taken as {written}.")
                return Value(one.day, written)
            case ast.Call(ast.Name("after" | "before" | "term_end" as name), [first, ast.Constant(str(written))]):
                return self.counted(name, self.value(first), [one for one in self.offered if one.period == written])
            case ast.Call(ast.Name("month_end" | "next_working_day" as name), [first]):
                start, monthly = self.value(first), name == "month_end"
                if monthly and self.shifts and self.told and self.told[-1] != self.told[-1] + relativedelta(day=31):
                    return start  # Its own reasons end on another day.
                words = "end of the month of" if monthly else "first working day from"
                day = start.day + relativedelta(day=31) if monthly else dates.working_day(start.day)
                self.doubts.append(f"Check that the rule asks for the {words} {start}.")
                return self.step(f"The {words} {start}", Value(day, f"the {words} {start.words}"))
        return super().value(node, signed)

    def counted(self, name: str, start: Value, periods: list[Operand]) -> Value:
        self.question.used |= {one.figure for one in periods if not one.line}
        self.shifts.append((start, period := self._take([one for one in periods if one.line] or periods), name))
        self.doubts += ["Working days were counted without public holidays."] * (dates.WORKING_DAY in period.period)
        if name == "term_end":
            self.doubts.append(f"{start} was counted as the term's first day. Otherwise it ends a day later.")
            words = f"last day of {period.period} that begin on"
            result = Value(dates.term_end(start.day, period.figure), f"the {words} {start.words}")
            return self.step(f"The {words} {start}", result)
        way, words = 1 if name == "after" else -1, f"{period.period} {name} {start.words}"
        result = Value(dates.shifted(start.day, period.figure, way), words)
        return self.step(f"{period.period} counted {'forward' if way > 0 else 'back'} from {start}", result)

    def unaccounted(self, result: Value) -> Iterator[str]:
        if not self.steps:
            raise Needless  # The documents state it outright.
        if not self.cited or len(self._constants) > len(self.taken):
            raise Unworkable
        question, cells = self.question, [one for one in self.taken if one.label]
        rates, prose = (
            [one for one in self.taken if one.figure.unit == UNITS["%"]],
            [e for e in self.cited if not e.row],
        )
        for written in self._constants:
            if not (written == "100" and (rates or result.unit == PERCENT)) and not (written == "1" and rates):
                yield f"The figure {written} is not in the sources."
        about = " ".join(f"{e.document.file} {e.document.card.title} {e.heading} {e.context}" for e in self.cited)
        yield from question.unused(" ".join((about, *(line.text for line in prose), *(one.label for one in cells))))
        if prose and not isinstance(result.amount, date):
            # Code can vouch for a rate times a quantity in the rate's own unit, but not for the way tiers combine.
            rule = question.terms_of(" ".join(line.full_text for line in self.cited))
            for given in (one for one in question.amounts if one.kind not in ("amount", "percent")):
                if not question.terms_of(value_of(given).unit) <= rule:
                    yield f"The rule may not count in the same unit as “{given.text}”."
            if cells or {*"+−÷"} & {*result.words}:
                yield "The rule has several parts, so check how they were combined."
        if len(set(self.taken)) < len(self.taken):
            yield "A figure was used more than once."
        if len({line.document.id for line in self.cited}) > 1:
            yield "The figures come from different documents."
        if len(prose) < len(self.cited) and not cells:
            yield "Its figures come from some rows of a table, and there may be more."
        if cells and not prose:
            labels = " ".join(f"{one.label} {one.figure.text} {value_of(one.figure)}" for one in cells)
            heads = [cell.heading for line in self.cited if line.row for cell in line.row.cells[:1]]
            yield from question.unexplained(" ".join((about, *heads, result.words)))
            operation = set(filter(str.isalpha, question.terms_of(result.words) - question.terms_of(labels)))
            if not set() < operation <= question.terms:
                yield "The question does not name this calculation."
        for cell, other in product(cells, (one for one in self.offered if one.label and one not in self.taken)):
            if self._shared(other) >= self._shared(cell) and self._rank(other) >= self._rank(cell):
                yield f"“{other.label}” fits the question as well as “{cell.label}”."
                return

    def unapplied(self, provision: list[Evidence], result: Value) -> list[Operand]:
        """The provision's other figures that could bear on a result of this kind."""
        used = {(one.figure.value, one.figure.unit, one.date) for one in self.taken}
        found = [one for line in provision if not line.row for one in operands_in(line)]
        found = [one for one in found if (one.figure.value, one.figure.unit, one.date) not in used]
        if isinstance(result.amount, date):
            return [one for one in found if one.figure.kind == "time" or (one.date and not self.question.dated)]
        return [one for one in found if is_number(one.figure) and not one.figure.dates and not one.figure.weak]

    def limited(self, result: Value, limit: Operand, most: bool) -> Value:
        return self.function("min" if most else "max", [result, value_of(self._take([limit]).figure)])

    def _take(self, fitting: list[Operand]) -> Operand:
        if not fitting:
            raise Unworkable
        near = [one for one in fitting if not one.line or one.line in self.cited or one.label] or fitting
        self.taken.append(one := next((one for one in near if one not in self.taken), near[0]))
        self.question.used |= {other.figure for other in fitting if not other.line}
        self.cited += [other.line for other in [one] if other.line and other.line not in self.cited]
        return one

    def _shared(self, one: Operand) -> set[str]:
        return self.question.shared(one.label or (one.line.text if one.line else ""))

    def _rank(self, one: Operand) -> tuple[int, int]:
        return len(self._shared(one)), -len(self.question.terms_of(one.label.removesuffix(one.heading)))


def number_of(written: str) -> Decimal:
    return Decimal(written.replace(",", "").rstrip("%")) / (100 if written[-1] == "%" else 1)


def operands_in(line: Evidence) -> list[Operand]:
    text = plain(line.text.removeprefix(mark_of(line.text)))
    return [Operand(dates.counting(text, one), line) for one in figures_in(text, line.document.card.language)]


def statement(table: Table, question: Question, quote: Callable[[int], Evidence]) -> tuple[str, list[Operand]]:
    """The rows of a printed table that the question may mean, and their cells. Nothing, if it means none."""
    sections = next((one.cells for one in table.columns if one.divides), [""] * len(table.places))
    names = [" ".join(f"{section} {table.label(row) or 'Total'}".split()) for row, section in enumerate(sections)]
    columns = [one for one in table.columns[1:] if not one.divides]
    fits = [len(question.shared(name)) - len(question.terms_of(name)) / 100 for name in names]
    asked = set(years_in(question.text))
    if max(fits) <= 0 and not question.shared(" ".join(one.name for one in columns)) - set(map(str, asked)):
        return "", []
    rows = sorted(range(len(names)), key=lambda row: -fits[row] - (row in table.derived) / 2)[:_ROWS]
    best = question.shared(names[rows[0]])
    if question.terms_of(table.label(rows[0])) <= question.terms:  # Rows that only resemble a named one mislead.
        alike = [row for row in rows if set() < question.shared(names[row]) < best and row not in table.derived]
        rows = [row for row in rows if row not in alike or question.terms_of(table.label(row)) <= question.terms]
    dated = [one for one in columns if not years_in(one.name) or asked & set(years_in(one.name))]
    columns = dated if len(asked) > 1 and len(dated) > 1 else columns
    headings = [one.name.split() for one in columns]  # What they all share is said once.
    common = [
        word for words in headings[:1] for word in words if 1 < sum(word in one for one in headings) == len(columns)
    ]
    short = {one: " ".join(word for word in one.name.split() if word not in common) for one in columns}
    lines, operands = [" ".join(("Table:", *table.title[-_TITLE:].split(), *common))], []
    for row in sorted(rows):
        if cells := [one for one in columns if one.cells[row]]:
            lines.append(f"{names[row]}: {'; '.join(f'{short[one]} {one.cells[row]}' for one in cells)}")
        for one in cells:
            found = figures_in(plain(one.cells[row]), one.language)
            operands += [Operand(figure, quote(row), f"{names[row]}, {one.name}", one.name) for figure in found]
    return "\n".join(lines), operands
