"""Checking a draft, with the real engine."""

import zipfile

import docx
import pymupdf
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from engine.tasks.verify.records import Draft
from gui.draft.marked import MarkedDraft
from gui.link.remote import ENGINE
from gui.look.theme import theme
from tests.gui import papers
from tests.gui.user import LEFT, PLAIN, call, choosing, copied, dialog, drop, pick, press, until, words

WRONG = papers.FACT.replace("14", "18")
SILENT = "The swimming pool is heated to 29 degrees."


def pasted(window, text):
    press(window.workspace.tabs, "Draft")
    view = window.workspace.draft
    view.new()
    QGuiApplication.clipboard().setText(text)
    view.editor.paste()
    press(view, "Check")
    return view


def test_a_pasted_draft_is_marked_counted_opened_and_exported(window, tmp_path, monkeypatch):
    view = pasted(window, f"Dear Ms 🍊 <b>Okoro</b>,\n\n{papers.NOTES_FACT} {WRONG}\n\n{SILENT}")
    until(lambda: view.answer and not view.busy)
    assert [one.accessibleName() for one in view.counts.values()] == ["1 supported", "1 contradicted", "1 not stated"]
    greeting, facts, reason, silent = copied(view.marked).splitlines()
    assert greeting == "Dear Ms 🍊 <b>Okoro</b>," and silent == f"{SILENT} [not stated]"
    assert facts == f"{papers.NOTES_FACT} [supported] {WRONG} [contradicted]" and "14" in reason

    press(view, "1 contradicted")
    until(window.panes.viewer.pages.highlights)
    assert window.panes.viewer.number.value() == papers.FACT_PAGE
    view.marked.setTextCursor(view.marked.cursorForPosition(view.marked.rect().topLeft()))
    QTest.mouseClick(view.marked.viewport(), LEFT, PLAIN, view.marked.chip_rect("supported").center().toPoint())
    assert until(window.panes.viewer.text.highlighted) == papers.NOTES_FACT

    for name, file in (("Export as a Word", "checked.docx"), ("Export as PDF", "checked.pdf")):
        choosing(monkeypatch, target=tmp_path / file)
        pick(window.workspace.fill_exports, name)
        until(lambda file=file: f"Saved {file}" in words(window.workspace))
    assert papers.FACT in zipfile.ZipFile(tmp_path / "checked.docx").read("word/comments.xml").decode()
    with pymupdf.open(tmp_path / "checked.pdf") as report:
        assert "swimming pool" in report[0].get_text()


def test_a_dropped_draft_is_checked_and_does_not_join_the_library(window, tmp_path):
    memo = docx.Document()
    memo.add_paragraph(SILENT)
    memo.save(tmp_path / "memo.docx")
    (tmp_path / "torn.pdf").write_bytes(b"%PDF-1.7 and no more")
    press(window.workspace.tabs, "Draft")
    view = window.workspace.draft
    drop(window, tmp_path / "memo.docx")
    until(lambda: view.answer and not view.busy)
    assert copied(view.marked).strip() == f"{SILENT} [not stated]" and "memo.docx" in words(view)

    drop(window, tmp_path / "torn.pdf")
    until(lambda: not view.busy)
    assert "damaged" in words(view) and view.editor.toPlainText().strip() == SILENT
    drop(window, tmp_path / "memo.docx", tmp_path / "torn.pdf")
    dialog("One draft")
    assert not {"memo.docx", "torn.pdf"} & {one.file for one in call(window, ENGINE.library.documents)}


def test_stop_is_immediate_and_says_how_much_is_left(window):
    view = pasted(window, " ".join(f"Room {number} holds {number + 3} chairs." for number in range(100, 160)))
    until(lambda: view.marked.planned)
    press(view, "Stop")
    assert not view.busy and "not checked" in words(view)
    assert until(lambda: view.answer).stopped


def test_a_sentence_that_got_no_verdict_says_so_also_after_a_change_of_theme(qtbot):
    marked = MarkedDraft()
    qtbot.addWidget(marked)
    marked.load(Draft("It is\r\nred.它是蓝的。"), ((0, 11), (11, 16)))
    marked.end()
    before = copied(marked)
    theme().changed.emit()
    assert before == copied(marked) == "It is red. [not checked]它是蓝的。 [not checked]"
