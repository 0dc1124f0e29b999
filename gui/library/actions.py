"""What can be done to documents: add, unlock, group into collections, remove."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from engine.library.records import Added, Document, Removal
from engine.text.counts import counted
from gui.library.folders import WatchedFolders
from gui.library.kept import KeptCopies
from gui.library.report import show_report, show_skipped
from gui.library.shelf import Shelf
from gui.link.bridge import Handler
from gui.link.remote import ENGINE, LIBRARY
from gui.look import dialogs
from gui.look.controls import entry, label
from gui.look.notices import Notices, callout
from gui.look.wording import shortened

_PASSPHRASE_NEXT = (
    "Its text will be kept in the library, so that it can be searched. You will be asked to give the library a "
    "passphrase first."
)
_UNFINISHED_ERASURE = "An erasure has not finished, so removed text may still be on the disk."
_STATUS_LAG_MILLISECONDS = 1000


class DocumentActions(QObject):
    read = Signal(str, bool)  # A document's id, and whether to show it as text.
    describe = Signal(str)  # Open it with its facts.
    summarise = Signal(str)
    tabulate = Signal()
    compare = Signal(list)  # One version, or both.
    erasing = Signal(list)
    erased = Signal()
    exposing = Signal(str, object)  # A locked file's name, and what reads its text into a library with no passphrase.

    def __init__(self, window: QWidget, shelf: Shelf, notices: Notices) -> None:
        super().__init__(window)
        self._window, self._shelf, self._notices = window, shelf, notices
        self._bridge = shelf.bridge
        self._erasures = 0  # Under way, or too fresh for the library's status to know of their end.
        shelf.status_changed.connect(self._report_erasure)

    def add(self, paths: Sequence[Path]) -> None:
        if paths:
            self._notices.say(
                f"Adding {shortened(paths[0].name, 60) if len(paths) == 1 else counted(len(paths), 'item')}…"
            )
            self._bridge.call(ENGINE.indexer.add, list(paths), then=self._added)

    def choose_files(self) -> None:
        self.add(dialogs.choose_files(self._window, "Add documents"))

    def choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self._window, "Add a folder"):
            self.add([folder])

    def show_watched(self) -> None:
        WatchedFolders(self._window, self._shelf).open()

    def show_skipped(self) -> None:
        self._bridge.call(ENGINE.library.skipped, then=partial(show_skipped, self._window))

    def open(self, document: Document) -> None:
        """Whatever helps most: the document itself, its password, or why it failed."""
        if document.state == "locked":
            self.unlock(document)
        elif document.state in ("searchable", "complete"):
            self.read.emit(document.id, False)
        else:
            self.report(document)

    def report(self, document: Document) -> None:
        show_report(self._window, document, lambda: self.read.emit(document.id, True), lambda: self.retry([document]))

    def retry(self, documents: list[Document]) -> None:
        for document in documents:
            self._bridge.call(ENGINE.indexer.retry, document.id)

    def unlock(self, document: Document, problem: str = "", then: Handler | None = None) -> None:
        # Without `needs_password` its text is there already, and the password only shows the pages.
        exposed = document.needs_password and not self._bridge.key
        again = partial(self.unlock, document, then=then)

        def read(password: str) -> None:
            self._bridge.call(LIBRARY.unlock, document.id, password, then=then, failed=again)

        def protect(password: str) -> None:
            tried = partial(self.exposing.emit, document.name, partial(read, password))
            self._bridge.call(LIBRARY.try_password, document.id, password, then=lambda _: tried(), failed=again)

        above: list[QWidget] = [label(document.name, "strong"), label("The password is never stored.", "muted")]
        if exposed:
            above.append(callout(_PASSPHRASE_NEXT))
        if problem:
            above.append(label(problem, "danger"))
        elif document.error and document.state != "locked":
            above.insert(1, label(document.error, "muted"))
        verb, act = ("Next", protect) if exposed else ("Unlock and read", read)
        dialogs.prompt(self._window, "Enter the password", "Password", verb, act, *above, secret=True)

    def remove(self, documents: list[Document]) -> None:
        if documents:
            ids = [document.id for document in documents]
            self._bridge.call(ENGINE.indexer.removal, ids, then=partial(self._confirm_removal, documents))

    def remove_archive(self, archive: str) -> None:
        """All that came from a ZIP or mailbox, and from nowhere else."""

        def remove(found: tuple[list[Document], list[Document]]) -> None:
            alone, shared = found
            if shared:
                staying = counted(len(shared), "document stays, because it was", "documents stay, because they were")
                self._notices.say(f"{staying} added from elsewhere too.")
            self.remove(alone)

        self._bridge.call(ENGINE.library.archived, archive, then=remove)

    def show_kept(self) -> None:
        KeptCopies(self._window, self._shelf, self.remove).open()

    def fill_menu(self, menu: QMenu, documents: list[Document]) -> None:
        ids = [document.id for document in documents]
        if len(documents) == 1:
            (document,) = documents
            readable = document.state in ("searchable", "complete")
            entry(menu, "Enter password…" if document.state == "locked" else "Open", partial(self.open, document))
            entry(menu, "Summarise", lambda: self.summarise.emit(document.id), enabled=readable)
            entry(menu, "Facts", lambda: self.describe.emit(document.id), enabled=readable)
            entry(menu, "Reading report…", partial(self.report, document))
            entry(menu, "Show in folder", partial(self._show_in_folder, document))
            menu.addSeparator()
        if failed := [document for document in documents if document.state == "failed"]:
            entry(menu, "Try again", partial(self.retry, failed))
        entry(menu, "Ask only about " + ("this" if len(ids) == 1 else "these"), partial(self._only, ids))
        entry(menu, "Make a table", partial(self._tabulate, ids))
        if len(documents) <= 2:
            read = all(document.state in ("searchable", "complete") for document in documents)
            title = "Compare these versions" if len(documents) == 2 else "Compare with a newer version…"
            entry(menu, title, lambda: self.compare.emit(documents), enabled=read)
        self.fill_tags(documents, menu.addMenu("Tags"))
        groups = menu.addMenu("Add to collection")
        for name in self._shelf.collections:
            entry(groups, shortened(name, 50), partial(self._collect, name, ids))
        groups.addSeparator()
        entry(groups, "New collection…", partial(self.new_collection, ids))
        if name := self._shelf.collection:
            entry(
                menu,
                "Take out of this collection",
                lambda: self._bridge.call(ENGINE.library.collections.discard, name, ids),
            )
        menu.addSeparator()
        entry(menu, "Remove from library…", partial(self.remove, documents))
        if len(archives := {document.archive for document in documents}) == 1 and (archive := archives.pop()):
            name = shortened(Path(archive.removesuffix(f"{os.sep}mbox")).name, 40)
            entry(menu, f"Remove all from {name}…", partial(self.remove_archive, archive))

    def fill_tags(self, documents: list[Document], menu: QMenu) -> None:
        def change(tag: str, on: bool = True) -> None:
            ids = [document.id for document in documents]
            self._bridge.call(ENGINE.library.labels.tag, ids, [tag] * on, [tag] * (not on))

        for tag in sorted({tag for one in self._shelf.documents.values() for tag in one.tags}, key=str.casefold):
            held = all(tag in document.tags for document in documents)
            entry(menu, shortened(tag, 50), partial(change, tag, not held), held)
        menu.addSeparator()
        entry(menu, "New tag…", partial(dialogs.prompt, self._window, "New tag", "Tag", "Add", change))

    def fill_collections(self, menu: QMenu) -> None:
        shelf = self._shelf
        entry(menu, "All documents", partial(shelf.choose_collection, ""), shelf.scope() is None)
        for name in shelf.collections:
            entry(menu, shortened(name, 50), partial(shelf.choose_collection, name), name == shelf.collection)
        menu.addSeparator()
        title = "New collection from the ticked documents…" if shelf.ticked else "New collection…"
        entry(menu, title, partial(self.new_collection, list(shelf.ticked)))
        if name := shelf.collection:
            entry(menu, "Rename this collection…", partial(self._rename_collection, name))
            entry(menu, "Delete this collection…", partial(self._delete_collection, name))

    def new_collection(self, ids: list[str]) -> None:
        def create(name: str) -> None:
            self._bridge.call(
                LIBRARY.collect, name, ids, then=lambda _: self._notices.say(f"Made the collection “{name}”.")
            )

        self._name_collection("New collection", "Create", create)

    def _collect(self, name: str, ids: Sequence[str]) -> None:
        self._bridge.call(ENGINE.library.collections.add, name, ids)

    def _rename_collection(self, old: str) -> None:
        self._name_collection(
            "Rename collection",
            "Rename",
            lambda new: self._bridge.call(ENGINE.library.collections.rename, old, new),
            old,
        )

    def _name_collection(self, title: str, verb: str, act: Callable[[str], object], text: str = "") -> None:
        dialogs.prompt(self._window, title, "Name of the collection", verb, act, text=text)

    def _delete_collection(self, name: str) -> None:
        def delete() -> None:
            self._bridge.call(ENGINE.library.collections.delete, name)

        text = f"The documents in “{name}” stay in the library."
        dialogs.confirm(self._window, "Delete this collection?", text, "Delete", delete, danger=True)

    def _only(self, ids: list[str]) -> None:
        self._shelf.ticked = set()
        self._shelf.tick(ids)

    def _tabulate(self, ids: list[str]) -> None:
        self._only(ids)
        self.tabulate.emit()

    def _show_in_folder(self, document: Document) -> None:
        if present := next((Path(path) for path in (document.path, *document.paths) if Path(path).exists()), None):
            dialogs.show_folder(present.parent)
        else:
            text = f"It was added from {document.path}. The library's own copy still opens."
            dialogs.tell(self._window, "The file is no longer there", text)

    def _added(self, added: Added) -> None:
        parts = [f"Added {counted(new, 'document')}."] if (new := len(set(added.ids) - set(added.known))) else []
        if added.known:
            parts.append(f"{counted(len(added.known), 'file was', 'files were')} already in the library.")
        if name := self._shelf.collection:
            self._collect(name, added.ids)
        if added.skipped:
            parts.append(f"{counted(len(added.skipped), 'file was', 'files were')} skipped.")
            self._notices.say(" ".join(parts), "See why", partial(show_skipped, self._window, added.skipped))
        else:
            self._notices.say(" ".join(parts) or "There were no documents to add.")

    def _confirm_removal(self, documents: list[Document], removal: Removal) -> None:
        ids = [document.id for document in documents]
        erase = partial(self._erase, ids)
        name = f"“{shortened(documents[0].name, 60)}”" if len(ids) == 1 else counted(len(ids), "document")
        if all(document.retired for document in documents):
            name = f"the kept copy of {name}" if len(ids) == 1 else counted(len(ids), "kept copy", "kept copies")
        text = _removal_text(removal, any(document.tags or document.corrected for document in documents))
        dialogs.confirm(self._window, f"Remove {name}?", text, "Remove and erase", erase, danger=True)

    def _erase(self, ids: list[str]) -> None:
        """With no ids, finishes an erasure that was interrupted."""

        def finish(tell: Handler, message: str) -> None:
            self._notices.post("erasing", None)
            self.erased.emit()
            tell(message)
            QTimer.singleShot(_STATUS_LAG_MILLISECONDS, self, partial(count, -1))

        def count(more: int) -> None:
            self._erasures += more
            self._report_erasure()

        count(1)
        self.erasing.emit(ids)
        self._notices.post("erasing", "Erasing…")
        done, failed = partial(finish, self._notices.say, "Erased."), partial(finish, self._bridge.trouble.emit)
        self._bridge.call(ENGINE.remove, ids, then=lambda _: done(), failed=failed)

    def _report_erasure(self) -> None:
        unfinished = self._shelf.status and self._shelf.status.erasing and not self._erasures
        text = _UNFINISHED_ERASURE if unfinished else None
        self._notices.post("unfinished", text, "Finish it", partial(self._erase, []), warning=True)


def _removal_text(removal: Removal, labelled: bool) -> str:
    going = ["the library's copy, its text and its place in the index"]
    if removal.versions:
        going.append(counted(removal.versions, "earlier version"))
    if removal.answers:
        going.append(counted(removal.answers, "answer that draws on it", "answers that draw on it"))
    if removal.cells:
        going.append(counted(removal.cells, "table cell"))
    if removal.reviews:
        going.append(
            counted(removal.reviews, "cell that you corrected or checked", "cells that you corrected or checked")
        )
    if removal.notes:
        going.append(counted(removal.notes, "note, highlight or pinned answer", "notes, highlights or pinned answers"))
    if labelled:
        going.append("your tags and corrected facts")
    listed = "\n".join(f"  •  {item}" for item in going)
    return f"This erases, for good:\n{listed}\n\nYour own files are not touched."
