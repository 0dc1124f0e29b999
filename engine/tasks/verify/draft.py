"""Checks every sentence of a draft that states something."""

import threading
from collections.abc import Iterator
from dataclasses import replace

from engine.check.kinds import of_kind
from engine.check.words import read
from engine.library.records import Document
from engine.records import Done
from engine.search.records import Request
from engine.search.tools import Tools
from engine.tasks.task import Task
from engine.tasks.verify.files import require_checkable
from engine.tasks.verify.records import Draft, DraftEvent, Planned
from engine.tasks.verify.statement import Verification
from engine.tasks.verify.statements import Statement, statements_in
from engine.text.language import detect

_OPENING = 200  # Characters that a document has to share with the draft before all of it is compared.


def verify_draft(
    tools: Tools, draft: Draft, scope: tuple[str, ...] | None = None, stop: threading.Event | None = None
) -> Iterator[DraftEvent]:
    require_checkable(draft.text)
    notes = list(draft.notes)
    documents = tools.library.searchable()
    searched = documents.keys() if scope is None else documents.keys() & scope
    if copies := {key for key in searched if _is_copy(tools, documents[key], draft)}:
        scope = tuple(sorted(searched - copies))
        notes.append("The library holds this draft too. That copy was left out, so that it cannot vouch for itself.")
    statements = _without_remarks(tools, statements_in(draft, language := detect(draft.text)), language)
    if not statements:
        notes.append("The draft has only headings, greetings, questions or opinions, so there was nothing to check.")
    yield Planned(tuple(statement.span for statement in statements))
    verification = Verification(Task(tools, Request(draft.text, scope), stop=stop))
    unchecked = len(statements)
    for checked in verification.checked(statements):
        unchecked -= 1
        yield checked
    answer = verification.answer(unchecked)
    yield Done(replace(answer, question=draft.name or "Pasted draft", notes=(*notes, *answer.notes)))


def _without_remarks(tools: Tools, statements: list[Statement], language: str) -> list[Statement]:
    """Greetings and opinions go. A sentence with a figure stays, whatever its tone."""
    remarks = of_kind("remark", [statement.text for statement in statements], tools.runtimes)
    return [
        statement
        for statement, remark in zip(statements, remarks, strict=True)
        if not remark or any(not figure.weak for figure in read(statement.text, language).figures)
    ]


def _is_copy(tools: Tools, document: Document, draft: Draft) -> bool:
    """The same file, an earlier state of it, or the same text."""
    if document.checksum == draft.checksum or (draft.path and draft.path in document.paths):
        return True
    opening = _letters(document.card.opening)[:_OPENING]
    if not opening or not _letters(draft.text[: 10 * _OPENING]).startswith(opening):
        return False
    pages = (tools.library.page(document.id, number).text for number in range(1, document.pages + 1))
    return "".join(map(_letters, pages)) == _letters(draft.text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
