from pathlib import Path

import openpyxl
import pytest

from gui.window import MainWindow
from tests.gui import papers
from tests.gui.user import choosing, click_cell, click_document, enter, pick, press, until, words

BOILER, MARMALADE = "How often is the boiler serviced?", "Where is the marmalade kept?"


def test_a_table_is_estimated_stopped_resumed_extended_and_exported(
    window: MainWindow, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    view, cells = window.workspace.table, window.workspace.table.cells
    click_document(window, papers.HANDBOOK, tick=True)
    press(window.workspace.tabs, "Table")
    enter(view.field, BOILER)
    enter(view.field, MARMALADE)
    until(lambda: "2 cells to fill, about" in words(view))
    press(view, "Fill in")
    press(view, "Stop")
    until(lambda: not view.busy and view.run.isEnabled())
    assert len(cells.cells) < 2
    view.run.click()
    until(lambda: not view.busy)
    first = cells.cell(cells.index(0, 0))
    assert first and first.value and "14 months" in first.value

    press(window.workspace, "New")  # What follows is read back from the library, as after a restart.
    press(window.sidebar, "History")
    until(lambda: BOILER in [saved.title for saved in window.sidebar.history.rows.items])
    click_cell(window.sidebar.history.list, 0)
    until(lambda: view.table.id)
    press(window.sidebar, "Documents")
    click_document(window, papers.NOTES, tick=True)
    press(view, "Add 1 ticked document")
    until(lambda: "2 cells to fill" in words(view))
    press(view, "Resume")
    until(lambda: not view.busy)
    assert cells.index(1, 0).data() == "not stated" and "blue cupboard" in cells.index(1, 1).data()

    click_cell(view.grid, 0, 0)
    until(window.panes.viewer.pages.highlights)
    assert window.panes.viewer.number.value() == papers.FACT_PAGE
    choosing(monkeypatch, target=tmp_path / "table.xlsx")
    pick(view.fill_exports, "Export as an Excel")
    until(lambda: "Saved table.xlsx" in words(window.workspace))
    sheet = openpyxl.load_workbook(tmp_path / "table.xlsx").worksheets[0]
    assert first.value in [value for row in sheet.values for value in row]

    press(view.review, "Correct")
    enter(view.review.editor.field, "Yearly")
    pick(view.fill_cell_menu, "Fill this row again")
    until(lambda: view.busy)
    until(lambda: not view.busy)
    assert cells.index(0, 0).data() == "Yearly" and len(cells.cells) == 4
