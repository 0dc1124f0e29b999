"""The Timeline and Review views."""

import icalendar
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from gui.link.remote import ENGINE
from gui.workspace import REVIEW, TIMELINE
from tests.engine.first_pass.conftest import write
from tests.gui import papers
from tests.gui.user import added, ask, call, choosing, click_cell, click_document, dialog, pick, press, until, words


def test_a_chronology_is_made_filtered_corrected_exported_and_erased(open_window, tmp_path, monkeypatch):
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "no models"))
    window = open_window(tmp_path / "library")
    press(window, "Look around first")
    letter, *_ = (added(window, file, "searchable") for file in write(tmp_path)[:3])
    window.workspace.go(TIMELINE)
    view = window.workspace.timeline
    until(lambda: "dated statements to read, about" in words(view))
    press(view, "Start")
    until(lambda: view.found and not view.found.left and not view.busy)
    assert "No chat model has read these" in words(view)

    QTest.keyClicks(view.words, "invoice")
    (invoice,) = view.list.rows.items
    click_cell(view.list, 0)
    until(lambda: window.panes.viewing)
    QTest.keyClick(view.list, Qt.Key.Key_F2)
    editor = dialog("Correct this entry")
    editor.date.setText("5/6/2031")
    press(editor, "Save")
    until(lambda: "can be read in two ways" in words(editor))
    editor.date.setText("2 May 2031")
    press(editor, "Save")
    until(lambda: view.list.rows.items[0].date == "2031-05-02" and view.list.rows.items[0].checked)
    assert invoice.date == "2031-04-30"

    choosing(monkeypatch, target=tmp_path / "due.ics")
    pick(view.fill_exports, "Export the deadlines")
    until((tmp_path / "due.ics").exists)
    events = icalendar.Calendar.from_ical((tmp_path / "due.ics").read_bytes()).walk("VEVENT")
    assert "2031-05-02" in [str(one.start) for one in events]

    window.documents.erasing.emit([letter.id])
    assert not view.list.rows.items


def test_a_question_about_risks_leads_to_a_playbook_that_is_written_and_kept(window):
    press(ask(window, "What are the risks for my client?"), "Choose a playbook")
    view = window.workspace.review
    assert window.workspace.tabs.current == REVIEW
    until(lambda: "buying" in view.playbooks)
    pick(view.fill_playbooks, "Write a new")
    editor = dialog("Playbook")
    editor.findChild(QLineEdit).setText("House")
    press(editor, "Keep")
    until(lambda: "has no rules" in words(editor))
    editor.findChild(QPlainTextEdit).setPlainText("The boiler is serviced at least every 6 months.")
    press(editor, "Keep")
    click_document(window, papers.HANDBOOK, tick=True)
    until(lambda: "1 rule to read" in words(view))
    assert list(call(window, ENGINE.library.playbooks.kept)) == ["House"]
