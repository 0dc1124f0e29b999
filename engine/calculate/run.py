"""Runs plans in SQLite, in memory. The SQL is made of this file's words; cells and values go in as parameters."""

import json
import sqlite3
import statistics
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from engine.calculate.conditions import Condition
from engine.calculate.plans import Aggregate, Part, Plan
from engine.calculate.tables import Column, Table

_AGGREGATES: dict[Aggregate, str] = {
    "count": "count(*)",
    "distinct": "count(DISTINCT value)",
    "sum": "sum(value)",
    "average": "avg(value)",
    "median": "middle(value)",
    "max": "max(value)",
    "min": "min(value)",
}
_DIGITS = 9  # Decimals that count when two figures are compared. Beyond them is the noise of binary fractions.


@dataclass(frozen=True)
class Group:
    label: Any  # A value of the plan's `by`, a row's or a column's position, or None.
    value: float | None
    rows: list[int]  # Those that gave a value.


@dataclass(frozen=True)
class Result:
    plan: Plan
    groups: list[Group]  # One for each part, or those of a ranking, a list or a breakdown that are to be shown.
    chosen: list[list[int]]  # For each part, the rows that met its conditions.
    of: int = 0  # How many groups there were.

    @property
    def outcome(self) -> list[object]:
        """Equal for two plans that come to the same answer."""
        if self.plan.shape in ("highest", "lowest", "list") or self.plan.having:
            return [self.plan.by, *(group.label for group in self.groups)]
        return [(group.label, group.value) for group in self.groups]


class _Median:
    def __init__(self) -> None:
        self._values: list[float] = []

    def step(self, value: Any) -> None:
        if value is not None:
            self._values.append(value)

    def finalize(self) -> Any:
        return statistics.median(self._values) if self._values else None


def run(table: Table, plans: Sequence[Plan]) -> list[Result]:
    columns = list(dict.fromkeys(column for plan in plans for column in plan.columns))
    names = {column: f"c{at}" for at, column in enumerate(columns)}
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA temp_store = MEMORY")  # Or a large sort would put the user's rows in a file.
        database.create_aggregate("middle", 1, _Median)
        database.execute(f"CREATE TABLE cells ({', '.join(['id INTEGER PRIMARY KEY', *names.values()])})")
        cells = zip(range(len(table.rows)), *(map(column.read.get, column.cells) for column in columns), strict=True)
        database.executemany(f"INSERT INTO cells VALUES (?{', ?' * len(columns)})", cells)
        return [_result(database, names, plan) for plan in plans]


def _result(database: sqlite3.Connection, names: dict[Column, str], plan: Plan) -> Result:
    groups, chosen = [], []
    having, limits = _test("figure", plan.having) if plan.having else ("figure IS NOT NULL", ())
    for part in plan.parts:
        where, parameters = _where(names, part.conditions)
        chosen.append([at for (at,) in database.execute(f"SELECT id FROM cells WHERE {where}", parameters)])
        selects = _selects(names, plan, part, where)
        order = "DESC" if plan.shape == "highest" else "ASC"
        query = (
            f"SELECT label, round({_AGGREGATES[part.aggregate]}, {_DIGITS}) AS figure,"
            " group_concat(CASE WHEN value IS NOT NULL THEN id END)"
            f" FROM ({' UNION ALL '.join(selects)})"
        )
        if plan.by:
            ranked = f"figure {order}, " if plan.shape in ("highest", "lowest") else ""
            query += f" GROUP BY label HAVING {having} ORDER BY {ranked}min(id)"
        groups += database.execute(query, [*parameters * len(selects), *limits]).fetchall()
    of = len(groups)
    if plan.shape in ("highest", "lowest"):
        groups = [group for group in groups if group[0] is not None]
        asked = {value for _, value, _ in groups[plan.ranks[0] - 1 : plan.ranks[1]]}
        groups = [group for group in groups if group[1] in asked]  # With all that tie.
    shown = [Group(label, value, sorted(set(json.loads(f"[{rows or ''}]")))) for label, value, rows in groups]
    return Result(plan, shown, chosen, of)


def _selects(names: dict[Column, str], plan: Plan, part: Part, where: str) -> list[str]:
    values = [names[column] for column in part.columns] or ["1"]
    selects = []
    for at, value in enumerate([" * ".join(values)] if part.multiplied else values):
        label = names[plan.by] if isinstance(plan.by, Column) else {"rows": "id", "columns": str(at)}.get(plan.by or "")
        selects.append(f"SELECT id, {value} AS value, {label or 'NULL'} AS label FROM cells WHERE {where}")
    return selects


def _where(names: dict[Column, str], conditions: Sequence[Condition]) -> tuple[str, list[object]]:
    clauses, parameters = [], []
    for alternatives in grouped(conditions):
        tests = [_test(names[one.column], one) for one in alternatives]
        clauses.append(f"({' OR '.join(sql for sql, _ in tests)})")
        parameters += [value for _, values in tests for value in values]
    return " AND ".join(clauses) or "1", parameters


def grouped(conditions: Sequence[Condition]) -> list[list[Condition]]:
    """A row has to meet one condition of each list."""
    groups: dict[object, list[Condition]] = {}
    for one in conditions:
        groups.setdefault(one.column if one.picks else one, []).append(one)
    return list(groups.values())


def _test(name: str, condition: Condition) -> tuple[str, Sequence[object]]:
    sql = {
        "in": f"coalesce({name} IN (SELECT value FROM json_each(?)), 0)",
        "between": f"{name} BETWEEN ? AND ?",
        "month": f"{name} % 10000 BETWEEN ? AND ?",
        "empty": f"{name} IS NULL",
        ">": f"{name} > ?",
        ">=": f"{name} >= ?",
        "<": f"{name} < ?",
        "<=": f"{name} <= ?",
    }[condition.test]
    values = [json.dumps(condition.values)] if condition.test == "in" else condition.values
    return f"NOT ({sql})" if condition.negated else sql, values
