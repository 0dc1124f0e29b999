"""Carrying corrections over to the next version of a document."""

from collections.abc import Sequence
from dataclasses import replace

from engine.review.passages import found_again
from engine.saved.library import WorkingLibrary


def carry_over(library: WorkingLibrary, columns: Sequence[str], documents: Sequence[str]) -> None:
    """A changed file inherits each correction whose source it still holds, as doubtful until it is checked again."""
    for (document_id, column), cell in library.tables.corrections_left_behind(documents).items():
        if column in columns and cell.citations:
            source = tuple(filter(None, found_again(library, document_id, cell.citations)))
            if len(source) == len(cell.citations):
                carried = replace(cell, document_id=document_id, citations=source, doubtful=True, checked=False)
                library.tables.review(document_id, column, replace(carried, machine_value=None))
