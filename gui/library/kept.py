"""The dialog of kept copies: deleted files and earlier versions, which are out of search but still stored."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.library.records import Document
from gui.library.shelf import Shelf
from gui.link.remote import ENGINE
from gui.look import dialogs
from gui.look.controls import STRETCH, Button, Line, column, empty, label, panel, row, scrolling
from gui.look.wording import tip

_EXPLANATION = (
    "These files were deleted or changed after they were added. They are out of search, but the library keeps a "
    "copy of each, so that earlier answers still open."
)
_REASONS: dict[str | None, str] = {"deleted": "Deleted", "superseded": "Earlier version"}
_MOST_LISTED = 100  # More would stall the dialog, and `stackroom list` prints them all.


class KeptCopies(dialogs.Dialog):
    def __init__(self, parent: QWidget, shelf: Shelf, erase: Callable[[list[Document]], object]) -> None:
        self._list = column(gap=6)
        listed = scrolling(column(self._list, STRETCH))
        listed.setMinimumHeight(220)
        self._all = Button("Erase all…", lambda: erase(self._kept))
        body = label(_EXPLANATION, "muted"), listed, row(self._all, STRETCH)
        super().__init__(parent, "Kept copies", *body, width=560, grow=listed)
        self._shelf, self._erase = shelf, erase
        self._kept: list[Document] = []
        self._changes: int | None = None
        self._all.setEnabled(False)
        self.offer("Close", default=True).setFocus()
        self._loading = shelf.bridge.call(ENGINE.library.retired, then=self._show)
        self.finished.connect(lambda: self._loading.cancel())
        shelf.status_changed.connect(self._refresh)

    def _refresh(self) -> None:
        status = self._shelf.status
        if status and self.isVisible() and status.progress.changes != self._changes:
            self._changes = status.progress.changes
            self._loading.cancel()
            self._loading = self._shelf.bridge.call(ENGINE.library.retired, then=self._show)

    def _show(self, kept: list[Document]) -> None:
        kept.sort(key=lambda document: (document.retired, document.file.casefold()))
        if self._list.count() and [one.id for one in kept] == [one.id for one in self._kept]:
            return
        self._kept = kept
        self._all.setEnabled(bool(kept))
        empty(self._list)
        for document in kept[:_MOST_LISTED]:
            self._list.addWidget(self._card(document))
        if len(kept) > _MOST_LISTED:
            self._list.addWidget(label(f"and {len(kept) - _MOST_LISTED:,} more", "muted"))
        if not kept:
            self._list.addWidget(label("No copies are kept."))

    def _card(self, document: Document) -> QWidget:
        place = Line(f"{_REASONS[document.retired]} · {os.path.dirname(document.path)}", "muted")
        place.setToolTip(tip(document.path))
        words = column(Line(document.file, "strong"), place, gap=1)
        erase = Button("Erase…", partial(self._erase, [document]), "link")
        erase.setAccessibleName(f"Erase {document.file}")
        return panel(row(words, erase, margins=(12, 8, 6, 8), grow=words), "card")
