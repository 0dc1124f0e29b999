"""Whole libraries: create, open, switch, back up, restore and repair."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from engine.library.store.folder import cloud_warning, default_folder, is_library
from gui.exports import with_leave
from gui.library.shelf import Shelf
from gui.link.bridge import Args, Result
from gui.link.remote import UPKEEP
from gui.look import dialogs
from gui.look.controls import Action, entry, label
from gui.look.theme import preferences
from gui.look.wording import shortened

_MOST_RECENT = 8


def library_name(folder: Path) -> str:
    return "My library" if folder == default_folder().resolve() else folder.name


def recent_libraries() -> list[Path]:
    saved = preferences().value("libraries", [], list)
    assert isinstance(saved, list)
    return [Path(name) for name in saved if is_library(Path(name))]


def remember(folder: Path) -> None:
    others = (one for one in recent_libraries() if one != folder)
    preferences().setValue("libraries", [str(one) for one in (folder, *others)][:_MOST_RECENT])


class Libraries(QObject):
    chosen = Signal(Path)
    repaired = Signal()

    def __init__(self, window: QWidget, shelf: Shelf) -> None:
        super().__init__(window)
        self._window, self._shelf, self._bridge = window, shelf, shelf.bridge

    def fill_menu(self, menu: QMenu) -> None:
        here = self._bridge.folder
        for folder in dict.fromkeys((here, *recent_libraries(), default_folder().resolve())):
            entry(menu, shortened(library_name(folder), 50), partial(self.chosen.emit, folder), folder == here)
        menu.addSeparator()
        entry(menu, "New library…", self.create)
        entry(menu, "Open a library…", self.open)
        menu.addSeparator()
        entry(menu, "Back up…", self.backup)
        entry(menu, "Restore a backup…", self.restore)
        entry(menu, "Check and repair…", self.check)

    def create(self) -> None:
        if folder := self._choose_empty("Choose or make an empty folder for the new library"):
            self._warned(folder, partial(self.chosen.emit, folder))

    def open(self) -> None:
        if not (folder := dialogs.choose_folder(self._window, "Open a library")):
            return
        if is_library(folder):
            self.chosen.emit(folder)
        else:
            text = "Choose a folder that Stackroom made. To add the documents in this one, drop it on the window."
            dialogs.tell(self._window, "That folder is not a library", text)

    def backup(self) -> None:
        def write(file: Path, replace: bool) -> None:
            kind = "encrypted with the library's passphrase" if self._bridge.key else "not encrypted, so keep it safe"
            text = f"{file.name} holds your documents and conversations. It is {kind}."
            done = partial(dialogs.tell, self._window, "Backed up", text)
            self._wait("Writing the backup…", UPKEEP.backup, file, replace, then=lambda _: done())

        name = f"{library_name(self._bridge.folder)} backup"
        file = dialogs.choose_target(self._window, "Back up the library", name, "Stackroom backup", ".zip")
        with_leave(self._window, self._bridge, file, write)

    def restore(self) -> None:
        file = dialogs.choose_file(self._window, "Choose a backup")
        if file and (folder := self._choose_empty("Choose or make an empty folder to restore it into")):
            self._warned(
                folder,
                lambda: self._wait("Restoring…", UPKEEP.restore, file, folder, then=lambda _: self.chosen.emit(folder)),
            )

    def check(self) -> None:
        self._wait("Checking the library and the models…", UPKEEP.problems, then=self._offer_repair)

    def _offer_repair(self, problems: list[str]) -> None:
        if not problems:
            dialogs.tell(self._window, "No problems found", "The library and the models are whole.")
            return
        text = label(
            "Repairing rebuilds the index from the library's copies of your documents. Conversations are kept."
        )
        dialog = dialogs.Dialog(
            self._window, "Problems found", dialogs.report("Problems", "\n".join(problems), 140), text, width=560
        )
        dialog.offer("Not now")
        dialog.offer("Repair", self._repair, "primary", default=True)
        dialog.open()

    def _repair(self) -> None:
        def done(problems: list[str]) -> None:
            self.repaired.emit()
            text = "\n".join(problems[:10]) or "The library is whole again."
            dialogs.tell(self._window, "Some problems remain" if problems else "Repaired", text)

        self._shelf.pause("")
        dialogs.wait(
            self._window, "Repairing the library…", self._bridge, UPKEEP.repair, then=done, always=self._shelf.follow
        )

    def _wait(
        self, title: str, method: Callable[[*Args], Result], *args: *Args, then: Callable[[Result], object]
    ) -> None:
        dialogs.wait(self._window, title, self._bridge, method, *args, then=then)

    def _choose_empty(self, title: str) -> Path | None:
        folder = dialogs.choose_folder(self._window, title)
        if folder and any(not file.name.startswith(".") for file in folder.iterdir()):
            text = "A library needs a folder of its own. Make a new folder, and choose that."
            dialogs.tell(self._window, "That folder is not empty", text)
            return None
        return folder

    def _warned(self, folder: Path, act: Action) -> None:
        if warning := cloud_warning(folder):
            dialogs.confirm(self._window, "This folder is synced", warning, "Use it anyway", act, danger=True)
        else:
            act()
