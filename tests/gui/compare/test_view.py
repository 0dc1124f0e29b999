"""Comparing two versions in a window that has no model."""

from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from gui.compare.cells import NEW, OLD
from gui.compare.grid import SideBySide
from tests.engine.export.word_files import W, part
from tests.engine.matter.versions.versions import DRAFT, SIGNED, as_pdf, as_word, compared
from tests.gui import papers
from tests.gui.user import added, choosing, click_cell, dialog, enter, pick, press, until, words


def said(grid, row, version):
    return grid.model().index(row, version).data(Qt.ItemDataRole.AccessibleTextRole)


@pytest.fixture
def bare_window(open_window, tmp_path, monkeypatch):
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "no models"))
    window = open_window(tmp_path / "library")
    press(window, "Look around first")
    return window


def test_choose_read_open_export_and_erase(bare_window, tmp_path, monkeypatch):
    window, viewer = bare_window, bare_window.panes.viewer
    (tmp_path / "draft.docx").write_bytes(as_word(DRAFT))
    (tmp_path / "signed.pdf").write_bytes(as_pdf(SIGNED))
    (tmp_path / papers.HOSTILE).write_text(papers.HOSTILE_TEXT)
    draft, signed, _ = (added(window, tmp_path / n, "searchable") for n in ("draft.docx", "signed.pdf", papers.HOSTILE))

    pick(partial(window.documents.fill_menu, documents=[signed, draft]), "Compare these versions")
    view = window.workspace.compare
    until(lambda: view.comparison)
    assert "6 changes: 3 changed, 1 added, 1 removed, 1 moved." in words(view)
    assert said(view.grid, 0, OLD).startswith("Changed, figure") and "[removed: 1,200]" in said(view.grid, 0, OLD)
    assert "[added: 1,450]" in said(view.grid, 0, NEW)

    click_cell(view.grid, 0, OLD)
    assert "1,200 euros" in until(viewer.text.highlighted)
    press(view, "Next change")
    assert until(viewer.pages.highlights) and viewer.document_id == signed.id
    assert "may not lend" in viewer.citations[-1].quote
    view.grid.copy()
    assert QGuiApplication.clipboard().text() == SIGNED[4]

    press(view, "Whole text")
    assert said(view.grid, 0, OLD) == DRAFT[0] and said(view.grid, 2, NEW) == "Moved to 7 Notices"
    assert "[added: not ]" in said(view.grid, view.grid.currentIndex().row(), NEW)

    choosing(monkeypatch, target=tmp_path / "changes.docx")
    press(view, "Export")
    until(lambda: "Saved changes.docx" in words(window.workspace))
    assert "1,200" in [one.text for one in part(tmp_path / "changes.docx", "word/document.xml").iter(f"{W}delText")]

    press(view, "Swap old and new")
    until(lambda: view.comparison)
    assert "[removed: 1,450]" in said(view.grid, 0, OLD)

    press(view, "New version")
    enter(dialog("Choose the new version").filter, "r&d")
    until(lambda: view.comparison)
    assert papers.HOSTILE in words(view) and "little text in common" in words(view)
    assert papers.HOSTILE_TEXT in said(view.grid, view.grid.model().rowCount() - 1, NEW)

    window.documents.remove([signed])
    press(dialog("Remove"), "Remove and erase")
    assert view.comparison is None and not view.grid.model().rowCount() and "signed.pdf" not in words(view)


def test_a_long_comparison_keeps_its_place_and_can_be_read_to_the_end():
    old = [f"Rule {at} says that {'the gate stays shut and ' * (at % 9)}ropes are coiled." for at in range(300)]
    new = [text.replace("coiled", "stowed") if at in (150, 299) else text for at, text in enumerate(old)]
    grid = SideBySide()
    grid.resize(900, 500)
    grid.show()
    grid.load(compared(old, new).rows, whole=True)

    def in_view(row):
        return grid.viewport().rect().contains(grid.visualRect(grid.model().index(row, NEW)))

    grid.step(1)
    assert grid.currentIndex().row() == 150 and in_view(150)
    wide = grid.rowHeight(150)
    grid.resize(420, 500)  # As when the viewer opens beside it.
    assert until(lambda: grid.rowHeight(150) > wide) and in_view(150)
    grid.verticalScrollBar().setValue(grid.verticalScrollBar().maximum())
    assert in_view(299)
    QTest.keyClick(grid, Qt.Key.Key_Up)
    assert in_view(149)
    grid.close()
