"""How an answer looks, for outcomes that a real model gives only now and then."""

from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QTextCharFormat, QTextCursor, QTextTable
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip
from pytestqt.qtbot import QtBot

from engine.records import Answer, Citation, Sentence
from gui.chat.turn import Turn, verdict
from tests.gui.user import LEFT, PLAIN, copied, press, words

SOURCE = Citation(1, "d1", "a.pdf", "/a.pdf", 4, "Take 5 mcg <b>daily</b>.", place="page 4")


def shown(qtbot: QtBot, answer: Answer, retired: dict[str, str] | None = None, live: bool = False) -> Turn:
    turn = Turn(answer.question)
    qtbot.addWidget(turn)
    turn.finish(answer, retired, live)
    turn.resize(600, 500)
    turn.show()
    return turn


def written(text: str, *sentences: Sentence) -> Answer:
    return Answer("How much?", "answered", text=text, sentences=sentences, citations=(SOURCE,))


def test_an_unsupported_sentence_is_underlined_and_labelled(qtbot: QtBot) -> None:
    good, bad = (
        Sentence("Take it 🌞 daily.", "supported", (1,)),
        Sentence("Take 5 mg.", "unsupported", (), "It says mcg."),
    )
    turn = shown(qtbot, written("Take it 🌞 daily. Take 5 mg.", good, bad))
    assert copied(turn.prose) == "Take it 🌞 daily. [1] Take 5 mg. [not confirmed]"
    underlines = [turn.prose.document().find(word).charFormat().underlineStyle() for word in ("daily", "5 mg")]
    assert underlines == [QTextCharFormat.UnderlineStyle.NoUnderline, QTextCharFormat.UnderlineStyle.WaveUnderline]
    assert "Not confirmed" in words(turn) and "It says mcg." in words(turn)


def test_lists_and_tables_are_formatted(qtbot: QtBot) -> None:
    text = "Doses:\n- Morning.\n- Evening.\n| Drug | Dose |\n|---|---|\n| A | 5 mcg |"
    turn = shown(
        qtbot, written(text, Sentence("Evening.", "supported", (1,)), Sentence("| A | 5 mcg |", "supported", (1,)))
    )
    document = turn.prose.document()
    assert document.find("Morning").currentList().count() == 2
    (table,) = document.rootFrame().childFrames()
    assert isinstance(table, QTextTable) and (table.rows(), table.columns()) == (2, 2)
    assert copied(turn.prose).count("[1]") == 2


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


def with_body(*parts: tuple[str, str], text: str = "") -> Answer:
    """Each part is a role and its words, and has a citation of its own."""
    numbered = list(enumerate(parts, 1))
    return Answer(
        "May I?",
        "answered",
        text=text or "\n".join(words for _, words in parts),
        sentences=tuple(Sentence(words, "supported", (number,), role=role) for number, (role, words) in numbered),
        citations=tuple(replace(SOURCE, id=number, quote=words) for number, (_, words) in numbered),
    )


def click_words(turn: Turn, text: str) -> None:
    cursor = turn.prose.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 2)
    QTest.mouseClick(turn.prose.viewport(), LEFT, PLAIN, turn.prose.cursorRect(cursor).center())


def test_the_body_stands_under_its_headings_and_each_sentence_opens_its_own_source(qtbot: QtBot) -> None:
    answer = with_body(
        ("answer", "You must enclose:"),
        ("item", "(a) a <b>passport</b>;"),
        ("condition", "2.5 kg is the most\nthat may be sent."),
        ("item", "(b) two photographs."),
        ("condition", "4.2 Copies are refused."),
        ("definition", "• “Copy” includes a scan."),
    )
    turn = shown(qtbot, answer)
    assert copied(turn.prose).splitlines() == [
        "You must enclose: [1]",
        "(a)\ta <b>passport</b>; [2]",
        "(b)\ttwo photographs. [4]",
        "Conditions",
        "•\t2.5 kg is the most that may be sent. [3]",
        "4.2\tCopies are refused. [5]",
        "Definitions",
        "•\t“Copy” includes a scan. [6]",
    ]
    turn.prose.moveCursor(QTextCursor.MoveOperation.Start)
    with qtbot.waitSignal(turn.cited) as opened:
        click_words(turn, "Copies are")
    assert opened.args == [answer.citations, 4] and not turn.prose.textCursor().hasSelection()
    assert "Matches the sources" in words(turn) and len(turn.cards) == 1
    press(turn, "Show 6 quotes")
    assert len(turn.cards) == 6 and "Copies are refused" not in words(turn)


