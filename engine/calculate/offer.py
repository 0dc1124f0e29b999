"""What the model is shown of a table: its columns, and the values that the question may mean. Never all its rows."""

from datetime import date
from functools import cache, cached_property
from itertools import islice

from engine.calculate.question import Question, is_number, spellings
from engine.calculate.value import CONSTANTS, exact
from engine.parsing.tables.table import CHART_COLUMNS, Column, Table
from engine.parsing.tables.values import iso
from engine.reader.prompts.calculations import NAMED, NONE, quoted, rows_grammar
from engine.text.terms import WORD

_FEW = 12  # A column with no more values is shown whole.
_EXAMPLES, _MATCHES, _SCANNED = 3, 8, 3000
_LONGEST = 80  # Characters of a value that are shown.
_MOST_COLUMNS, _MOST_POINTS = 30, 60
PERIODS = {"Year": 4, "Month": 7}  # Characters of a date in ISO 8601.


class Offer:
    def __init__(self, table: Table, question: Question) -> None:
        self.table, self.question, self.values = table, question, cache(self._values)
        named = sorted(table.columns, key=lambda one: not question.shared(one.name))[:_MOST_COLUMNS]
        self.columns = {one.name: one for one in table.columns if one in named}
        dated, self._days = [one for one in named if one.kind == "date"], list[str]()
        for day in (iso(one.dates[0]) for one in question.figures if len(dated) == 1 and one.dates):
            day = max((one[:4] for one in dated[0].dates[0].values() if one[4:7] == day[:3]), default="") + day
            # Given only a column of dates, a small model takes a year or a month for a bound.
            name = next((name for name, length in PERIODS.items() if length == len(day)), dated[0].name)
            self.columns.setdefault(name, dated[0])
            self._days.append(f"{day} ({name})")

    @cached_property
    def matches(self) -> dict[Column, dict[str, set[str]]]:
        """Each value that shares terms with the question, with those terms. The closest come first."""
        found, question, asked = {}, self.question, self.question.terms
        probes = {term[:-1] if len(term) > 4 else term for term in question.terms}
        probes |= {word.casefold() for word in WORD.findall(question.text) if not word.isascii()}
        for column in (one for one in self.columns.values() if one.kind == "text"):
            folded = [cell.casefold() for cell in column.distinct]
            holding = sorted(([at for at, cell in enumerate(folded) if probe in cell] for probe in probes), key=len)
            near = islice(dict.fromkeys(column.distinct[at] for places in holding for at in places), _SCANNED)
            terms = {cell: own for cell in near if (own := question.terms_of(cell)) & asked}
            terms = {cell: own for cell, own in terms.items() if own <= asked or not "".join(own & asked).isdecimal()}
            closest = sorted(terms, key=lambda one: (-len(terms[one] & question.terms), len(terms[one])))
            found[column] = {cell: terms[cell] & question.terms for cell in closest}
        return found

    @cached_property
    def fit(self) -> int:
        """How many of the question's terms the table has."""
        names = " ".join((self.table.title, self.table.sheet, *self.columns))
        held = [terms for values in self.matches.values() for terms in values.values()]
        return len((self.question.terms & self.question.terms_of(names)).union(*held))

    def _values(self, column: Column) -> list[str]:
        """Totals are shown only if the question names them."""
        if column.kind != "text":
            labels = column.kind == "number" and column is self.table.columns[0] and len(column.distinct) <= 2 * _FEW
            return column.distinct if labels else []
        cells = dict.fromkeys(filter(None, map(column.cells.__getitem__, self.table.items)))
        own = list({cell.casefold(): cell for cell in cells}.values())
        totals = {one.cells[row] for one in self.matches if not one.divides for row in self.table.derived}
        held = {term for found in self.matches.values() for cell in found.keys() - totals for term in found[cell]}
        sums = {cell for cell, shared in self.matches[column].items() if cell not in cells and shared <= held}
        sums |= {column.cells[row] for row in self.table.mere_sums}
        matching = list(islice((one for one in self.matches[column] if one not in sums), _MATCHES))
        whole = len(own) <= _FEW * (1 + self.table.chart) and sum(map(len, own)) <= _FEW * _LONGEST / 2
        return list(dict.fromkeys([*own, *matching] if whole else [*matching, *own[:_EXAMPLES], "…"]))

    def described(self, name: str) -> str:
        title, asking = " ".join(dict.fromkeys(f"{name} {self.table.title}".split())), f"Question: {self.question.text}"
        if self.table.chart:
            return "\n".join((f"Chart: {title}", *self._points(), asking))
        lines = [f"Table: {title}", *{f"Today: {date.today()}" for one in self.columns.values() if one.kind == "date"}]
        for heading, column in self.columns.items():
            shown = "; ".join(one[:_LONGEST] for one in self.values(column))
            if column.kind == "date":
                periods = sorted({day[: PERIODS.get(heading, 4)] for day in column.dates[0].values()})
                shown = "dates in " * (heading == column.name) + ", ".join(periods[-_FEW:])
            elif column.kind == "number" and not shown:
                own = [one for row in self.table.items if (one := column.numbers[row]) is not None] or [0]
                shown = f"numbers from {exact(min(own)):f} to {exact(max(own)):f}"
            blanks = column.kind != "number" and any(not column.cells[row] for row in self.table.items)
            lines.append(f"{quoted(heading)}: {shown}" + '; ""' * blanks)
        named = [f"{cell} ({one.name})" for one in self.matches for cell in self.named(one)[:_EXAMPLES]] + self._days
        return "\n".join((*lines, asking)) + (NAMED + ", ".join(named)) * bool(named)

    def _points(self) -> list[str]:
        """A chart is small, and a small model picks its values better than it describes them."""
        blank = [""] * len(self.table.places)
        cells = (self.columns[name].cells if name in self.columns else blank for name in CHART_COLUMNS)
        points = list(islice(zip(*cells, self.table.columns[-1].numbers, strict=True), _MOST_POINTS))
        rows, ends, coloured = dict[str, list[str]](), dict[str, list[tuple[float, str]]](), "Colour" in self.columns
        for label, series, colour, value, number in points:
            own = not series and coloured and len(self.columns["Colour"].distinct) > 1
            rows.setdefault(label, []).append(f"{series} {value}{f' ({colour})' * own}".strip())
            name = f"{series} ({colour})" if series and colour else series or "All"
            ends.setdefault(name, []).append((number or 0, f"{value} ({label})"))
        lines = [f"{label}: {'; '.join(values)}" for label, values in rows.items()]
        return lines + [f"{name}: highest {max(own)[1]}, lowest {min(own)[1]}" for name, own in ends.items()]

    @cached_property
    def points(self) -> dict[str, list[int]]:
        """A chart's rows, by each way to write their values."""
        found, column = dict[str, list[int]](), self.table.columns[-1]
        for row, number in enumerate(column.numbers if self.table.chart else ()):
            for written in {f"{exact(number):f}", f"{number:.{column.decimals}f}"} if number is not None else ():
                found.setdefault(written, []).append(row)
        return found

    def named(self, column: Column) -> list[str]:
        """The values that the question spells out, other than within a longer one. Or else its word for several."""
        shown = set(self.values(column)) if column in self.matches and not self.table.chart else set()
        found = {cell: own for cell, own in self.matches.get(column, {}).items() if cell in shown}
        whole = {cell: own for cell, own in found.items() if own == self.question.terms_of(cell)}
        if whole or not found:
            return [cell for cell, own in whole.items() if not any(own < other for other in whole.values())]
        best, *others = (cell for cell, own in found.items() if own == next(iter(found.values())))
        elsewhere = [own for one in self.matches if one is not column for own in self.matches[one].values()]
        if any(found[best] <= own for own in (*elsewhere, self.question.terms_of(" ".join(self.columns)))):
            return []
        return [" ".join(self._words(found[best])) if others else best]

    def _words(self, terms: set[str]) -> list[str]:
        words = dict.fromkeys(WORD.findall(self.question.text))
        return [word for word in words if set() < self.question.terms_of(word) <= terms]

    def grammar(self) -> str:
        """A word of the question may stand for all the values that hold it."""
        question, columns = self.question, dict[str, tuple[str, list[str]]]()
        for name, column in self.columns.items():
            parts = self._words(set[str]().union(*self.matches.get(column, {}).values())) + self.named(column)
            columns[name] = column.kind, [one[:_LONGEST] for one in self.values(column) if one != "…"] + parts
        numbers = [written for one in question.figures if is_number(one) for written in spellings(one)]
        numbers += self.points or CONSTANTS
        names = [cell for one in self.table.columns[:-1] for cell in one.distinct] if self.table.chart else []
        new = [one for one in names if not set() < question.terms_of(one) <= question.terms]
        others = [quoted(one) for one in (names if len(names) - len(new) > 1 else new)]
        others += [NONE] * (self.fit < max(1, len(question.terms) - 1))  # Otherwise the table is plainly meant.
        words, days = (
            WORD.findall(question.text) + question.text.split(),
            any(one.dates[0][2] for one in question.dated),
        )
        return rows_grammar(columns, numbers, words * (not names), others, days)

    def meant(self, column: Column, written: str) -> tuple[set[str], bool]:
        """The cells that a written value stands for, without capitals, and whether it is only a part of them."""
        terms, probe, found = self.question.terms_of(written), written.casefold(), self.matches.get(column, {})
        whole = {cell.casefold() for cell in column.distinct if cell[:_LONGEST].casefold() == probe}
        whole |= {cell.casefold() for cell in found if whole and cell.casefold().strip(".") == probe.strip(".")}
        alike = {cell.casefold() for cell in column.distinct if cell[0].casefold() == probe[:1]}
        if whole and len(alike) == 2 and probe[0] in alike and probe[0].isalpha():
            whole = alike  # "Y" and "Yes".
        if whole or not written:
            return whole or {""}, False
        holding = {cell for cell, shared in found.items() if terms <= shared}
        if len(holding) >= _SCANNED:
            holding = {cell for cell in column.distinct if probe in cell.casefold()}
        return {cell.casefold() for cell in holding}, True
