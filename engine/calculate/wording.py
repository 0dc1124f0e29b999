"""A plan and its result in words. They say what was calculated, which is not always what was asked."""

import calendar
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.calculate.conditions import Condition
from engine.calculate.plans import Part, Plan
from engine.calculate.run import Group, Result, grouped
from engine.calculate.tables import Column, Table
from engine.text.counts import counted

_LABEL_CHARACTERS = 80
_AGGREGATES = {"sum": "total", "distinct": "number of different values of", "max": "highest", "min": "lowest"}
_TESTS = {">": "above", ">=": "at least", "<": "below", "<=": "at most"}
_DATE_TESTS = {">": "after", ">=": "from", "<": "before", "<=": "up to"}


def short(text: object) -> str:
    text = " ".join(str(text).split())
    return text if len(text) <= _LABEL_CHARACTERS else text[: _LABEL_CHARACTERS - 1] + "…"


def digits(value: float, least: int = 0, most: int = 2) -> str:
    """With more decimals where a small value would otherwise show as 0."""
    most = max(least, most if abs(value) >= 0.1 or not value else 6)
    whole, _, fraction = f"{abs(value):,.{most}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(least, "0")
    return "-" * (value < 0) + whole + (f".{fraction}" if fraction else "")


def day(number: int) -> str:
    return f"{number % 100 or ''} {calendar.month_name[number // 100 % 100]} {number // 10000}".strip()


def amount(part: Part, value: float | None) -> str:
    """In the unit of its cells, and with their decimals."""
    if value is None:
        return "nothing"
    if part.aggregate in ("count", "distinct"):
        return f"{value:,.0f}"
    if (kind := part.columns[0].kind) != "number":
        return day(int(value)) if kind == "date" else f"{value:.0f}"
    cells = [number for column in part.columns for number in column.numbers.values()]
    units = {number.unit for number in cells if any(number.unit)}
    before, after = units.pop() if len(units) == 1 else ("", "")
    decimals = min(6, max((number.decimals for number in cells), default=0))
    shown = digits(abs(value), decimals if decimals == 2 else 0, max(2, decimals))
    return f"{'-' * (value < 0)}{before}{shown}{after}"


def measure(part: Part, single: bool = False) -> str:
    """With `single`, the figure comes from one row and needs no word such as "total"."""
    if part.aggregate == "count":
        return "number of rows"
    names = (" × " if part.multiplied else " and ").join(short(column.name) for column in part.columns)
    if single and part.aggregate != "distinct" and (part.multiplied or len(part.columns) == 1):
        return names
    word = _AGGREGATES.get(part.aggregate, part.aggregate)
    return f"{word} of {names}" if names.casefold().startswith(word) or len(part.columns) > 1 else f"{word} {names}"


def where(conditions: Sequence[Condition]) -> str:
    def test(one: Condition) -> str:
        dated = one.column.kind in ("date", "year")
        inside = "in" if one.column.kind == "date" and not one.ends and one.shown[0].isalpha() else ""
        inside = inside or ("in" if one.column.kind == "date" and one.shown.isdigit() else "")
        word = (_DATE_TESTS if dated else _TESTS).get(one.test, inside)
        return " ".join(filter(None, ("not" * one.negated, word, short(one.shown))))

    tests = [f"{short(group[0].column.name)} is {' or '.join(map(test, group))}" for group in grouped(conditions)]
    return f" where {' and '.join(tests)}" if tests else ""


def described(plan: Plan) -> str:
    """As the model writes it."""
    first, last = (measure(part) + where(part.conditions) for part in (plan.parts[0], plan.parts[-1]))
    by = short(plan.by.name) if isinstance(plan.by, Column) else str(plan.by).removesuffix("s")
    part = plan.parts[0]
    single = plan.by == "rows" or part.aggregate in ("max", "min") or (isinstance(plan.by, Column) and plan.by.unique)
    ranked = f"{by} with the {plan.shape} {measure(part, single)}{where(part.conditions)}"
    return {
        "value": first,
        "times": f"{digits(plan.factor)} × {measure(part, True)}{where(part.conditions)}",
        "highest": ranked,
        "lowest": ranked,
        "each": f"each {by} {_having(plan)}" if plan.having else f"{first}, for each {by}",
        "list": f"each {by}{where(part.conditions)}",
        "difference": f"{first}, minus {last}",
        "change": f"{first}, changing to {last}",
        "ratio": f"{first}, divided by {last}",
        "share": f"{first}, as a share of {last}",
    }[plan.shape]


def _having(plan: Plan) -> str:
    assert plan.having
    limit = where([plan.having]).removeprefix(f" where {short(plan.having.column.name)}")
    return f"whose {measure(plan.parts[0])}{where(plan.parts[0].conditions)}{limit}"


def label(table: Table, plan: Plan, group: Group) -> str:
    if plan.by == "columns":
        return short(plan.parts[0].columns[group.label].name)
    if plan.by == "rows":
        named = table.label if table.label not in plan.parts[0].columns else next(iter(table.of_kind("text")), None)
        return short((named and named.cells[group.label]) or table.rows[group.label].place)
    if group.label is None:
        return "(empty)"
    return day(group.label) if isinstance(plan.by, Column) and plan.by.kind == "date" else short(group.label)


