"""How a draft and a summary look, and where their buttons lead."""

from engine.export.phrases import ASIDES
from engine.records import Answer, Citation, Sentence
from gui.chat.turn import verdict
from gui.workspace import DRAFT
from tests.gui.chat.test_turn import shown
from tests.gui.user import copied, press, words

SOURCE = Citation(1, "d1", "a.pdf", "/a.pdf", 4, "The fee is £40.", place="page 4")
FEE = Sentence("The fee is £40.", "supported", (1,))
LETTER = Answer(
    "Write to Ada",
    "answered",
    text="Dear Ada,\n\nThe fee is £40.",
    sentences=(Sentence("Dear Ada,", "unsupported", aside=True), FEE),
    citations=(SOURCE,),
    kind="draft",
)


def test_a_draft_marks_its_courtesies_and_has_no_tick(qtbot):
    turn = shown(qtbot, LETTER)
    assert copied(turn.prose).splitlines() == ["Dear Ada,†", "The fee is £40. [1]"] and ASIDES in words(turn)
    assert verdict(LETTER)[:2] == ("Draft: 1 sentence matches the source", "edit")


def test_one_button_opens_a_draft_for_editing(window):
    chat, draft = window.workspace.chat, window.workspace.draft
    draft.editor.setPlainText("My own words.")
    chat._load(([LETTER], {}))
    press(chat.turns[-1], "Edit in Draft")
    assert window.workspace.tabs.current == DRAFT and draft.editor.toPlainText() == LETTER.text
    draft.editor.undo()
    assert draft.editor.toPlainText() == "My own words."
    draft.new()


def test_a_summary_of_a_part_says_so_and_offers_the_rest(qtbot):
    sentences = (FEE, Sentence("Not read: about 60% of a.pdf.", "unsupported", aside=True))
    text = "\n".join(one.text for one in sentences)
    answer = Answer("Summarise", "answered", None, text, sentences, (SOURCE,), kind="summary", whole_seconds=600)
    turn = shown(qtbot, answer, live=True)
    assert "a part of the text only" in words(turn) and copied(turn.prose).endswith("60% of a.pdf.")
    with qtbot.waitSignal(turn.go_ahead):
        press(turn, "Read all of it (about 10 minutes)")