def test_steps_are_numbered_once_and_no_line_of_the_text_is_lost(qtbot: QtBot) -> None:
    parts = ("step", "Open the lid."), ("step", "Press Reset."), ("answer", "The other has none.")
    text = "kettle.pdf\nSteps:\n1. Open the lid.\n2. Press Reset.\nThe other has none."
    assert copied(shown(qtbot, with_body(*parts, text=text)).prose).splitlines() == [
        "kettle.pdf",
        "Steps",
        "1.\tOpen the lid. [1]",
        "2.\tPress Reset. [2]",
        "The other has none. [3]",
    ]


def test_only_an_answer_that_is_supported_throughout_has_the_tick() -> None:
    whole = with_body(("answer", "Yes."), ("condition", "Not in the first year."))
    head, condition = whole.sentences
    doubted = replace(condition, support="unsupported")
    others = [
        replace(whole, sentences=(head, doubted)),
        replace(whole, sentences=(head, replace(doubted, contradicted=True))),
        replace(whole, sentences=()),
        replace(whole, status="quotes", reason="failed_check"),
        replace(whole, stopped=True),
    ]
    assert verdict(whole)[1] == "check" and "check" not in [verdict(one)[1] for one in others]


def test_a_contradicted_sentence_says_so(qtbot: QtBot) -> None:
    turn = shown(qtbot, written("Take 5 mg.", Sentence("Take 5 mg.", "unsupported", (1,), contradicted=True)))
    assert copied(turn.prose) == "Take 5 mg. [contradicted] [1]" and "say otherwise" in words(turn)


def test_a_quote_from_a_figure_says_so_however_far_down_it_stands(qtbot: QtBot) -> None:
    answer = with_body(*(("answer", f"Fact {number}.") for number in range(6)))
    citations = (*answer.citations[:-1], replace(answer.citations[-1], figure=True))
    assert "Read from a figure" in words(shown(qtbot, replace(answer, citations=citations)))


def test_each_quote_of_a_provision_has_its_own_citation(qtbot: QtBot) -> None:
    whole = with_body(*(("item", f"({letter}) Rule {letter}.") for letter in "abcde"))
    turn = shown(qtbot, replace(whole, status="quotes", reason="failed_check", sentences=()))
    assert copied(turn.prose).splitlines() == [f"“({x}) Rule {x}.” [{n}]" for n, x in enumerate("abcde", 1)]


def test_steps_show_as_they_happen_and_a_count_takes_one_line(qtbot: QtBot) -> None:
    turn = Turn("Where does the guarantor live?")
    qtbot.addWidget(turn)
    for step in ("Looking up <b>who</b>…", "Reading 1 of 12…", "Reading 2 of 12…"):
        turn.show_step(step)
    assert words(turn).splitlines()[1:] == ["Looking up <b>who</b>…", "Reading 2 of 12…"]
    turn.finish(written("Leeds.", Sentence("Leeds.", "supported", (1,))))
    assert "Looking up" not in words(turn) and "Reading" not in words(turn)


def test_a_calculation_shows_its_working_and_is_ticked_only_without_a_doubt(qtbot: QtBot) -> None:
    head, step = (
        Sentence("7 is the total.", "supported", (1,)),
        Sentence("2.5 + 4.5 = 7", "supported", (1,), role="step"),
    )
    answer = replace(written("7 is the total.\n2.5 + 4.5 = 7", head, step), calculated=True)
    assert verdict(answer)[1] == "check"
    doubted = replace(answer, sentences=(replace(head, support="unsupported", problem="“Late” is in no column."), step))
    turn = shown(qtbot, doubted)
    assert verdict(doubted)[1] == "warning" and "“Late” is in no column." in words(turn)
    assert " ".join(copied(turn.prose).split()) == "7 is the total. [1] Working 1. 2.5 + 4.5 = 7 [1]"
