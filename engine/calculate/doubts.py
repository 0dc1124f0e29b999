"""What in a table's own cells keeps a result from being ticked, and what was left out of it."""

from collections.abc import Iterator, Sequence

from engine.calculate.plans import Plan
from engine.calculate.run import Result
from engine.calculate.tables import Column, Table
from engine.calculate.values import BLANK
from engine.calculate.wording import short
from engine.text.counts import counted
from engine.text.units import UNITS


def doubts(table: Table, result: Result, others: Sequence[Table]) -> Iterator[str]:
    """`others` are the rest of the document's tables."""
    plan, document = result.plan, table.document
    chosen = sorted({at for rows in result.chosen for at in rows})
    if document.unread_pages or document.pending_pages:
        yield f"Part of {document.file} has not been read, so rows may be missing."
    if not table.figure and any(_may_continue(table, other) for other in others):
        yield f"{document.file} has another table like this one, whose rows are not included."
    if not (table.in_sheet or table.figure or table.balances):
        yield "The rows do not add up to the table's own total, so some may be missing or of another kind."
    if any(table.rows[at].estimate for at in chosen):
        yield "The chart does not print these values, so this is an estimate."
    if len(table.columns) > 2 and any(table.rows[at].filled == 1 for at in chosen) and not plan.columns:
        yield "Some rows have only one cell, and may be headings or notes."
    measured = {column for part in plan.parts for column in part.columns if column.kind != "text"}
    for column in dict.fromkeys(one.source or one for one in plan.columns):
        rows = chosen if column in measured else range(len(table.rows))
        yield from _about_cells(column, {column.cells[at] for at in rows} - BLANK)
    for column in table.of_kind("text") if measured else ():
        units = {column.cells[at].lower() for at in chosen} - BLANK if len(column.distinct) < 20 else set()
        if len(units) > 1 and units <= UNITS.keys() and plan.by is not column:
            yield f"The rows are in different units, as {short(column.name)} shows."
    yield from _about_months(plan, chosen)
    listed = plan.by if plan.shape == "list" else plan.parts[0].aggregate == "distinct" and plan.parts[0].columns[0]
    if (
        isinstance(listed, Column)
        and not listed.unique
        and any(c.negated or c.test == "empty" for c in plan.conditions)
    ):
        yield f"A {short(listed.name)} is included if any one of its rows fits, even if others do not."
    if plan.shape == "times" and len(chosen) > 1:
        yield "Several rows fit, and the highest price was taken."


def _may_continue(table: Table, other: Table) -> bool:
    alike = other.headings == table.headings and not table.in_sheet
    beside = table.in_sheet and other.sheet == table.sheet and len(other.headings) in (0, len(table.headings))
    return (alike or beside) and not other.figure


def _about_cells(column: Column, cells: set[str]) -> Iterator[str]:
    name = short(column.name)
    if column.kind != "text" and (odd := sorted(cells - column.read.keys())):
        yield f"Cells of {name} such as “{short(odd[0])}” are no {column.kind}, and were left out."
    if column.kind == "number":
        units = {"".join(column.numbers[cell].unit).strip() for cell in cells if cell in column.numbers} - {""}
        if len(units) > 1:
            yield f"{name} mixes units ({', '.join(sorted(units)[:4])}), which were not converted."
    if column.kind == "date" and column.dates[1]:
        yield f"The dates in {name} do not show whether the day or the month comes first."


def _about_months(plan: Plan, chosen: Sequence[int]) -> Iterator[str]:
    for one in plan.conditions:
        days = one.column.dates[0] if one.test == "month" else {}
        if len({days[cell] // 10000 for at in chosen if (cell := one.column.cells[at]) in days}) > 1:
            yield f"“{one.shown}” was taken in every year of the table."


def omissions(table: Table, result: Result) -> Iterator[str]:
    if totals := table.totals:
        where = table.found[totals[0]].place
        yield f"Left out {counted(len(totals), 'row')} of totals, so as not to count twice ({where})."
    if below := {*table.afterwords} - {*totals}:
        first = short(table.found[min(below)].label)
        yield f"Left out {counted(len(below), 'row')} below the total, such as “{first}”."
    for part, chosen in zip(result.plan.parts, result.chosen, strict=True):
        for column in part.columns:
            if blank := sum(column.cells[at] in BLANK for at in chosen):
                yield f"Left out {counted(blank, 'empty cell')} of {short(column.name)}."
