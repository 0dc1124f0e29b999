"""The list of documents at a size that no test could afford to index."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from pytestqt.qtbot import QtBot

from engine.library.records import Document
from gui.library import listing
from gui.library.listing import DocumentList
from gui.library.shelf import Shelf
from gui.link.bridge import Bridge

MANY = [Document(f"id{n}", f"file {n:05}.pdf", f"/{n}", "complete", pages=1 + n % 7, added=n) for n in range(10_000)]


@pytest.fixture
def shelf(tmp_path: Path) -> Shelf:
    full = Shelf(Bridge(tmp_path))
    full.documents = {document.id: document for document in MANY}
    return full


@pytest.fixture
def documents(qtbot: QtBot, shelf: Shelf) -> Iterator[DocumentList]:
    view = DocumentList(shelf, lambda menu: None)
    qtbot.addWidget(view)
    view.resize(260, 500)
    view.refresh()
    view.show()
    yield view


def test_only_the_rows_in_view_cost_anything(documents: DocumentList, monkeypatch: pytest.MonkeyPatch) -> None:
    described: set[str] = set()
    state_of = listing.state_of
    monkeypatch.setattr(listing, "state_of", lambda document: described.add(document.id) or state_of(document))
    documents.scrollToBottom()
    documents.grab()
    assert "id9999" in described and len(described) < 30


def test_progress_and_new_files_disturb_neither_selection_nor_scrolling(documents: DocumentList, shelf: Shelf) -> None:
    documents.setCurrentIndex(documents.rows.index(5000))
    documents.scrollTo(documents.currentIndex())
    place = documents.verticalScrollBar().value()
    shelf.documents["id5000"] = replace(MANY[5000], state="failed", error="It is damaged.")
    shelf.documents["new"] = Document("new", "last.pdf", "/new", "queued")
    shelf.documents_changed.emit()
    documents.grab()
    assert [one.id for one in documents.selected()] == ["id5000"] and documents.verticalScrollBar().value() == place > 0
    assert "It is damaged." in documents.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole)


def test_filter_sort_and_tick_by_keyboard(documents: DocumentList, shelf: Shelf) -> None:
    documents.set_filter("FILE 0123")
    documents.set_order("Newest first")
    assert [one.file for one in documents.rows.items[:2]] == ["file 01239.pdf", "file 01238.pdf"]
    documents.setCurrentIndex(documents.rows.index(0))
    QTest.keyClick(documents, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClick(documents, Qt.Key.Key_Space)
    assert shelf.scope() == ("id1238", "id1239") and shelf.scope_text() == "2 ticked documents"
    QTest.keyClick(documents, Qt.Key.Key_Space)
    assert shelf.scope() is None


def test_long_names_that_differ_only_in_the_middle_are_told_apart(documents: DocumentList, shelf: Shelf) -> None:
    names = [f"Harbourline Holdings 2019 EX-10.{n} Distribution and Services Agreement.pdf" for n in (3, 4)]
    shelf.documents = {name: Document(name, name, name, "complete") for name in names}
    documents.refresh()
    first, second = (documents.itemDelegate().name(row, 170) for row in (0, 1))
    assert "3" in first and "4" in second and "…" in first
