"""Writing what the window shows to files, never over the library or one of its documents. No Qt here."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path

from engine.export import files
from engine.export.guard import exporting
from engine.library.destinations import check_destination
from engine.matter.versions.records import Comparison
from engine.records import Answer, Citation, Job
from engine.review.notes import Notes
from engine.search.records import Results
from gui.link.host import Service


class ExportService(Service):
    def would_replace(self, out: Path) -> bool:
        """Refuses at once what no answer to that question could allow."""
        if not os.path.lexists(out):
            return False
        check_destination(out, self.engine.library)
        return True

    def answers(self, answers: Sequence[Answer], title: str, out: Path, replace: bool = False) -> None:
        with exporting(out, self.engine.library, replace=replace):
            files.export_answers(answers, title, out)

    def draft(self, answer: Answer, source: str, out: Path, replace: bool = False) -> None:
        with exporting(out, self.engine.library, replace=replace):
            files.export_draft(answer, out, Path(source) if source else None)

    def comparison(self, comparison: Comparison, out: Path, replace: bool = False) -> None:
        with exporting(out, self.engine.library, replace=replace):
            files.export_comparison(comparison, out)

    def notes(self, ids: Sequence[int], out: Path, replace: bool = False) -> None:
        with exporting(out, self.engine.library, replace=replace):
            files.export_notes([note for note in Notes(self.engine.library).all() if note.id in ids], out)

    def table(self, table_id: int, order: Sequence[str], out: Path, replace: bool = False) -> None:
        """Every row, in the window's order."""
        library = self.engine.library
        table = library.tables.get(table_id)
        documents = {one.id: one for one in map(library.document, table.documents) if one}
        record = self.engine.record(table.documents, [one for cell in table.cells for one in cell.citations])
        ordered = dataclasses.replace(table, documents=tuple(dict.fromkeys([*order, *table.documents])))
        with exporting(out, self.engine.library, replace=replace):
            files.export_table(ordered, documents, record, out)

    def entries(self, job: Job, out: Path, replace: bool = False) -> None:
        engine, found = self.engine, self.engine.entries(job)
        record = engine.record(job.scope, [one for entry in found.entries for one in entry.citations])
        with exporting(out, engine.library, replace=replace):
            files.export_entries(engine.library, engine.viewer, found, record, out)

    def matches(self, results: Results, out: Path, replace: bool = False) -> None:
        with exporting(out, self.engine.library, replace=replace):
            files.export_matches(results, out)

    def highlighted(self, document_id: str, citations: Sequence[Citation], out: Path, replace: bool = False) -> None:
        with exporting(out, self.engine.library, replace=replace):
            self.engine.save_highlighted(document_id, citations, out)