def head(table: Table, result: Result) -> tuple[str, list[str]]:
    """The answer, and a line for each group where there are several."""
    plan, groups = result.plan, result.groups
    part, rows = plan.parts[0], where(plan.parts[0].conditions)
    if plan.shape == "value" and part.aggregate == "count":
        count = len(result.chosen[0])
        return f"There {'is' if count == 1 else 'are'} {counted(count, 'row')}{rows}.", []
    empty = [one for one, chosen in zip(plan.parts, result.chosen, strict=True) if not chosen]
    if empty and (part.aggregate != "count" or plan.by or not result.chosen[-1]):
        return f"There is no row{where(empty[0].conditions)}.", []
    if (not groups and not plan.having) or any(group.value is None for group in groups):
        return f"There are too few figures in the rows{rows} to work that out.", []
    if plan.by:
        return _grouped(table, result)
    value = groups[0].value or 0
    if plan.shape == "times":
        total, each = amount(part, plan.factor * value), amount(part, value)
        return f"{total} is {digits(plan.factor)} × {each}, the {measure(part, True)}{rows}.", []
    if plan.shape == "value" and part.aggregate == "distinct":
        return f"There are {value:,.0f} different values of {short(part.columns[0].name)}{rows}.", []
    if plan.shape == "value":
        return f"{amount(part, value)} is the {measure(part, len(result.chosen[0]) == 1)}{rows}.", []
    return _compared(result), []


def _grouped(table: Table, result: Result) -> tuple[str, list[str]]:
    plan, groups, part = result.plan, result.groups, result.plan.parts[0]
    rows, labels = where(part.conditions), [label(table, plan, group) for group in groups]
    by = short(plan.by.name) if isinstance(plan.by, Column) else ""
    if plan.shape == "list":
        things = f"{counted(len(groups), 'value')} of {by}" if by else counted(len(groups), "row")
        if len(groups) == 1:
            return f"{labels[0]} is the {by}{rows}." if by else f"{labels[0]}, in the only row{rows}.", []
        return f"There are {things}{rows}:", labels
    parts = [replace(part, columns=(part.columns[one.label],)) if plan.by == "columns" else part for one in groups]
    lines = [f"{name}: {amount(own, one.value)}" for name, own, one in zip(labels, parts, groups, strict=True)]
    if plan.having:
        there = f"There {'is' if len(groups) == 1 else 'are'} {counted(len(groups), 'value')}"
        return f"{there} of {by} {_having(plan)}{':' if groups else '.'}", lines
    if plan.shape == "each":
        return f"The {measure(part)}{rows}, for each {by or 'column'}:", lines
    single = part.aggregate in ("max", "min") or plan.by == "rows" or result.of == len(result.chosen[0])
    single = single or (plan.by == "columns" and len(result.chosen[0]) == 1)
    what = (
        measure(replace(part, columns=part.columns[:1]), single)
        if plan.by != "columns"
        else "value"
        if single
        else "total"
    )
    way: str = plan.shape
    if part.columns and part.columns[0].kind in ("date", "year") and part.aggregate != "distinct":
        way = "latest" if plan.shape == "highest" else "earliest"
    if part.aggregate == "count":
        way, what = "most" if plan.shape == "highest" else "fewest", "rows"
    first, last = plan.ranks
    if first > 1:
        way = f"{first}{({2: 'nd', 3: 'rd'} if first // 10 != 1 else {}).get(first % 10, 'th')} {way}"
    if len(groups) == 1:
        return f"{labels[0]} has the {way} {what}{rows}: {amount(parts[0], groups[0].value)}.", []
    return f"These {len(groups):,} {'share' if first == last else 'have'} the {way} {what}{rows}:", lines


def _compared(result: Result) -> str:
    plan, part = result.plan, result.plan.parts[0]
    a, b = (group.value or 0 for group in result.groups)
    first, second = (
        f"the {measure(one, len(chosen) == 1)}{where(one.conditions)} ({amount(one, value)})"
        for one, chosen, value in zip(plan.parts, result.chosen, (a, b), strict=True)
    )
    gap = amount(part, abs(a - b)).replace("%", " percentage points")
    if plan.shape == "difference":
        return f"The difference is {gap}: {first} is {'above' if a > b else 'below' if a < b else 'equal to'} {second}."
    if plan.shape == "change":
        share = f" ({digits(100 * abs(b - a) / a)}%)" if a > 0 else ""
        way = f"A {'rise' if b > a else 'fall'} of {gap}{share}" if a != b else "No change"
        return f"{way}, from {first} to {second}."
    if not b:
        return f"That would divide by zero, which is {second}."
    return (
        f"{digits(100 * a / b)}%: {first} out of {second}."
        if plan.shape == "share"
        else (f"The ratio is {digits(a / b)}: {first} divided by {second}.")
    )


def choices(table: Table, result: Result) -> Iterator[str]:
    """How the rows were chosen, for each part."""
    for part, chosen in zip(result.plan.parts, result.chosen, strict=True):
        some = f"{len(chosen):,} of the" if part.conditions else "all"
        yield f"Took {some} {counted(len(table.rows), 'row')} in {table.name}{where(part.conditions)}."


def working(result: Result) -> list[str]:
    """What was done with the rows, where the head does not say it all."""
    plan, steps = result.plan, []
    part, by = plan.parts[0], short(plan.by.name) if isinstance(plan.by, Column) else str(plan.by).removesuffix("s")
    if plan.shape in ("highest", "lowest"):
        steps.append(f"Compared the {measure(part, plan.by == 'rows')} for each {by}: {result.of:,} in all.")
    elif plan.shape == "value" and part.aggregate in ("sum", "average") and result.groups[0].value is not None:
        rows, value = result.groups[0].rows, result.groups[0].value
        if len(part.columns) == 1 and len(rows) > 1:
            cells = [part.columns[0].cells[at] for at in rows]
            added = " + ".join(cells if len(cells) <= 6 else [*cells[:4], "…", cells[-1]])
            formula = added if part.aggregate == "sum" else f"({added}) ÷ {len(rows):,}"
            steps.append(f"{formula} = {amount(part, value)}")
    return steps
