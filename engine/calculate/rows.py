"""Finds the table that a question is about, and answers from all its rows."""

import gc
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile

from engine.calculate import wording
from engine.calculate.choose import choose
from engine.calculate.doubts import doubts, omissions
from engine.calculate.plans import Plan, Planner
from engine.calculate.question import Question
from engine.calculate.run import Result, run
from engine.calculate.tables import Table, is_sheet, name_terms, tables_in
from engine.calculate.worked import Line, Worked
from engine.evidence.cite import cite
from engine.library.records import Document
from engine.records import Citation, Step
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.text.dates import years_in

_HITS = 12
_PAGES = 6  # Looked at for a table that fits.
_LONG_TABLE = 12  # Rows. A shorter table in a report has to be plainly one of records, or it is read as sentences.
_PLANS_COMPARED = 8
_ROWS_CITED = 5
_ITEMS_SHOWN = 40
_VALUES_SHOWN = 6
_WEAK = {"list", "each", "higher", "lower", "product"}  # Too common to look for a table unless there is a sheet.


@dataclass(frozen=True)
class Fit:
    """How well a table, as far as one of its pages shows, fits the question."""

    table: Table
    left_over: int
    linked: int
    guesses: int

    @property
    def rank(self) -> tuple[int, int, int]:
        return self.left_over, self.guesses, -self.linked


