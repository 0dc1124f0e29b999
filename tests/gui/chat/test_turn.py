"""How an answer looks, for outcomes that a real model gives only now and then."""

from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QTextCharFormat, QTextTable
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip
from pytestqt.qtbot import QtBot

from engine.records import Answer, Citation, Sentence
from gui.chat.turn import Turn
from tests.gui.user import press, words

SOURCE = Citation(1, "d1", "a.pdf", "/a.pdf", 4, "Take 5 mcg <b>daily</b>.", place="page 4")


def shown(qtbot: QtBot, answer: Answer, retired: dict[str, str] | None = None) -> Turn:
    turn = Turn(answer.question)
    qtbot.addWidget(turn)
    turn.finish(answer, retired)
    turn.resize(600, 500)
    turn.show()
    return turn


def written(text: str, *sentences: Sentence) -> Answer:
    return Answer("How much?", "answered", text=text, sentences=sentences, citations=(SOURCE,))


def copied(turn: Turn) -> str:
    turn.prose.selectAll()
    return turn.prose.createMimeDataFromSelection().text()


def test_an_unsupported_sentence_is_underlined_and_labelled(qtbot: QtBot) -> None:
    good, bad = (
        Sentence("Take it 🌞 daily.", "supported", (1,)),
        Sentence("Take 5 mg.", "unsupported", (), "It says mcg."),
    )
    turn = shown(qtbot, written("Take it 🌞 daily. Take 5 mg.", good, bad))
    assert copied(turn) == "Take it 🌞 daily. [1] Take 5 mg. [not in the source]"
    underlines = [turn.prose.document().find(word).charFormat().underlineStyle() for word in ("daily", "5 mg")]
    assert underlines == [QTextCharFormat.UnderlineStyle.NoUnderline, QTextCharFormat.UnderlineStyle.WaveUnderline]
    assert "1 of 2 sentences not found" in words(turn) and "It says mcg." in words(turn)


def test_lists_and_tables_are_formatted(qtbot: QtBot) -> None:
    text = "Doses:\n- Morning.\n- Evening.\n| Drug | Dose |\n|---|---|\n| A | 5 mcg |"
    turn = shown(
        qtbot, written(text, Sentence("Evening.", "supported", (1,)), Sentence("| A | 5 mcg |", "supported", (1,)))
    )
    document = turn.prose.document()
    assert document.find("Morning").currentList().count() == 2
    (table,) = document.rootFrame().childFrames()
    assert isinstance(table, QTextTable) and (table.rows(), table.columns()) == (2, 2)
    assert copied(turn).count("[1]") == 2


def test_a_chip_shows_its_quote_on_hover_and_opens_from_the_keyboard(qtbot: QtBot) -> None:
    turn = shown(qtbot, written("Daily.", Sentence("Daily.", "supported", (1,))))
    at = turn.prose.chip_rect(1).center().toPoint()
    QApplication.sendEvent(turn.prose.viewport(), QHelpEvent(QEvent.Type.ToolTip, at, at))
    assert "Take 5 mcg &lt;b&gt;daily" in QToolTip.text() and "a.pdf, page 4" in QToolTip.text()
    with qtbot.waitSignal(turn.cited) as opened:
        QTest.keyClick(turn.cards[0], Qt.Key.Key_Return)
    assert opened.args == [(SOURCE,), 0]


def test_scans_and_superseded_versions_say_so(qtbot: QtBot) -> None:
    answer = Answer("How much?", "quotes", "unsure", SOURCE.quote, citations=(replace(SOURCE, ocr=True),))
    said = words(shown(qtbot, answer, {"d1": "superseded"}))
    assert "From a scan" in said and "Superseded" in said and "Not sure" in said


def test_a_question_for_every_document_offers_a_table(qtbot: QtBot) -> None:
    turn = shown(qtbot, Answer("When does each end?", "not_found", table_column="When does it end?"))
    with qtbot.waitSignal(turn.tabulate) as offered:
        press(turn, "Ask every document")
    assert offered.args == ["When does it end?"]
