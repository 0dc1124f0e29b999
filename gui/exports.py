"""Saving results as files: asks where, has the engine write, and says when it is done."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVarTuple

from PySide6.QtWidgets import QWidget

from engine.library.records import Document
from engine.matter.versions.records import Comparison
from engine.records import Answer, Citation, Job
from engine.search.records import Results
from gui.link.bridge import Bridge
from gui.link.remote import remote
from gui.look import dialogs
from gui.look.notices import Notices
from gui.look.wording import shortened

if TYPE_CHECKING:
    from gui.link.services.exports import ExportService

EXPORTS: ExportService = remote("gui.link.services.exports:ExportService")
_KINDS = {
    ".pdf": "PDF",
    ".md": "Markdown",
    ".docx": "Word document",
    ".csv": "CSV",
    ".xlsx": "Excel workbook",
    ".ics": "Calendar",
}

Args = TypeVarTuple("Args")


class Exports:
    def __init__(self, window: QWidget, bridge: Bridge, notices: Notices) -> None:
        self._window, self._bridge, self._notices = window, bridge, notices

    def answers(self, answers: Sequence[Answer], title: str, suffix: str) -> None:
        self._save(title, suffix, EXPORTS.answers, answers, title)

    def draft(self, answer: Answer, suffix: str, source: str) -> None:
        self._save(f"{Path(answer.question).stem} checked", suffix, EXPORTS.draft, answer, source)

    def comparison(self, comparison: Comparison) -> None:
        self._save(f"{Path(comparison.new.file).stem} changes", ".docx", EXPORTS.comparison, comparison)

    def notes(self, ids: Sequence[int], suffix: str) -> None:
        self._save("Notes", suffix, EXPORTS.notes, ids)

    def table(self, table_id: int, title: str, suffix: str, order: Sequence[str]) -> None:
        self._save(title, suffix, EXPORTS.table, table_id, order)

    def entries(self, job: Job, suffix: str) -> None:
        self._save("Review" if job.rules else f"Chronology {job.subject}".strip(), suffix, EXPORTS.entries, job)

    def matches(self, results: Results) -> None:
        self._save(f"Matches of {results.question}", ".csv", EXPORTS.matches, results)

    def highlighted(self, document: Document, citations: Sequence[Citation]) -> None:
        self._save(f"{Path(document.file).stem} highlighted", ".pdf", EXPORTS.highlighted, document.id, citations)

    def _save(self, name: str, suffix: str, method: Callable[[*Args, Path, bool], None], *args: *Args) -> None:
        def write(out: Path, replace: bool) -> None:
            show = partial(dialogs.show_folder, out.parent)
            done = partial(self._notices.say, f"Saved {out.name}.", "Show in folder", show)
            self._bridge.call(method, *args, out, replace, then=lambda _: done())

        out = dialogs.choose_target(self._window, "Export", name, _KINDS[suffix], suffix)
        with_leave(self._window, self._bridge, out, write)


def with_leave(parent: QWidget, bridge: Bridge, out: Path | None, write: Callable[[Path, bool], object]) -> None:
    """Asks before a file is replaced. `write` is told whether it may replace one."""
    if out is None:
        return

    def go_on(exists: bool) -> None:
        if not exists:
            write(out, False)
            return
        title = f"Replace “{shortened(out.name, 40)}”?"
        text = f"This file already exists in “{out.parent.name or out.parent}”. Its content will be lost."
        dialogs.confirm(parent, title, text, "Replace", partial(write, out, True), danger=True)

    bridge.call(EXPORTS.would_replace, out, then=go_on)
