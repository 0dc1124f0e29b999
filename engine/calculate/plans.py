"""Every plan that a question's words allow on a table, and which of its words each plan accounts for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Literal

from engine.calculate.conditions import Condition, slots
from engine.calculate.question import Places, Question
from engine.calculate.tables import Column, Table, name_terms
from engine.text.dates import MONTHS
from engine.text.figures import ORDINAL, Figure

Aggregate = Literal["count", "distinct", "sum", "average", "median", "max", "min"]
Shape = Literal["value", "highest", "lowest", "each", "list", "difference", "change", "ratio", "share", "times"]

By = Column | Literal["rows", "columns"]

NONE: Places = frozenset()
_READINGS = 24  # Of a question's values. More would come only from a question that no plan fits.
_FEW_VALUES = 6  # A column with so few may be meant by a word that the table does not have.
_AMOUNTS = frozenset(name_terms("amount value total"))  # Headings that say nothing of their own.
_TALLIES = frozenset(name_terms("count number headcount frequency"))  # A row may then stand for many things.
_QUANTITIES = _TALLIES | frozenset(name_terms("quantity qty units stock"))
_PRICES = frozenset(name_terms("price cost rate fee"))
_LEADING = ("of", "the", "our", "my", "all", "different", "distinct", "unique")  # Before what is counted.
_PERIOD = re.compile(rf"(?i)\d|\b(?:{'|'.join(MONTHS)})\b")
_STATED: tuple[Aggregate, ...] = ("sum", "average", "median")


@dataclass(frozen=True)
class Part:
    """One figure from the rows that meet the conditions."""

    aggregate: Aggregate
    columns: tuple[Column, ...] = ()
    conditions: tuple[Condition, ...] = ()
    multiplied: bool = False  # The columns, row by row. Otherwise all their cells count alike.


@dataclass(frozen=True)
class Plan:
    shape: Shape
    parts: tuple[Part, ...]
    words: Places  # Those that it accounts for, besides its conditions and its columns' headings.
    by: By | None = None
    ranks: tuple[int, int] = (1, 1)  # The first and the last place asked for.
    factor: float = 1
    having: Condition | None = None  # On each group's figure.
    guess: str = ""

    @property
    def conditions(self) -> list[Condition]:
        own = [one for part in self.parts for one in part.conditions]
        return list(dict.fromkeys([*own, self.having] if self.having else own))

    @property
    def columns(self) -> list[Column]:
        used = [column for part in self.parts for column in part.columns] + [one.column for one in self.conditions]
        return list(dict.fromkeys([*used, self.by] if isinstance(self.by, Column) else used))

    @property
    def guesses(self) -> list[str]:
        return list(filter(None, (self.guess, *(one.guess for one in self.conditions))))


class Planner:
    def __init__(self, question: Question, table: Table) -> None:
        self.question, self.table = question, table
        self._slots, self._spare = slots(question, table)
        identities = (term for one in table.of_kind("text") if one.unique for term in one.terms)
        self._about = question.having([*table.terms, *identities])
        if table.label and not table.label.heading and not (table.in_sheet or table.figure):
            self._about |= question.subject  # A printed table often leaves unsaid what its rows are.
        self._periods = [
            column.period(name)
            for name in ("month", "quarter", "year")
            if question.having([name]) and not any(name in one.terms for one in table.columns)
            for column in table.of_kind("date")
        ]

    def best(self) -> list[Plan]:
        """Those that leave the fewest words over, and among full ones those that assume the least."""

        def rank(plan: Plan) -> tuple[int, ...]:
            if left := len(self.left_over(plan)):
                return (left,)
            return 0, len(plan.guesses), sum(len(self._unsaid(column)) for column in plan.columns)

        readings = islice(product(*self._slots), _READINGS)
        plans = dict.fromkeys(plan for one in readings for plan in self._plans(tuple(filter(None, one))))
        ranks = {plan: rank(plan) for plan in plans}
        return [plan for plan in plans if ranks[plan] == min(ranks.values())]

    def narrowed(self, plan: Plan) -> Iterator[Plan]:
        """With one more condition, which a word left over may stand for: "women" for F.

        Only codes are offered. Given names or words too, a small model adds conditions that nobody asked for.
        """
        for column in self.table.of_kind("text"):
            few = 1 < len(column.distinct) <= _FEW_VALUES and not column.unique
            if few and column not in plan.columns and all(map(str.isupper, column.distinct)):
                for value in sorted(set(map(str, column.read.values()))):
                    added = Condition(column, "in", (value,), value, NONE)
                    parts = [replace(part, conditions=(*part.conditions, added)) for part in plan.parts]
                    yield replace(plan, parts=(parts[0], *(plan.parts if plan.shape == "share" else parts)[1:]))

    def left_over(self, plan: Plan) -> Places:
        return self.question.needed - plan.words - self.linked(plan)

    def linked(self, plan: Plan) -> Places:
        """The words that the table itself has."""
        headings = self.question.having(term for column in plan.columns for term in column.terms)
        return self.question.needed & headings.union(self._about, *(one.words for one in plan.conditions))

    def _unsaid(self, column: Column) -> set[str]:
        said = {term for word in self.question.words for term in word.terms}
        return set(column.own_terms) - said if said & set(column.own_terms) and not column.source else set()

    def _named(self, columns: Sequence[Column], free: Places) -> list[Column]:
        """In the question's order. One that has only some of another's words is not meant."""
        words = {column: self.question.having(column.terms) & free for column in columns}
        named = [one for one in columns if words[one] and not any(words[one] < other for other in words.values())]
        shared = frozenset.intersection(*(words[one] for one in named)) if len(named) > 1 else NONE
        return sorted(named, key=lambda one: min(words[one] - shared or words[one]))

    def _plans(self, conditions: tuple[Condition, ...]) -> Iterator[Plan]:
        taken = NONE.union(*(one.words for one in conditions))
        cues, free = self.question.cues(taken), self.question.needed - taken
        if cues.get("extreme", NONE) <= self.question.having(term for one in self.table.columns for term in one.terms):
            cues.pop("extreme", None)  # As in "Best before".
        for plan in self._values(conditions, cues, free):
            yield plan
            yield from self._each(plan, cues, free)
        yield from self._compared(conditions, cues, free)
        yield from self._shares(conditions, cues, free)
        yield from self._ranked(conditions, cues, free)
        yield from self._listed(conditions, cues, free)
        yield from self._having(conditions, cues, free)

    def _measures(self, conditions: tuple[Condition, ...], free: Places) -> Iterator[tuple[tuple[Column, ...], str]]:
        """The columns to calculate with, and why they may be the wrong ones."""
        numbers = self.table.of_kind("number")
        named = self._named(numbers, free)
        for column in named:
            last = column.own_terms[-1:]  # "Sales tax" is a tax, and not sales.
            other = bool(self._unsaid(column) & set(last) - _AMOUNTS) and not self.table.figure
            yield (column,), f"The column {column.name} was taken to be the one meant." * other
        if len({self.question.having(column.terms) & free for column in named}) == len(named) > 1:
            yield tuple(named), ""
        for column in () if named else numbers:
            limited = any(one.column is column for one in conditions)
            plain = set(column.own_terms) <= _AMOUNTS or (len(numbers) == 1 and self.table.figure)
            yield (column,), "" if plain or limited else f"The question does not name the column {column.name}."
        if not named and len(numbers) > 1 and self._is_series(numbers):
            yield tuple(numbers), "The question does not name the columns."

    def _is_series(self, columns: Sequence[Column]) -> bool:
        """Whether they hold one kind of figure, as months or a chart's series do."""
        return self.table.figure or all(_PERIOD.search(column.heading) for column in columns)

    def _counts(self, conditions: tuple[Condition, ...], free: Places, noun: int) -> Iterator[Plan]:
        """Of whatever the word at `noun` names: rows, a column's different values, or what a column adds up to."""

        def plan(aggregate: Aggregate, *columns: Column, guess: str = "") -> Plan:
            return Plan("value", (Part(aggregate, columns, conditions),), NONE, guess=guess)

        named = [one for one in self._named(self.table.columns, free) if noun in self.question.having(one.terms)]
        numbers = [one for one in named if one.kind == "number"]
        picked = any(one.picks and one.column.unique for one in conditions)
        summed = numbers or (picked and not named and self._named(self.table.of_kind("number"), free))
        for columns, guess in self._measures(conditions, free) if summed else ():
            yield plan("sum", *columns, guess=guess)
        for column in (one for one in (*named, *self._named(self._periods, free)) if one.kind != "number"):
            yield plan("count") if column.unique and noun in self._about else plan("distinct", column)
        if numbers or picked:
            return
        yield plan("count")
        if noun >= 0 and not any(one.unique for one in named):
            is_value = noun not in free or noun not in self._about
            for column in self.table.of_kind("number"):
                if self.table.figure or set(column.terms) & (_QUANTITIES if is_value else _TALLIES):
                    yield plan("sum", column)

    def _figures(self, conditions: tuple[Condition, ...], cues: dict[str, Places], free: Places) -> Iterator[Plan]:
        """The single figures that the question may be about."""
        asking = cues.get("amount", NONE) | cues.get("count", NONE)
        if "count" in cues and not cues.keys() & {"average", "median"}:
            totals = cues.get("sum", NONE)
            idle = {at for at in totals if at + 1 in asking or self.question.next_needed(at) < 0}  # "Total number of"
            for plan in self._counts(conditions, free, self._noun(max(cues["count"]), cues, conditions)):
                yield replace(plan, words=asking | (totals if plan.parts[0].aggregate == "sum" else idle))
            return
        for aggregate in [one for one in _STATED if one in cues] or ["sum"]:
            words = asking | cues.get(aggregate, NONE) | cues.get("sum", NONE) & self.question.spelled("overall")
            for columns, guess in self._measures(conditions, free):
                part = Part(aggregate, columns, conditions)
                if "count" in cues and not self._named(columns, free):
                    guess = f"The question asks for a number of things, and {columns[0].name} may be something else."
                if "product" in cues and len(columns) == 2:
                    yield Plan("value", (replace(part, multiplied=True),), words | cues["product"], guess=guess)
                yield Plan("value", (part,), words, guess=guess)
            numbers = self.table.of_kind("number")
            pairs = product(*([one for one in numbers if set(one.terms) & kind] for kind in (_QUANTITIES, _PRICES)))
            for pair in () if self._named(numbers, free) else pairs:
                part = Part(aggregate, pair, conditions, multiplied=True)
                yield Plan("value", (part,), words, guess="The question does not say to multiply.")

    def _noun(self, after: int, cues: dict[str, Places], conditions: tuple[Condition, ...]) -> int:
        """The last word of what is counted: "orders" in "how many more paid orders were there"."""
        skipped, noun = NONE.union(*cues.values()), -1
        for at in range(after + 1, len(self.question.words)):
            if at in self.question.needed - skipped and not self.question.words[at].lower.endswith("ed"):
                noun = at
                if self.question.words[at].lower.endswith("s") and not any(at in one.words for one in conditions):
                    break
            elif noun >= 0 or not (at in skipped | self.question.needed or self.question.words[at].lower in _LEADING):
                break
        return noun

    def _values(self, conditions: tuple[Condition, ...], cues: dict[str, Places], free: Places) -> Iterator[Plan]:
        if not cues.keys() & {"count", "amount", *_STATED}:
            return
        adding = self.question.spelled("sum", "combined", "together", "plus", "add")
        for plan in self._figures(conditions, cues, free):
            (part,) = plan.parts
            apart = len(part.columns) > 1 and not (part.multiplied or adding or self._is_series(part.columns))
            yield replace(plan, shape="each", by="columns") if apart else plan
        for figure in self._spare if any(one.picks for one in conditions) else ():
            words = self._words(figure) | cues.get("amount", NONE) | cues.get("sum", NONE)
            words |= self.question.having(_PRICES)
            for column in self.table.of_kind("number") if not figure.dates and not figure.unit else ():
                if set(column.terms) & _PRICES:
                    yield Plan("times", (Part("max", (column,), conditions),), words, factor=figure.value)

    def _words(self, figure: Figure) -> Places:
        return self.question.within(figure.start, figure.end)

    def _groups(self, free: Places) -> list[Column]:
        return self._named([*self.table.of_kind("text", "year", "date"), *self._periods], free)

    def _each(self, plan: Plan, cues: dict[str, Places], free: Places) -> Iterator[Plan]:
        for at in cues.get("each", NONE) if plan.shape == "value" else ():
            following = frozenset({self.question.next_needed(at)}) & free
            groups = self._groups(following)
            if plan.parts[0].aggregate == "average" and following & self._about and all(one.unique for one in groups):
                yield replace(plan, words=plan.words | {at})  # "On average per order", where a row is an order.
            else:
                for by in groups:
                    overall = (
                        by.source and plan.parts[0].aggregate == "average" and self.question.words[at].lower == "per"
                    )
                    guess = "One average of all the periods' totals may be meant." if overall else plan.guess
                    yield replace(
                        plan, shape="each", by=by, words=plan.words | {at} | cues.get("split", NONE), guess=guess
                    )

    def _compared(self, conditions: tuple[Condition, ...], cues: dict[str, Places], free: Places) -> Iterator[Plan]:
        joining = self.question.spelled("between", "than")
        shapes: dict[Shape, Places] = {one: cues[one] for one in ("difference", "change", "ratio") if one in cues}
        if "change" in cues:
            shapes["change"] |= cues.get("share", NONE)
        if joining and cues.keys() & {"count", "amount"} and cues.keys() & {"higher", "lower"}:
            shapes["difference"] = cues.get("higher", NONE) | cues.get("lower", NONE)
        if "range" in cues:
            shapes["difference"] = cues["range"]
        for (shape, words), plan in product(shapes.items(), self._figures(conditions, cues, free) if shapes else ()):
            (part,), words = plan.parts, plan.words | words | joining
            if ("range" in cues or cues.keys() >= {"highest", "lowest"}) and not cues.keys() & {*_STATED, "count"}:
                ends = replace(part, aggregate="max"), replace(part, aggregate="min")
                words |= cues.get("highest", NONE) | cues.get("lowest", NONE)
                inverse = shape == "ratio" and min(cues.get("lowest", {0})) < min(cues.get("highest", {0}))
                if shape != "change":
                    yield replace(plan, shape=shape, parts=ends[::-1] if inverse else ends, words=words)
            for sides in _sides(part):
                times = [side.conditions[-1] for side in sides if side.conditions and side.columns == part.columns]
                if shape == "change" and times and all(one.column.kind in ("date", "year") for one in times):
                    sides = tuple(sorted(sides, key=lambda side: side.conditions[-1].values))
                elif shape == "change" and all(side.columns and side.columns[0].name[-4:].isdigit() for side in sides):
                    sides = tuple(sorted(sides, key=lambda side: side.columns[0].name[-4:]))
                covered = words.union(*(one.words for one in conditions))
                yield replace(plan, shape=shape, parts=sides, words=covered)

    def _shares(self, conditions: tuple[Condition, ...], cues: dict[str, Places], free: Places) -> Iterator[Plan]:
        if "share" not in cues or not conditions or cues["share"] <= self._about:
            return
        if any("%" in f"{one.heading}{one.cells[0]}" for one in self.table.of_kind("number") if self.table.figure):
            return  # The chart gives the share itself.
        noun = self._noun(max(cues["share"]), cues, conditions)
        for plan in self._counts(conditions, free, noun):
            (part,), words = plan.parts, cues["share"] | cues.get("sum", NONE)
            # "Of the northern orders" narrows the whole too. Only grammar says which conditions do.
            for whole in dict.fromkeys(((), *(conditions[:at] for at in range(1, len(conditions))))):
                if not whole or whole[-1].column is not conditions[len(whole)].column:
                    yield replace(plan, shape="share", parts=(part, replace(part, conditions=whole)), words=words)

    def _ranked(self, conditions: tuple[Condition, ...], cues: dict[str, Places], free: Places) -> Iterator[Plan]:
        ways: list[tuple[Shape, str]] = [("highest", one) for one in ("highest", "commonest", "latest", "extreme")]
        ways += [("lowest", one) for one in ("lowest", "earliest", "extreme")]
        ways += [("highest", "higher"), ("lowest", "lower")] if "list" in cues else []
        for shape, cue in ((shape, cue) for shape, cue in ways if cue in cues):
            ranks, words = self._ranks(cues[cue])
            words |= cues[cue] if cue != "extreme" else NONE
            for plan in self._rankings(conditions, cues, free, shape, cue):
                yield replace(plan, shape=shape, ranks=ranks, words=plan.words | words)

    def _rankings(
        self, conditions: tuple[Condition, ...], cues: dict[str, Places], free: Places, shape: Shape, cue: str
    ) -> Iterator[Plan]:
        extreme: Aggregate = "max" if shape == "highest" else "min"
        if cue in ("latest", "earliest"):
            asks_value = self._named(self.table.of_kind("number"), free)
            for column in () if asks_value else self.table.of_kind("date", "year"):
                for by in _or_rows([one for one in self._groups(free) if one.kind == "text" and not one.unique]):
                    yield Plan(shape, (Part(extreme, (column,), conditions),), NONE, by)
            return
        picked = [one.column for one in conditions if one.picks]
        groups = self._groups(free) or [one for one in dict.fromkeys(picked) if picked.count(one) > 1]
        groups = groups or (self.table.of_kind("date", "year")[:1] if self.question.spelled("when") else [])
        counting = cue == "commonest" or bool(
            cues[cue] & self.question.spelled("most", "least", "fewest", "more", "fewer")
        )
        if stated := bool(cues.keys() & {*_STATED, "count"}):
            figures = list(self._figures(conditions, cues, free))
        else:
            noun = -1 if cue == "commonest" else self._noun(max(cues[cue]), cues, conditions)
            figures = (
                list(self._counts(conditions, free, noun)) if counting and (noun >= 0 or cue == "commonest") else []
            )
            figures = figures or list(self._figures(conditions, cues, free))
        for plan in figures:
            (part,) = plan.parts
            if len(part.columns) > 1 and not part.multiplied:
                yield replace(plan, by="columns", words=plan.words | self.question.spelled("or"))
            elif part.columns and part.aggregate == "sum" and all(one.unique for one in groups):
                summed = cues.get("sum", NONE) - self.question.having(part.columns[0].terms)
                if groups or not summed or (self.table.label and self.table.label.unique):
                    yield replace(plan, by=next(iter(groups), "rows"))
                    continue
            for by in groups or [one for one in self.table.of_kind("text") if not one.unique and len(part.columns) < 2]:
                if by not in part.columns:
                    guess = plan.guess or f"The question does not name the column {by.name}." * (not groups)
                    yield replace(plan, by=by, guess=guess)
                    if not stated and not counting and part.aggregate == "sum" and not by.unique:
                        yield replace(plan, parts=(replace(part, aggregate=extreme),), by=by, guess=guess)

    def _ranks(self, cue: Places) -> tuple[tuple[int, int], Places]:
        """From "the top three", "which 5 shops" or "the second highest"."""
        for figure in self._spare:
            words, place = self._words(figure), int(figure.value)
            if figure.unit == ORDINAL and max(words) + 1 in cue:
                return (place, place), words
            asks = self.question.spelled("which", "the")
            if not figure.dates and place == figure.value > 0 and min(words) - 1 in cue | asks:
                return (1, place), words
        return (1, 1), NONE

    def _listed(self, conditions: tuple[Condition, ...], cues: dict[str, Places], free: Places) -> Iterator[Plan]:
        if "list" in cues and conditions:
            tested = {one.column for one in conditions if one.picks}
            groups = [one for one in self._groups(free) if one not in tested]
            for by in groups if self.table.label in tested else _or_rows(groups):
                yield Plan("list", (Part("count", (), conditions),), NONE, by)

    def _having(self, conditions: tuple[Condition, ...], cues: dict[str, Places], free: Places) -> Iterator[Plan]:
        """A limit, as in "Which shops sold over 100?", may be on each shop's total, and not each row."""
        limits = [one for one in conditions if one.column.kind == "number" and not one.negated]
        for limit, by in product(limits, self._groups(free)) if cues.keys() & {"list", "count"} else ():
            for aggregate in ([one for one in _STATED if one in cues] or ["sum"]) if not by.unique else ():
                part = Part(aggregate, (limit.column,), tuple(one for one in conditions if one is not limit))
                yield Plan("each", (part,), cues.get(aggregate, NONE) | cues.get("count", NONE), by, having=limit)


def _or_rows(columns: Sequence[Column]) -> Sequence[By]:
    return columns or ["rows"]


def _sides(part: Part) -> Iterator[tuple[Part, ...]]:
    """The ways to make two figures of one: by its two columns, two values of one column, or the ends of a span."""
    if len(part.columns) == 2 and not part.multiplied:
        yield tuple(replace(part, columns=(column,)) for column in part.columns)
        return
    for column in dict.fromkeys(one.column for one in part.conditions):
        own = [one for one in part.conditions if one.column is column and one.picks]
        pair = own[0].ends if len(own) == 1 else own
        if len(pair) == 2:
            rest = tuple(one for one in part.conditions if one not in own)
            yield tuple(replace(part, conditions=(*rest, one)) for one in pair)
