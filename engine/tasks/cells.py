"""Puts questions to documents one by one, as a table does."""

from collections.abc import Generator, Sequence

from engine.library.records import Document
from engine.records import Answer, Event, Step, Table, TableCell
from engine.tasks.table.fill import estimate, fill
from engine.tasks.task import Task
from engine.text.counts import counted, duration

ASK_FIRST_ABOVE = 50  # Documents.


def waiting(task: Task, documents: Sequence[Document], columns: Sequence[str]) -> Answer | None:
    """The estimate, where so many documents should not be read without asking."""
    if task.confirmed or len(documents) <= ASK_FIRST_ABOVE:
        return None
    seconds = estimate(task.tools, _table(documents, columns))
    text = f"This means asking each of {counted(len(documents), 'document')}, which takes {duration(seconds)}."
    return Answer("", "not_found", text=text, table_column=columns[0], estimate_seconds=seconds)


def cells_of(
    task: Task, documents: Sequence[Document], columns: Sequence[str]
) -> Generator[Event, None, dict[tuple[str, str], TableCell]]:
    """By document and column. What was not reached before a stop is absent."""
    cells: dict[tuple[str, str], TableCell] = {}
    numbers = {document.id: at for at, document in enumerate(documents)}
    yield _reading(documents, 0)
    for cell in fill(task.tools, _table(documents, columns), task.stop):
        cells[cell.document_id, cell.column] = cell
        if cell.column == columns[-1] and (at := numbers[cell.document_id] + 1) < len(documents):
            yield _reading(documents, at)
    return cells


def fully_read(document: Document) -> bool:
    return not (document.pending_pages or document.unread_pages)


def _reading(documents: Sequence[Document], at: int) -> Step:
    return Step(f"Reading {documents[at].file} ({at + 1:,} of {len(documents):,})…")


def _table(documents: Sequence[Document], columns: Sequence[str]) -> Table:
    return Table(0, "", tuple(columns), tuple(document.id for document in documents))
