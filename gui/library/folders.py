"""The dialog of watched folders."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gui.library.shelf import Shelf
from gui.link.remote import ENGINE
from gui.look import dialogs
from gui.look.controls import STRETCH, Button, Line, column, empty, label, panel, row, scrolling

_EXPLANATION = (
    "New, changed and deleted files in these folders are picked up, also after Stackroom was closed. "
    "A deleted file leaves search, but its copy and old answers stay until you erase it under File, Kept copies."
)


class WatchedFolders(dialogs.Dialog):
    def __init__(self, parent: QWidget, shelf: Shelf) -> None:
        self._list = column(gap=6)
        listed = scrolling(column(self._list, STRETCH))
        listed.setMinimumHeight(170)
        add = Button("Watch a folder…", self._watch, glyph="add")
        super().__init__(
            parent, "Watched folders", label(_EXPLANATION, "muted"), listed, row(add, STRETCH), width=540, grow=listed
        )
        self._shelf = shelf
        self._shown: tuple[str, ...] | None = None
        self.offer("Close", default=True)
        shelf.status_changed.connect(self._refresh)
        self._refresh()

    def _watch(self) -> None:
        if folder := dialogs.choose_folder(self, "Watch a folder"):
            self._shelf.bridge.call(ENGINE.indexer.watch, folder)

    def _unwatch(self, folder: Path) -> None:
        self._shelf.bridge.call(ENGINE.indexer.unwatch, folder)

    def _refresh(self) -> None:
        watched = self._shelf.status.watched if self._shelf.status else ()
        if watched == self._shown:
            return
        self._shown = watched
        empty(self._list)
        for folder in watched:
            name = Line(str(folder))
            stop = Button("Stop watching", partial(self._unwatch, Path(folder)), "link")
            self._list.addWidget(panel(row(name, stop, margins=(12, 6, 6, 6), grow=name), "card"))
        if not watched:
            self._list.addWidget(label("No folder is watched yet."))
