"""A question for several documents. Each is asked alone, as a table asks it, and code counts or orders the answers."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace

from engine.check.words import read
from engine.library.records import Document
from engine.reader.prompts import requests as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader
from engine.records import Answer, Event, Plan, Step, Table, TableCell
from engine.search.search import in_scope
from engine.tasks.table import estimate, fill
from engine.tasks.task import Events, Lines, Task
from engine.text.counts import counted, duration
from engine.text.language import detect
from engine.text.order import sizes
from engine.text.sentences import sentence_spans
from engine.text.terms import content_terms

ASK_FIRST_ABOVE = 50  # Documents.
_MOST_QUESTIONS, _NAMED_IN_THE_HEAD = 4, 3
_CLOSE = "The check could not confirm this. Read the quote."
_UNSEEN = "Only the likeliest passages were read, so it may stand elsewhere in other words."
_NO_READER = "Nothing has read these quotes, since that takes a chat model that reads well."

Cells = Mapping[str, TableCell]  # By document.


def each(task: Task, documents: Sequence[Document]) -> Events:
    reader = task.reader
    columns = _questions(reader, task.question) if reader else [task.question]
    table = Table(0, "", tuple(columns), tuple(one.id for one in documents))
    plan = Plan(question=" ".join(columns), documents=task.meant(documents))
    if not task.confirmed and len(documents) > ASK_FIRST_ABOVE:
        seconds = estimate(task.tools, table)
        text = f"This means asking each of {counted(len(documents), 'document')}, which takes {duration(seconds)}."
        yield task.done(
            Answer("", "not_found", text=text, estimate_seconds=seconds, table_column=columns[0], plan=plan)
        )
        return
    wanted = reader.picks(prompts.WANTED, task.question, prompts.WANTS) if reader else ""
    found = yield from _filled(task, table, documents)
    everything = list(documents)
    if everything == task.documents:  # A file that could not be read may be the very one.
        everything = in_scope({one.id: one for one in task.tools.library.documents()}, task.request)
    lines = Lines()
    for column in columns:
        cells = {one.id: found[one.id, column] for one in everything if (one.id, column) in found}
        if not reader or not task.trust.judges:
            lines.add("The nearest quote of each document:", problem=_NO_READER)
        elif any(cell.yes_no for cell in cells.values()):
            _count(lines, column, wanted, _negates(task.question) != _negates(column), everything, cells)
        elif wanted in ("Most", "Least") and len(columns) == 1:
            _leader(lines, wanted == "Most", everything, cells)
        else:
            lines.add(column if len(columns) > 1 else f"Asked of each: {column}")
        _list(lines, everything, cells)
    yield task.done(replace(lines.answer([], everything), table_column=columns[0], plan=plan))


def _questions(reader: Reader, request: str) -> list[str]:
    said = reader.says(after(prompts.ONE_ALONE, request))
    found = [said[a:b] for a, b in sentence_spans(said) if said[a:b].endswith(("?", "？"))]
    return list(dict.fromkeys(found))[:_MOST_QUESTIONS] or [request]


def _filled(
    task: Task, table: Table, documents: Sequence[Document]
) -> Generator[Event, None, dict[tuple[str, str], TableCell]]:
    """What was not reached before a stop is absent."""
    found, cells = {}, fill(task.tools, table, task.stop)
    for number, document in enumerate(documents, 1):
        yield Step(f"Reading {document.name} ({number:,} of {len(documents):,})…")
        for cell in cells:
            found[cell.document_id, cell.column] = cell
            if cell.column == table.columns[-1]:
                break
    return found


def _negates(text: str) -> bool:
    return read(text, detect(text, ["en"])).negations % 2 == 1


def _count(lines: Lines, column: str, wanted: str, negated: bool, documents: Sequence[Document], cells: Cells) -> None:
    """It says what was counted, so that a question which was turned round wrongly shows."""
    hits = [one for one in documents if one.id in cells and cells[one.id].yes_no == ("no" if negated else "yes")]
    undecided = sum(one.id not in cells or not cells[one.id].yes_no or cells[one.id].doubtful for one in documents)
    holds = bool(hits) if wanted == "Any" else len(hits) == len(documents)
    opening = "" if wanted not in ("Any", "All") or (undecided and not holds) else "Yes. " if holds else "No. "
    says = ("says no or nothing", "say no or nothing") if negated else ("says yes", "say yes")
    names = f": {_files(hits)}" * (0 < len(hits) <= _NAMED_IN_THE_HEAD)
    head = f"{opening}To “{column}”, {len(hits) or 'none'} of the {len(documents):,} documents {says[len(hits) != 1]}"
    lines.add(
        f"{head}{names}.", [cited for one in hits for cited in cells[one.id].citations[:1]], _doubt(documents, cells)
    )


def _leader(lines: Lines, most: bool, documents: Sequence[Document], cells: Cells) -> None:
    stated = {
        one.id: (value, one.card.language) for one in documents if one.id in cells if (value := cells[one.id].value)
    }
    if len(found := sizes(stated)) < 2:
        lines.add("These values cannot be put in order.", problem="Fewer than two of them are figures of one kind.")
        return
    leaders = [one for one in documents if found.get(one.id) == (max if most else min)(found.values())]
    # £500 a week is more than £900 a month.
    beside = {frozenset(content_terms(_without_figures(*value), value[1])) for value in stated.values()}
    problem = _doubt(documents, cells) or "The values are worded differently, and may not compare." * (len(beside) > 1)
    head = f"The {'greatest' if most else 'least'} is {stated[leaders[0].id][0]}, in {_files(leaders)}."
    lines.add(head, [cited for one in leaders for cited in cells[one.id].citations[:1]], problem)


def _without_figures(value: str, language: str) -> str:
    for figure in read(value, language).figures:
        value = value.replace(figure.text, " ")
    return value


def _doubt(documents: Sequence[Document], cells: Cells) -> str:
    if any(one.id not in cells or one.unread_pages or one.pending_pages for one in documents):
        return "Some documents were not fully read."
    if any(cell.doubtful for cell in cells.values()):
        return "Some of the answers below are in doubt."
    return "Finding nothing in a document is weaker than a clear answer." * any(not c.value for c in cells.values())


def _list(lines: Lines, documents: Sequence[Document], cells: Cells) -> None:
    stated = [one for one in documents if one.id in cells and cells[one.id].value]
    for one in sorted(stated, key=lambda one: cells[one.id].yes_no == "no"):
        cell = cells[one.id]
        quotes = " ".join(cited.quote for cited in cell.citations)  # They may hold a condition.
        said = cell.yes_no.title() if cell.yes_no else "" if cell.value == quotes else str(cell.value).rstrip(".")
        lines.add(f"- {one.name}: {said}{'. ' * bool(said)}“{quotes}”", cell.citations, _CLOSE * cell.doubtful)
    empty = [one for one in documents if one.id in cells and one not in stated]
    if near := [one for one in empty if cells[one.id].doubtful]:
        nearest = [cited for one in near for cited in cells[one.id].citations[:1]]
        lines.add(f"Not settled: {_files(near)}.", nearest, "Something came close. Open the nearest lines.")
    if silent := [one for one in empty if one not in near]:
        lines.add(f"Nothing on this was found: {_files(silent)}.", problem=_UNSEEN)
    if unread := [one for one in documents if one.id not in cells]:
        lines.add(f"Not read: {_files(unread)}.", problem="What was not read may change the answer.")


def _files(documents: Sequence[Document]) -> str:
    return ", ".join(document.name for document in documents)