def fitting(tools: Tools, question: Question, documents: Sequence[Document]) -> list[Fit]:
    """The best first. It takes no model, and no search at all unless the question has a word of arithmetic."""
    cues = question.cues().keys()
    limited = "list" in cues and question.spelled("than", "over", "under", "above", "below")
    sheets = [one for one in documents if is_sheet(one)]
    searched = {one.id: one for one in (documents if cues - _WEAK or limited else sheets if cues else ())}
    if not searched or question.is_yes_no:
        return []
    terms = [term for at in question.needed for term in question.words[at].terms]
    hits = tools.library.index.keyword(
        terms, _HITS, None if len(searched) == len(tools.library.searchable()) else searched
    )
    if sheets and len(sheets) < len(searched):  # Prose with the same words would crowd them out.
        hits += tools.library.index.keyword(terms, _HITS, [one.id for one in sheets])
    named = [one for one in sheets if set(name_terms(one.file.rpartition(".")[0])) & set(terms)]
    places = [(one.id, 1) for one in (named or documents[:1] if len(documents) == 1 else named)][: _PAGES // 2]
    places += sorted(
        ((hit.document_id, hit.passage.page) for hit in hits if hit.passage.table and hit.document_id in searched),
        key=lambda place: searched[place[0]] not in sheets,
    )
    fits: dict[object, Fit] = {}
    for key, number in [place for place in dict.fromkeys(places) if place[0] in searched][:_PAGES]:
        page = tools.library.page(key, number)
        for table in tables_in(searched[key], [page]):
            known = fits.get(table.key)
            if (not known or known.left_over) and (fit := _fit(question, table)):
                fits[table.key] = min(known or fit, fit, key=lambda one: one.rank)
    return sorted(fits.values(), key=lambda fit: fit.rank)


def _is_records(table: Table) -> bool:
    """A statement of accounts is not: its rows are unlike each other, and its columns are periods."""
    if table.in_sheet or table.figure:
        return len(table.rows) > 1
    headed = all(one.heading for one in table.columns)
    timeless = len(table.headings) > 0 and not any(map(years_in, table.headings))
    if len(table.rows) < _LONG_TABLE and not (headed and timeless and table.balances and len(table.rows) > 2):
        return False
    return (headed or timeless) and len({*table.totals} - {*table.afterwords}) < 2


def _adds_named_rows(question: Question, plan: Plan) -> bool:
    """That is safe in any table, however short and whatever its other rows are."""
    named = sum(one.picks and one.column.kind == "text" for one in plan.conditions)
    return named > 1 and plan.shape == "value" and plan.parts[0].aggregate == "sum" and "sum" in question.cues()


def _fit(question: Question, table: Table) -> Fit | None:
    planner, records = Planner(question, table), _is_records(table)
    if not (records or "sum" in question.cues()) or not (plans := planner.best()):
        return None
    if not (records or _adds_named_rows(question, plans[0])):
        return None
    left_over = len(planner.left_over(plans[0]))
    if left_over and (plans[0].shape == "list" or not (table.in_sheet or table.figure)):
        return None
    linked = len(planner.linked(plans[0]))
    if left_over > linked + bool(question.cues().keys() - _WEAK - {"amount"}):
        return None
    return Fit(table, left_over, linked, min(len(plan.guesses) for plan in plans))


def work_out(
    tools: Tools,
    question: Question,
    fits: Sequence[Fit],
    documents: Sequence[Document],
    trace: Trace,
    stop: threading.Event | None,
) -> Generator[Step, None, Worked | None]:
    """None if the question is better asked in the ordinary way, or after a stop."""
    sample, document = fits[0].table, fits[0].table.document
    yield Step(f"Going through every row of {document.file}…")
    with _without_collection():
        tables = tables_in(
            document, takewhile(lambda _: not (stop and stop.is_set()), tools.library.pages(document.id))
        )
        table = next((one for one in tables if one.key == sample.key and sample.found[0] in one.found), None)
        if table is None or (stop and stop.is_set()) or not (plans := (planner := Planner(question, table)).best()):
            return None
        if not (_is_records(table) or _adds_named_rows(question, plans[0])):
            return None  # Only its first page looked so.
        left_over = planner.left_over(plans[0])
        results = [] if left_over else run(table, plans[:_PLANS_COMPARED])
    trace.stage("Read the table")
    reasons = []
    if left_over:
        reasons.append(f"Nothing in the table or the calculation stands for {question.quoted(left_over)}.")
        plans = [*plans, *(narrower for plan in plans[:4] for narrower in planner.narrowed(plan))]
    if left_over or len(plans) > len(results) or any(one.outcome != results[0].outcome for one in results):
        yield Step("Choosing the calculation…")
        at = choose(tools, _columns(table), question.text, [wording.described(one) for one in plans], trace, stop)
        if at is None:
            return None
        if not left_over:
            other = next(one for one in plans if one is not plans[at])
            reasons.append(f"The question could also mean the {wording.described(other)}.")
        results = run(table, [plans[at]])
    result = results[0]
    trace.stage("Calculate")
    reasons += result.plan.guesses
    cells = sum(
        len(rows) * max(1, len(part.columns)) for rows, part in zip(result.chosen, result.plan.parts, strict=True)
    )
    if reasons and cells < 2:
        return None  # One cell is a look-up, and a guess that finds none is a wrong guess.
    others = [one for one in tables if one is not table]
    rivals = [(fit.table.name, fit.table.document) for fit in fits[1:] if fit.rank[:2] == fits[0].rank[:2]]
    rivals = [*rivals, *_siblings(question, table, others, documents)][:1]
    reasons += [f"{name} fits the question too, and is not included." for name, _ in rivals]
    reasons += doubts(table, result, others)
    return _worked(tools, table, result, reasons, [one for _, one in rivals])


def _siblings(
    question: Question, table: Table, others: Sequence[Table], documents: Sequence[Document]
) -> Iterator[tuple[str, Document]]:
    """Sheets and files with the same headings, such as one for each month, unless the question tells them apart."""
    if table.in_sheet and table.headings:
        alike = [
            (one.name, one.document) for one in others if one.headings == table.headings and one.sheet != table.sheet
        ]
        line = " ".join(table.headings)
        alike += [(one.file, one) for one in documents if one.id != table.document.id and line in one.card.opening]
        named = question.having(name_terms(table.name))
        yield from (one for one in alike if named <= question.having(name_terms(one[0])))


@contextmanager
def _without_collection() -> Iterator[None]:
    """A long sheet is a million objects without cycles. Python's search for cycles would triple the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _columns(table: Table) -> str:
    def described(name: str, values: set[str]) -> str:
        few = 1 < len(values) <= _VALUES_SHOWN
        return f"{name} ({', '.join(wording.short(one)[:20] for one in sorted(values))})" if few else name

    columns = table.columns[:30]
    names = [described(wording.short(one.name), one.distinct if one.kind == "text" else set()) for one in columns]
    return f"Columns: {', '.join(names)}"


def _worked(tools: Tools, table: Table, result: Result, reasons: list[str], named: Sequence[Document]) -> Worked:
    page_of = cache(partial(tools.library.page, table.document.id))

    def rows(positions: Sequence[int], most: int) -> tuple[Citation, ...]:
        return tuple(cite(table.evidence(at, page_of), 0) for at in positions[:most] or [0])

    head, items = wording.head(table, result)
    if len(items) > _ITEMS_SHOWN:
        reasons.append(f"Only the first {_ITEMS_SHOWN} of {len(items):,} are listed.")
    cited = rows([group.rows[0] for group in result.groups if group.rows], 2)
    shown = zip(items[:_ITEMS_SHOWN], result.groups, strict=False)
    body = [Line(item, rows(group.rows, 1), "item") for item, group in shown]
    taken = zip(wording.choices(table, result), result.chosen, strict=True)
    body += [Line(step, rows(chosen, _ROWS_CITED)) for step, chosen in taken]
    body += [Line(step, cited) for step in wording.working(result)]
    return Worked(head, cited, list(dict.fromkeys(body)), reasons, list(dict.fromkeys(omissions(table, result))), named)
