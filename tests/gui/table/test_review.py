import csv
from functools import partial

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui.link.remote import ENGINE
from tests.gui import papers
from tests.gui.papers import HANDBOOK, HOSTILE, NOTES
from tests.gui.table.reviewing import cell, select, show_table
from tests.gui.user import (
    LEFT,
    PLAIN,
    added,
    call,
    choosing,
    click_cell,
    click_document,
    dialog,
    enter,
    named,
    pick,
    press,
    until,
    words,
)

Key = Qt.Key
WHO, WHEN, COST = "Who services it?", "When?", "What does it cost, with every tax, fee and charge that the text names?"
LONG = "Twelve hundred pounds, " + "and then a good deal more that is said at length " * 5 + "to the end."


@pytest.fixture
def view(window):
    of = partial(cell, window)
    view = show_table(
        window,
        of(HANDBOOK, WHO, "Visitors", "Visitors sign in"),
        of(HANDBOOK, WHEN, "3 March 2021", doubtful=True),
        of(HANDBOOK, COST, "£900"),
        of(NOTES, WHO, None),
        of(NOTES, WHEN, "11 January 2021", "Breakfast"),
        of(NOTES, COST, LONG),
        of(HOSTILE, WHO, "<b>K7</b>"),
        of(HOSTILE, WHEN, None, doubtful=True),
        of(HOSTILE, COST, "£1.5 million"),
    )
    table = view.table.id
    yield view
    until(lambda: not view.review.saving and not view.busy)
    call(window, ENGINE.library.tables.erase, table)


def shown(view):
    return [view.cells.names[row] for row in view.cells.rows]


def kept(window, view):
    until(lambda: not view.review.saving)
    return call(window, ENGINE.library.tables.get, view.table.id).cells


def test_a_cell_is_corrected_from_a_selection_exported_as_such_and_undone(window, view, tmp_path, monkeypatch):
    machine, editor = view.cells.cell(view.cells.index(0, 0)), view.review.editor
    click_cell(view.grid, 0, 0)
    QTest.keyClick(view.grid, Key.Key_F2)
    assert "Visitors sign in" in words(editor)
    QTest.keyClicks(editor.field, "Tarn")
    assert "No source" in words(editor)  # The old quote does not vouch for a new value.
    select(window, HANDBOOK, "by Tarn Heating.")
    press(editor, "Save")
    until(editor.isHidden)

    first = kept(window, view)[0]
    (source,) = first.citations
    assert (first.value, first.corrected, first.machine_value) == ("Tarn", True, "Visitors")
    assert (source.quote, source.page, bool(source.boxes)) == ("by Tarn Heating.", papers.FACT_PAGE, True)
    assert "1 of 9 cells checked, 1 corrected, 2 doubtful" in words(view)
    choosing(monkeypatch, target=tmp_path / "t.csv")
    pick(view.fill_exports, "Export as CSV")
    until(lambda: "Saved t.csv" in words(window.workspace))
    row = next(csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert (row[WHO], row[f"Review: {WHO}"]) == ("Tarn", "corrected by a person; automatic value: Visitors")

    QTest.keyClick(view.grid, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert kept(window, view)[0] == view.cells.cell(view.cells.index(0, 0)) == machine


def test_a_selection_fills_an_empty_cell_but_only_from_its_own_document(window, view):
    editor = view.review.editor
    click_cell(view.grid, 1, 0)
    press(view.review, "Correct")
    click_document(window, HANDBOOK)
    select(window, HANDBOOK, "Tarn Heating.")
    until(lambda: "another document" in words(editor))
    click_document(window, NOTES)
    select(window, NOTES, "the blue cupboard")
    until(lambda: editor.field.text() == "the blue cupboard")
    QTest.keyClick(editor.field, Key.Key_Return)

    assert [(one.value, one.citations[0].quote) for one in kept(window, view) if one.corrected] == [
        ("the blue cupboard",) * 2
    ]
    pick(view.fill_cell_menu, "Return to the automatic value")
    until(lambda: view.cells.index(1, 0).data() == "not stated")


def test_one_key_goes_to_each_unchecked_cell_and_opens_its_source(window, view):
    click_cell(view.grid, 1, 0)
    QTest.keyClick(view.grid, Key.Key_N)
    until(lambda: window.panes.viewer.text.highlighted() == "Breakfast")
    visited = []
    for _ in range(9):
        visited.append(view.grid.place)
        QTest.keyClick(view.grid, Key.Key_Space)
        QTest.keyClick(view.grid, Key.Key_N)

    assert len(set(visited)) == 9 and all(one.checked for one in kept(window, view))
    assert "9 of 9 cells checked." in words(view)
    press(view.review, "Undo")
    assert [(one.document_id, one.column) for one in kept(window, view) if not one.checked] == visited[-1:]


def test_rows_are_sorted_by_meaning_and_filtered(window, view):
    def click_heading(column, expected):
        headings = view.grid.headings
        QTest.mouseClick(headings.viewport(), LEFT, PLAIN, QPoint(headings.sectionViewportPosition(column) + 30, 10))
        until(lambda: shown(view) == expected)

    click_heading(1, [NOTES, HANDBOOK, HOSTILE])
    click_heading(1, [HANDBOOK, NOTES, HOSTILE])  # What is not stated stays last.
    click_heading(2, [HANDBOOK, NOTES, HOSTILE])
    until(lambda: view.cells.sorted_by == (COST, False))
    click_heading(2, [HOSTILE, NOTES, HANDBOOK])

    pick(view.filters.fill_menu, "Rows with a cell that is doubtful")
    assert shown(view) == [HOSTILE, HANDBOOK]
    press(view.review, "Next unchecked")
    assert view.grid.place == (named(window, HOSTILE).id, WHEN)
    QTest.keyClicks(view.filters.field, "march")
    assert shown(view) == [HANDBOOK] and "1 of 3 rows" in view.filters.state.text()


def test_beside_the_source_names_stay_in_view_and_no_cell_is_clipped(window, view):
    grid = view.grid
    window.showNormal()
    window.resize(1280, 720)
    until(lambda: window.workspace.width() > 900)
    click_cell(grid, 1, 1)
    until(lambda: window.panes.viewer.text.highlighted())
    QTest.keyClick(grid, Key.Key_Right)
    until(lambda: grid.horizontalScrollBar().value())

    index = grid.currentIndex()
    assert window.width() == 1280 and grid.viewport().rect().contains(grid.visualRect(index).topRight())
    assert grid.columnViewportPosition(grid.columnAt(0)) == 0
    assert " ".join(grid.painter.lines(index, grid.visualRect(index))) == LONG
    assert grid.names.isVisible() and " ".join(grid.names.lines(1)) == NOTES
    assert grid.headings.lines(2)[-1].endswith("…")
    assert COST in view.cells.headerData(2, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)


def test_a_kept_set_of_columns_is_used_on_another_folder(window, view, tmp_path, monkeypatch):
    (tmp_path / "memo.txt").write_text("The gate is serviced by Orla.")
    memo = added(window, tmp_path / "memo.txt")
    pick(view.sets.fill_menu, "Keep this table")
    enter(dialog("Keep these columns").focusWidget(), "Services & costs")
    until(lambda: view.sets.sets)

    choosing(monkeypatch, folder=tmp_path)
    pick(view.sets.fill_menu, "New table of a folder")
    until(lambda: view.table.documents == (memo.id,))

    assert view.table.columns == (WHO, WHEN, COST) and "3 cells to fill" in words(view)
    call(window, ENGINE.remove, [memo.id])
