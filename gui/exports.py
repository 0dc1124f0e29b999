"""Saving results as files: asks where, has the engine write, and says when it is done."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.library.records import Document
from engine.records import Answer, Citation
from engine.search.records import Results
from gui.link.bridge import Bridge
from gui.look import dialogs
from gui.look.notices import Notices

_KINDS = {".pdf": "PDF", ".md": "Markdown", ".csv": "CSV", ".xlsx": "Excel workbook"}


class Exports:
    def __init__(self, window: QWidget, bridge: Bridge, notices: Notices) -> None:
        self._window, self._bridge, self._notices = window, bridge, notices

    def answers(self, answers: Sequence[Answer], title: str, suffix: str) -> None:
        self._save(title, suffix, "export_answers", answers, title)

    def table(self, table_id: int, title: str, suffix: str) -> None:
        self._save(title, suffix, "export_table", table_id)

    def matches(self, results: Results) -> None:
        self._save(f"Matches of {results.question}", ".csv", "export_matches", results)

    def highlighted(self, document: Document, citations: Sequence[Citation]) -> None:
        self._save(f"{Path(document.file).stem} highlighted", ".pdf", "save_highlighted", document.id, citations)

    def _save(self, name: str, suffix: str, method: str, *args: object) -> None:
        if out := dialogs.choose_target(self._window, "Export", name, _KINDS[suffix], suffix):
            show = partial(dialogs.show_folder, out.parent)
            done = partial(self._notices.say, f"Saved {out.name}.", "Show in folder", show)
            self._bridge.call("save", method, out, *args, then=lambda _: done())
