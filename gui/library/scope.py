"""The button that says which documents a question goes to."""

from functools import partial

from PySide6.QtWidgets import QMenu

from gui.library.shelf import Shelf
from gui.look.controls import Button, entry, switch
from gui.look.wording import shortened


class ScopeButton(Button):
    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf.scope_text(), kind="quiet", glyph="document")
        self._shelf = shelf
        self.setToolTip("Which documents are searched")
        self.opens(self._fill)
        shelf.scope_changed.connect(self._refresh)

    def _fill(self, menu: QMenu) -> None:
        shelf = self._shelf
        if shelf.ticked or shelf.filter:
            entry(menu, shelf.scope_text(), self._refresh, True)
        for name in ("", *shelf.collections):
            chosen = name == shelf.collection and not (shelf.ticked or shelf.filter)
            entry(menu, shortened(name, 50) or "All documents", partial(shelf.choose_collection, name), chosen)
        menu.addSeparator()
        entry(menu, "Or tick or filter documents in the list", self._refresh, enabled=False)

    def _refresh(self) -> None:
        if self.accessibleName() != self._shelf.scope_text():
            self.say(self._shelf.scope_text())
            switch(self, bool(self._shelf.ticked or self._shelf.collection or self._shelf.filter))
