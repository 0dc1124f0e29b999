"""Keeping a table's columns as a set, and asking a kept set of other documents."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu

from gui.library.shelf import Shelf
from gui.link.remote import ENGINE
from gui.look import dialogs
from gui.look.controls import Button, entry, label
from gui.look.wording import caption, shortened
from gui.table.cells import Cells


class SetsButton(Button):
    started = Signal(str, tuple, object)  # A title, its columns, and document ids or None for those in scope.
    added = Signal(tuple)

    def __init__(self, shelf: Shelf, cells: Cells) -> None:
        super().__init__("Column sets", kind="quiet")
        self._shelf, self._bridge, self._cells = shelf, shelf.bridge, cells
        self.sets: dict[str, tuple[str, ...]] = {}
        self.opens(self.fill_menu, arrow=True)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def fill_menu(self, menu: QMenu) -> None:
        has_table = bool(self._cells.table.id)
        for name, columns in self.sets.items():
            inner = menu.addMenu(caption(shortened(name, 50)))
            entry(inner, f"New table: {self._shelf.scope_text()}", partial(self.started.emit, name, columns, None))
            entry(inner, "New table of a folder…", partial(self._use_on_folder, name, columns))
            entry(inner, "Add these columns to this table", partial(self.added.emit, columns), enabled=has_table)
            inner.addSeparator()
            entry(inner, "Delete this set…", partial(self._erase, name))
        menu.addSeparator()
        entry(menu, "Keep this table's columns as a set…", self._keep, enabled=has_table)

    def _reload(self, _: object = None) -> None:
        self._bridge.call(ENGINE.library.column_sets.all, then=self._take)

    def _take(self, sets: dict[str, tuple[str, ...]]) -> None:
        self.sets = sets

    def _keep(self) -> None:
        columns = self._cells.table.columns

        def save(name: str) -> None:
            self._bridge.call(ENGINE.library.column_sets.save, name, columns, then=self._reload)

        def named(name: str) -> None:
            if " ".join(name.split()) in self.sets:
                text = f"There is a set called “{shortened(name, 80)}”. Its columns would be replaced."
                dialogs.confirm(self, "Replace the set?", text, "Replace", partial(save, name))
            else:
                save(name)

        about = label("The questions are kept, to ask of other documents. The values are not part of the set.")
        dialogs.prompt(self, "Keep these columns", "Name of the set", "Keep", named, about)

    def _use_on_folder(self, name: str, columns: tuple[str, ...]) -> None:
        if folder := dialogs.choose_folder(self, "Folder to ask"):
            root, documents = folder.resolve(), self._shelf.documents.values()
            inside = tuple(one.id for one in documents if any(Path(path).is_relative_to(root) for path in one.paths))
            if inside:
                self.started.emit(f"{name}: {folder.name}", columns, inside)
            else:
                advice = "Add the folder with File > Add a folder, and wait until its documents are read."
                dialogs.tell(self, "Nothing from that folder is in the library", advice)

    def _erase(self, name: str) -> None:
        def send() -> None:
            self._bridge.call(ENGINE.library.column_sets.erase, name, then=self._reload)

        text = f"The set “{shortened(name, 80)}” is deleted. Tables made from it stay."
        dialogs.confirm(self, "Delete this set?", text, "Delete", send, danger=True)
