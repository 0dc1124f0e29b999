"""What correcting and checking make of a cell."""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from engine.records import Citation, TableCell
from engine.text.counts import counted

NOT_STATED, NOTHING_FOUND = "not stated", "nothing found"
_YES_NO: dict[str, Literal["yes", "no"]] = {"yes": "yes", "no": "no"}


def said(cell: TableCell) -> str:
    """The value as people see it; empty if it is not stated. Behind a Yes or a No, `value` holds the clause."""
    return cell.yes_no.title() if cell.yes_no else cell.value or ""


def nothing_found(cell: TableCell) -> bool:
    """A No that rests on finding no such clause, not on one that denies it."""
    return cell.yes_no == "no" and cell.value is None


def corrected(
    document_id: str, column: str, before: TableCell | None, typed: str, source: tuple[Citation, ...]
) -> TableCell:
    """Whoever corrects a cell has checked it. Nothing typed means that the document does not state it."""
    value = " ".join(typed.split())
    yes_no = _YES_NO.get(value.casefold().rstrip("."))
    value = yes_no.title() if yes_no else "" if value.casefold() == NOT_STATED else value
    source = source if value else ()
    if before and (" ".join(said(before).split()), before.citations) == (value, source):
        return replace(before, checked=True)
    replaced = None if before is None else before.machine_value if before.corrected else said(before) or NOT_STATED
    return TableCell(
        document_id,
        column,
        value or None,
        source,
        yes_no,
        corrected=True,
        checked=True,
        machine_value=replaced,
    )


def needs_a_look(cell: TableCell) -> bool:
    return cell.doubtful and not cell.checked


def standing(cell: TableCell) -> str:
    """Whose value it is, and how far it has been reviewed."""
    if cell.corrected:
        return "corrected by a person" + ("" if cell.checked else ", not checked")
    origin = "filled automatically, " + f"{NOTHING_FOUND}, " * nothing_found(cell)
    return origin + ("checked by a person" if cell.checked else "doubtful, " * cell.doubtful + "not checked")


def progress_text(cells: Collection[TableCell], total: int) -> str:
    """As in: 12 of 48 cells checked, 3 corrected, 5 doubtful."""
    counts = {"corrected": sum(cell.corrected for cell in cells), "doubtful": sum(map(needs_a_look, cells))}
    more = "".join(f", {count:,} {name}" for name, count in counts.items() if count)
    return f"{sum(cell.checked for cell in cells):,} of {counted(total, 'cell')} checked{more}."
