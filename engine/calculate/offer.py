"""What the model is shown of a table: its columns, and the values that the question may mean. Never all its rows."""

from collections.abc import Collection
from copy import copy
from datetime import date
from functools import cache, cached_property
from itertools import islice

from engine.calculate.question import Question, is_number, spellings
from engine.calculate.value import exact
from engine.parsing.tables.table import CHART_COLUMNS, Column, Table
from engine.reader.prompts.calculations import NONE, chart_grammar, quoted
from engine.text.terms import WORD

_FEW = 12  # A column with no more values is shown whole.
_EXAMPLES, _MATCHES, _SCANNED = 3, 8, 3000
_RUN_ON = 8  # Letters. A shorter label may stand in a question by chance.
_LONGEST = 80  # Characters of a value that are shown.
_MOST_COLUMNS, _MOST_POINTS = 30, 60
_TYPES = {"text": "TEXT", "number": "REAL", "date": "DATE"}


class Offer:
    def __init__(self, table: Table, question: Question) -> None:
        self.table, self.question, self.values = table, question, cache(self._values)
        named = sorted(table.columns, key=lambda one: not question.shared(one.name))[:_MOST_COLUMNS]
        self.columns = {one.name: one for one in table.columns if one in named}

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

    def afresh(self, without: Collection[str]) -> "Offer":
        """With none of the question's figures used yet, and `without` some columns."""
        twin = copy(self)
        twin.columns = {name: column for name, column in self.columns.items() if name not in without}
        twin.question = copy(self.question)
        twin.question.used = set()
        return twin

    @property
    def in_brief(self) -> str:
        name = f"{self.table.sheet.removeprefix('Sheet ')} {self.table.title[-_LONGEST:]}"
        return " ".join(f"{name}: {'; '.join(one[:_LONGEST] for one in list(self.columns)[:_FEW])}".split())

    def _values(self, column: Column) -> list[str]:
        """Totals are shown only if the question names them."""
        if column.kind != "text":
            labels = column.kind == "number" and column is self.table.columns[0] and len(column.distinct) <= 2 * _FEW
            return column.distinct if labels else []
        cells = dict.fromkeys(filter(None, map(column.cells.__getitem__, self.table.items)))
        own = list({cell.casefold(): cell for cell in cells}.values())
        asked, sums = self.question.terms, {column.cells[row] for row in self.table.mere_sums}
        near = (one for one in self.matches[column] if one in cells or self.question.terms_of(one) <= asked)
        matching = list(islice((one for one in near if one not in sums), _MATCHES))
        whole = len(own) <= _FEW * (1 + self.table.chart) and sum(map(len, own)) <= _FEW * _LONGEST / 2
        return list(dict.fromkeys([*own, *matching] if whole else [*matching, *own[:_EXAMPLES], "…"]))

    def as_chart(self) -> str:
        title = " ".join(dict.fromkeys(self.table.title.split()))
        return "\n".join((f"Chart: {title}", *self._points(), f"Question: {self.question.text}"))

    def schema(self, earlier: str = "") -> str:
        """`earlier` is a question that this one leans on."""
        lines = [f"-- Today is {date.today()}" for one in self.table.columns if one.kind == "date"][:1]
        lines.append("CREATE TABLE t (")
        for column in self.columns.values():
            shown = [one[:_LONGEST] for one in self.values(column)] or [self._range(column)]
            shown += ["NULL"] * (column.kind != "number" and any(not column.cells[row] for row in self.table.items))
            lines.append(f"{quoted(column.name)} {_TYPES[column.kind]}, -- {'; '.join(shown)}")
        return "\n".join((*lines, ");", f"Question: {earlier} {self.question.text}".replace("  ", " ")))

    def _range(self, column: Column) -> str:
        if column.kind == "date":
            return f"{min(column.dates[0].values())} to {max(column.dates[0].values())}"
        own = [one for row in self.table.items if (one := column.numbers[row]) is not None] or [0]
        return f"{exact(min(own)):f} to {exact(max(own)):f}"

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
        about = self.question.terms_of(" ".join((*self.columns, self.table.title, self.table.sheet)))
        if any(found[best] <= own for own in (*elsewhere, about)):
            return []
        if not (others or self.question.shared(best.split()[0]) or found[best] & self.question.names):
            return []  # One plain word from the middle of a description names nothing.
        return [" ".join(self._words(found[best])) if others else best]

    def _words(self, terms: set[str]) -> list[str]:
        words = dict.fromkeys(WORD.findall(self.question.text))
        return [word for word in words if set() < self.question.terms_of(word) <= terms]

    def grammar(self) -> str:
        """Of a chart. A word of the question may stand for all the values that hold it."""
        question, columns = self.question, dict[str, list[str]]()
        for name, column in self.columns.items():
            parts = self._words(set[str]().union(*self.matches.get(column, {}).values()))
            columns[name] = [one[:_LONGEST] for one in self.values(column) if one != "…"] + parts
        numbers = [written for one in question.figures if is_number(one) for written in spellings(one)]
        names = [cell for one in self.table.columns[:-1] for cell in one.distinct]
        new = [one for one in names if not set() < question.terms_of(one) <= question.terms]
        run_on = "".join(question.text.casefold().split())  # OCR often drops the spaces of a label.
        new = [one for one in new if len(one) < _RUN_ON or one.casefold() not in run_on]
        others = [quoted(one) for one in (names if len(names) - len(new) > 1 else new)]
        others += [NONE] * (self.fit < max(1, len(question.terms) - 1))  # Otherwise the chart is plainly meant.
        return chart_grammar(columns, [*numbers, *self.points], others)

    def holder(self, name: str, written: str) -> str:
        """That column, unless the value stands only in another."""
        if self.columns[name].kind != "text" or not self.question.shared(written):
            return name
        texts = (one for one in (name, *self.columns) if self.columns[one].kind == "text")
        return next((one for one in texts if self.meant(self.columns[one], written)[0]), name)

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
