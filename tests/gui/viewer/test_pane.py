"""Reading documents, with the real engine."""

from pathlib import Path

import pymupdf
import pytest
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest

from gui.link.records import Spot
from gui.link.remote import VIEWER
from gui.window import MainWindow
from tests.gui import papers
from tests.gui.user import (
    LEFT,
    PLAIN,
    added,
    ask,
    call,
    choosing,
    click_cell,
    click_document,
    enter,
    pick,
    press,
    until,
    words,
)


def test_outline_page_number_find_zoom_and_copy(window: MainWindow) -> None:
    viewer, view = window.panes.viewer, window.panes.viewer.pages
    click_document(window, papers.HANDBOOK)
    sheets = until(lambda: view.sheets if view.sheets and 1 in view.sheets.pictures else None)
    assert 4 not in sheets.pictures  # Pages out of view are not drawn.

    press(viewer, "Outline")
    click_cell(viewer.outline, 2)
    assert view.page == 3
    enter(viewer.number, "2")
    assert view.page == 2

    press(viewer, "Find in this document")
    enter(viewer.finder.field, "FRONT  desk")
    until(lambda: viewer.finder.tally.text() == "3 of 3")
    press(viewer, "Next match")
    assert viewer.finder.tally.text() == "1 of 3" and viewer.number.value() == 1

    fitted = sheets.rect(1).width()
    press(viewer, "Zoom in")
    until(lambda: 1 in sheets.pictures and sheets.pictures[1][1].width() > fitted * 1.1)  # Drawn anew, not stretched.
    press(viewer, "Fit to width")
    assert sheets.rect(1).width() == fitted

    text = until(lambda: sheets.texts.get(1)).text
    view.show_quote(Spot(1, text.index("sign"), text.index(" front")))
    (line,) = view.highlights()
    QTest.mousePress(view.viewport(), LEFT, PLAIN, line.adjusted(2, 4, 0, 0).topLeft().toPoint())
    QTest.mouseMove(view.viewport(), line.adjusted(0, 4, -2, 0).topRight().toPoint())
    QTest.mouseRelease(view.viewport(), LEFT)
    view.copy()
    until(lambda: QGuiApplication.clipboard().text() == "sign in at the")
    chosen = window.shelf.selection
    assert text[chosen.first.start : chosen.last.end] == "sign in at the"
    viewer.dismiss()
    assert window.shelf.selection is None


def test_fit_to_width_trims_blank_margins_and_nothing_else(window: MainWindow, tmp_path: Path) -> None:
    with pymupdf.open() as document:
        for _ in range(2):
            document.new_page().insert_textbox((130, 72, 470, 400), "The tide turns twice a day. " * 30, fontsize=9)
        document[1].draw_rect((20, 100, 40, 300), fill=(0, 0, 0))
        document.save(tmp_path / "margins.pdf")
    window.documents.open(margins := added(window, tmp_path / "margins.pdf"))
    view = window.panes.viewer.pages
    sheets = until(lambda: view.sheets if view.sheets and {1, 2} <= view.sheets.pictures.keys() else None)
    assert window.panes.viewer.document_id == margins.id
    assert sheets.rect(1).width() > 1.3 * view.viewport().width() and not view.horizontalScrollBar().maximum()
    view.show_quote(Spot(1, 0, len(until(lambda: sheets.texts.get(1)).text)))
    assert sheets.rects(view.quote) and all(sheets.frame(1).contains(line) for line in sheets.rects(view.quote))
    assert sheets.rect(2).left() + 20 * sheets.scale(2) > sheets.frame(2).left()  # The drawing in the margin.


def test_text_chosen_in_the_text_view_is_known_by_its_place_in_the_page(window: MainWindow) -> None:
    view = window.panes.viewer.text
    click_document(window, papers.NOTES)
    until(lambda: papers.NOTES_FACT in view.sheet.toPlainText())
    view.sheet.setTextCursor(view.sheet.document().find("blue cupboard. Spoons 🥄"))
    chosen = window.shelf.selection
    assert (
        call(window, VIEWER.text_between, chosen.document_id, chosen.first, chosen.last) == "blue cupboard. Spoons 🥄"
    )
    view.show_marks([Spot(1, chosen.first.start, chosen.last.end)])
    assert [one.cursor.selectedText() for one in view.sheet.extraSelections()] == ["blue cupboard. Spoons 🥄"]
    click_document(window, papers.HANDBOOK)
    assert window.shelf.selection is None


def test_a_highlight_on_a_rotated_page_covers_ink_and_can_be_saved(
    window: MainWindow, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    claim, view = "The crane lifts nine tonnes.", window.panes.viewer.pages
    added(window, papers.pdf(tmp_path / "sideways.pdf", claim, rotation=90))
    window.workspace.check_statement()
    press(ask(window, claim), "Source 1")
    until(lambda: view.sheets and view.sheets.pictures)
    (line,) = view.highlights()
    shot, x = view.viewport().grab().toImage(), round(line.center().x())
    assert line.height() > line.width()
    assert min(QColor(shot.pixel(x, y)).lightness() for y in range(int(line.top()), int(line.bottom()))) < 120

    choosing(monkeypatch, target=tmp_path / "marked.pdf")
    pick(window.panes.viewer.fill_menu, "Save a copy")
    until(lambda: "Saved marked.pdf" in words(window.workspace))
    with pymupdf.open(tmp_path / "marked.pdf") as copy:
        assert [note.type[1] for note in copy[0].annots()] == ["Highlight"]


def test_a_text_file_opens_with_the_right_words_highlighted_and_steps_between_citations(window: MainWindow) -> None:
    window.workspace.check_statement()
    press(ask(window, f"{papers.NOTES_FACT} {papers.FACT}"), "Source 1")
    assert until(window.panes.viewer.text.highlighted) == papers.NOTES_FACT

    press(window.panes.viewer, "Next citation")
    until(lambda: window.panes.viewer.pages.sheets)
    pick(window.panes.viewer.fill_menu, "Show the text as it was read")
    assert until(window.panes.viewer.text.highlighted) == papers.FACT

    window.workspace.new_conversation()  # The page stays, but its answer's sources are no longer there to step through.
    assert window.panes.viewing and not window.panes.viewer.citations
    assert "Source 2 of 2" not in words(window.panes.viewer)
