"""Conversations, with the real engine."""

from collections.abc import Callable
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QTreeWidget

from engine.records import Answer, Done
from gui.chat.unsent import Unsent
from gui.link.remote import ENGINE
from gui.window import MainWindow
from tests.gui import papers
from tests.gui.user import (
    ask,
    call,
    choosing,
    click_cell,
    click_document,
    dialog,
    enter,
    open_dialogs,
    pick,
    press,
    until,
    words,
)

MARMALADE = "Where is the marmalade kept?"


def test_quotes_come_first_and_the_answer_can_be_copied_explained_and_exported(
    window: MainWindow, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    chat = window.workspace.chat
    enter(chat.composer.editor, MARMALADE)
    turn = chat.turns[-1]
    until(lambda: turn.cards)
    assert turn.answer is None and turn.citations[0].quote == papers.NOTES_FACT
    until(lambda: not chat.busy)

    press(turn, "Copy")
    assert "blue cupboard" in until(lambda: papers.NOTES in (text := QGuiApplication.clipboard().text()) and text)
    choosing(monkeypatch, target=tmp_path / "answers.md")
    pick(window.workspace.fill_exports, "Export as Markdown")
    until(lambda: "Saved answers.md" in words(window.workspace))
    assert "blue cupboard" in (tmp_path / "answers.md").read_text("utf-8")
    press(turn, "How this was found")
    found = dialog("How this was found")
    assert papers.NOTES_FACT in words(found) and found.findChildren(QTreeWidget)[0].topLevelItemCount() > 2


def test_an_answer_says_how_it_was_taken_and_one_click_takes_it_another_way(window: MainWindow) -> None:
    chat, turn = window.workspace.chat, ask(window, "List my documents")
    assert "Taken as a question about your files" in words(turn) and papers.NOTES in turn.answer.text
    press(turn, "Answer from the best passages instead")
    until(lambda: not chat.busy and chat.turns[-1] is not turn and chat.turns[-1].answer)
    assert chat.turns[-1].answer.plan.operation == "answer" and "from the best passages" in words(chat.turns[-1])


def test_an_export_does_not_replace_a_documents_own_file(window: MainWindow, monkeypatch: pytest.MonkeyPatch) -> None:
    original = Path(next(one.path for one in window.shelf.documents.values() if one.file.endswith(".pdf")))
    content = original.read_bytes()
    ask(window, MARMALADE)
    choosing(monkeypatch, target=original)
    pick(window.workspace.fill_exports, "Export as PDF")
    until(lambda: any("would be overwritten" in words(one) for one in open_dialogs()))
    assert original.read_bytes() == content


def test_stop_ends_an_answer(window: MainWindow) -> None:
    chat = window.workspace.chat
    enter(chat.composer.editor, "Describe everything about the front desk and the bicycles.")
    until(lambda: chat.conversation)
    press(chat.composer, "Stop")
    until(lambda: not chat.busy)
    assert "Stopped" in words(chat.turns[-1])


def test_stop_does_not_wait_for_the_engine_and_the_next_question_keeps_its_place(window: MainWindow) -> None:
    chat, engine = window.workspace.chat, psutil.Process(window.bridge.pid)
    engine.suspend()  # As deaf as while a model loads.
    try:
        enter(chat.composer.editor, "Where are the bicycles kept?")
        press(chat.composer, "Stop")
        assert not chat.busy and "Stopped" in words(chat.turns[0])
        window.workspace.check_statement()
        enter(chat.composer.editor, papers.FACT)
    finally:
        engine.resume()
    until(lambda: not chat.busy)
    assert "Stopped" in words(chat.turns[0]) and "Matches the source" in words(chat.turns[1])
    assert call(window, ENGINE.library.conversations.answers, chat.conversation) == chat.answers


def test_going_ahead_replaces_the_estimate_and_keeps_its_scope(window: MainWindow, monkeypatch) -> None:
    chat, sent, stream = window.workspace.chat, [], window.bridge.stream

    def estimate_first(method, conversation, question, scope, confirmed, way, each, then, failed):
        """A library large enough for a real estimate would take minutes to read."""
        sent.append((scope, confirmed))
        if confirmed:
            return stream(method, conversation, question, scope, confirmed, way, each=each, then=then, failed=failed)
        waiting = Answer(question, "not_found", text="That takes about an hour.", estimate_seconds=3600)
        append = ENGINE.library.conversations.append
        return window.bridge.call(append, conversation, waiting, then=lambda _: (each(Done(waiting)), then(None)))

    monkeypatch.setattr(window.bridge, "stream", estimate_first)
    monkeypatch.setattr(Unsent, "typed", lambda *_: None)
    click_document(window, papers.HANDBOOK, tick=True)
    scope, turn = window.shelf.scope(), ask(window, MARMALADE)
    assert "go-ahead" in words(turn) and turn.prose.toPlainText() == "That takes about an hour."
    click_document(window, papers.HANDBOOK, tick=True)
    press(turn, "Go ahead")
    until(lambda: not chat.busy)
    (answer,) = call(window, ENGINE.library.conversations.answers, chat.conversation)
    assert sent == [(scope, False), (scope, True)] and answer.estimate_seconds is None and chat.answers == [answer]


def test_a_tick_keeps_other_documents_out_and_editing_replaces_the_answer(window: MainWindow) -> None:
    chat = window.workspace.chat
    click_document(window, papers.HANDBOOK, tick=True)
    turn = ask(window, MARMALADE)
    assert "Not found" in words(turn) and not turn.cards and window.panes.viewer.isHidden()

    click_document(window, papers.HANDBOOK, tick=True)
    press(turn, "Edit and ask again")
    assert chat.composer.editor.toPlainText() == MARMALADE
    press(chat.composer, "Ask")
    until(lambda: not chat.busy)
    assert [turn.citations[0].file for turn in chat.turns] == [papers.NOTES]
    assert call(window, ENGINE.library.conversations.answers, chat.conversation) == chat.answers


def test_a_wrong_statement_is_marked_in_words_and_the_view_stays_on_its_question(window: MainWindow) -> None:
    chat = window.workspace.chat
    window.workspace.check_statement()
    assert "Matches the source" in words(ask(window, papers.FACT))
    turn = ask(window, papers.FACT.replace("14", "18"))
    assert "Not supported" in words(turn) and "14" in turn.answer.sentences[0].problem
    QTest.keyClick(chat.composer.editor, Qt.Key.Key_Backtab)
    assert turn.isAncestorOf(window.focusWidget())
    until(lambda: 0 <= turn.y() - chat.transcript.scroller.verticalScrollBar().value() <= 16 < turn.y())


def test_the_button_on_a_document_summarises_it(window: MainWindow) -> None:
    click_document(window, papers.NOTES)
    press(window.panes.viewer, "Summarise")
    turn = window.workspace.chat.turns[-1]
    assert until(lambda: turn.answer).kind == "summary" and {one.file for one in turn.citations} == {papers.NOTES}


def test_conversations_are_found_renamed_reopened_and_deleted(
    window: MainWindow, open_window: Callable[[Path], MainWindow]
) -> None:
    window.workspace.check_statement()
    ask(window, "The library lends atlases for three weeks.")
    later = open_window(window.bridge.folder)  # What the next start finds, here beside the first window.
    history = later.sidebar.history
    press(later, "History")
    enter(history.filter, "atlases")
    until(lambda: len(history.rows.items) == 1)
    click_cell(history.list, 0)
    assert until(lambda: later.workspace.chat.answers) == window.workspace.chat.answers
    until(lambda: "Another Stackroom window" in words(later.workspace))

    history.rename(history.rows.items[0])
    enter(dialog("Rename").findChildren(QLineEdit)[0], "Loans")
    until(lambda: history.rows.items[0].title == later.workspace.chat.title == "Loans")
    history.erase(history.rows.items[0])
    press(dialog("Delete this conversation"), "Delete")
    until(lambda: not history.rows.items)
    assert not later.workspace.chat.turns
