"""Which of the compared documents has the longest, highest or latest. Code orders the values, if they allow it."""

import re
from collections.abc import Mapping

from engine.library.records import Document
from engine.records import TableCell
from engine.tasks.cells import fully_read
from engine.tasks.task import Lines
from engine.text.order import sizes

DEGREE = r"(?:(?P<most>long|high|lat|larg|great|bigg)|short|low|earli|small)(?:er|est)"
_ASKED = re.compile(rf"\bwhich\b.*? (?P<words>(?:the|an?) {DEGREE})\b", re.I)


def add_leader(lines: Lines, question: str, label: str, cells: list[tuple[Document, TableCell | None]]) -> None:
    """The answer's head, if the question asks for one."""
    if not (asked := _ASKED.search(question)):
        return
    stated = {document.id: (document, cell) for document, cell in cells if cell and cell.value}
    found = sizes({key: (cell.value or "", document.card.language) for key, (document, cell) in stated.items()})
    if len(found) < 2:
        lines.add("These values cannot be put in order.", problem="Fewer than two of them are figures of one kind.")
        return
    extreme = (max if asked["most"] else min)(found.values())
    leaders = [stated[key] for key, size in found.items() if size == extreme]
    files = " and ".join(document.file for document, _ in leaders)
    has = "has" if len(leaders) == 1 else "are level, with"
    words = f"{asked['words'].lower()} " * (len(leaders) < len(found))
    among = "" if len(stated) == len(cells) else f" of the {len(stated)} that give one"
    head = f"{files} {has} {words or 'the same '}{label.lower()}{among}: {leaders[0][1].value}."
    lines.add(head, [one for _, cell in leaders for one in cell.citations[:1]], _doubt(stated, cells))


def _doubt(stated: Mapping[str, tuple[Document, TableCell]], cells: list[tuple[Document, TableCell | None]]) -> str:
    if any(not cell or cell.doubtful or not fully_read(document) for document, cell in cells):
        return "Some of the values below are in doubt."
    if len(stated) < len(cells):
        return "A document in which no value was found may have one in other words."
    # £500 a week is more than £900 a month.
    rates = {_rate(cell) for _, cell in stated.values()}
    return "The values may be for different periods." if len(rates) > 1 else ""


def _rate(cell: TableCell) -> str:
    found = re.search(r"\b(?:per|an?|each|every) (hour|day|week|month|quarter|year|annum)\b", cell.value or "", re.I)
    return found[1].lower() if found else ""
