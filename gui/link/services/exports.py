"""Writing what the window shows to files, never over the library or one of its documents. No Qt here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.export import files
from engine.export.guard import exporting
from engine.records import Answer, Citation
from engine.review.notes import Notes
from engine.search.records import Results
from gui.link.host import Service


class ExportService(Service):
    def answers(self, answers: Sequence[Answer], title: str, out: Path) -> None:
        with exporting(out, self.engine.library):
            files.export_answers(answers, title, out)

    def draft(self, answer: Answer, source: str, out: Path) -> None:
        with exporting(out, self.engine.library):
            files.export_draft(answer, out, Path(source) if source else None)

    def notes(self, ids: Sequence[int], out: Path) -> None:
        with exporting(out, self.engine.library):
            files.export_notes([note for note in Notes(self.engine.library).all() if note.id in ids], out)

    def table(self, table_id: int, order: Sequence[str], out: Path) -> None:
        """Every row, in the window's order."""
        library = self.engine.library
        table = library.tables.get(table_id)
        documents = {one.id: one for one in map(library.document, table.documents) if one}
        record = self.engine.record(table.documents, [one for cell in table.cells for one in cell.citations])
        ordered = replace(table, documents=tuple(dict.fromkeys([*order, *table.documents])))
        with exporting(out, self.engine.library):
            files.export_table(ordered, documents, record, out)

    def matches(self, results: Results, out: Path) -> None:
        with exporting(out, self.engine.library):
            files.export_matches(results, out)

    def highlighted(self, document_id: str, citations: Sequence[Citation], out: Path) -> None:
        with exporting(out, self.engine.library):
            self.engine.save_highlighted(document_id, citations, out)
