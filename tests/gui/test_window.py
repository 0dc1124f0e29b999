"""The main job, and the habits of the window as a whole."""

import subprocess
import sys
from pathlib import Path

import pymupdf
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSpinBox, QLabel, QLineEdit, QWidget

from gui.look.theme import LIGHT, theme
from gui.window import MainWindow
from tests.gui import papers
from tests.gui.user import LEFT, PLAIN, ask, click_document, dialog, named, press, until, words


def test_a_dropped_pdf_answers_a_question_and_the_citation_highlights_its_words(window: MainWindow) -> None:
    turn = ask(window, "How often is the boiler in the north wing serviced?")
    assert turn.answer and "14 months" in turn.answer.text
    assert turn.answer.explanation and papers.FACT in turn.answer.explanation.prompt  # The model was really asked.

    QTest.mouseClick(turn.prose.viewport(), LEFT, PLAIN, turn.prose.chip_rect(1).center().toPoint())

    view = window.panes.viewer.pages
    sheets = until(lambda: view.sheets if view.sheets and papers.FACT_PAGE in view.sheets.pictures else None)
    assert window.panes.viewer.number.value() == papers.FACT_PAGE and turn.cards[0].isChecked()
    # Where each word is on screen, from the user's own file, against the pixels that are drawn there.
    shot, scale = view.viewport().grab().toImage(), sheets.scale(papers.FACT_PAGE)
    corner = sheets.rect(papers.FACT_PAGE).translated(0, -view.verticalScrollBar().value()).topLeft()
    marked = []
    with pymupdf.open(until(lambda: named(window, papers.HANDBOOK)).path) as original:
        for x0, y0, x1, y1, word, *_ in original[papers.FACT_PAGE - 1].get_text("words"):
            box = QRectF(x0 * scale, y0 * scale, (x1 - x0) * scale, (y1 - y0) * scale).translated(corner).toRect()
            if shot.rect().contains(box):
                pixels = {
                    shot.pixel(x, y) for x in range(box.left(), box.right()) for y in range(box.top(), box.bottom())
                }
                marked += [word] if QColor(LIGHT.mark).rgb() in pixels and len(pixels) > 5 else []
    assert " ".join(marked) == papers.FACT


def test_markup_in_names_and_documents_stays_text(window: MainWindow) -> None:
    window.workspace.check_statement()
    turn = ask(window, papers.HOSTILE_TEXT)
    assert papers.HOSTILE_TEXT in turn.prose.toPlainText() and papers.HOSTILE in words(turn)
    click_document(window, papers.HOSTILE, tick=True)
    click_document(window, papers.HOSTILE)
    until(lambda: papers.HOSTILE_TEXT in window.panes.viewer.text.sheet.toPlainText())
    window.documents.remove([until(lambda: named(window, papers.HOSTILE))])
    assert papers.HOSTILE in words(dialog("Remove"))

    assert {label.textFormat() for label in window.findChildren(QLabel) if label.text()} == {Qt.TextFormat.PlainText}
    rows = window.sidebar.documents.list.rows
    tips = [rows.index(row).data(Qt.ItemDataRole.ToolTipRole) for row in range(rows.rowCount())]
    tips += [widget.toolTip() for widget in window.findChildren(QWidget)]
    assert any("R&amp;D" in tip for tip in tips) and not any("<img" in tip or "<b>" in tip for tip in tips)
    assert any("R&&D" in button.text() for button in window.workspace.chat.composer.findChildren(QAbstractButton))


def test_every_control_has_a_name_and_takes_the_keyboard(window: MainWindow) -> None:
    window.settings.show_page(0)
    until(lambda: "In use" in words(window.settings))
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QLineEdit)
    controls = [one for one in window.findChildren(QWidget) if isinstance(one, kinds)]
    # Qt's own parts of other controls: a field's clear button, a table's headers and corner.
    ours = [one for one in controls if not isinstance(one.parent(), kinds) and not one.objectName().startswith("qt_")]
    assert len(ours) > 50
    assert [one for one in ours if not (one.accessibleName() or getattr(one, "text", str)())] == []
    # In a group of choices, Tab reaches the chosen one and the arrows reach the rest.
    alone = [one for one in ours if not (isinstance(one, QAbstractButton) and (one.group() or one.autoExclusive()))]
    assert [one for one in alone if not one.focusPolicy() & Qt.FocusPolicy.TabFocus] == []


def test_shortcuts_are_distinct_and_work(window: MainWindow) -> None:
    keys = [key.toString() for action in window.findChildren(QAction) for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 20
    until(window.isActiveWindow)
    QTest.keyClick(window, Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    assert window.workspace.search.field.hasFocus()
    QTest.keyClick(window, Qt.Key.Key_F6)
    assert window.sidebar.documents.filter.hasFocus()


def test_three_panes_fit_a_small_screen_also_with_larger_text(window: MainWindow) -> None:
    click_document(window, papers.HANDBOOK)
    until(lambda: window.panes.viewer.document)
    before = window.workspace.chat.composer.button.font().pointSizeF()
    theme().set_scale(1.3)
    try:
        until(lambda: window.workspace.chat.composer.button.font().pointSizeF() > before)
        assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 660
    finally:
        theme().set_scale(1.0)


def test_the_layout_is_remembered(tmp_path: Path) -> None:
    first = MainWindow(tmp_path)
    first.show()
    first.sidebar.documents.list.set_order("Newest first")
    press(first, "Show or hide the library")
    first.close()
    second = MainWindow(tmp_path)
    assert second.sidebar.isHidden() and second.sidebar.documents.list.order == "Newest first"
    second.panes.toggle_sidebar()
    second.sidebar.documents.list.set_order("Name")
    second.close()


def test_the_window_imports_nothing_heavy() -> None:
    code = "import sys, gui.app, gui.window; print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True, check=True).stdout
    heavy = {"engine.engine", "numpy", "pymupdf", "lancedb", "onnxruntime", "torch", "llama_cpp"}
    assert "gui.window" in loaded.split() and not heavy & set(loaded.split())
