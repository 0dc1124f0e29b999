from PySide6.QtTest import QTest

from gui.link.remote import ENGINE
from gui.notes.records import NOTES
from tests.engine.export import word_files
from tests.gui import papers
from tests.gui.table.reviewing import select
from tests.gui.user import added, ask, call, choosing, click_document, dialog, pick, press, until, words


def notes_view(window, count):
    pick(window.workspace._fill_views, "Notes")
    view = window.workspace.notes
    until(lambda: len(view.cards) == count)
    return view


def test_a_note_and_a_pinned_answer_are_listed_opened_exported_and_deleted(window, tmp_path, monkeypatch):
    viewer = window.panes.viewer
    press(ask(window, "Where is the marmalade kept?"), "Pin")
    until(lambda: "Pinned" in words(window.workspace))
    click_document(window, papers.HANDBOOK)
    select(window, papers.HANDBOOK, "every 14 months")
    pick(viewer.menu_opening.emit, "Add a note")
    QTest.keyClicks(dialog("Add a note").focusWidget(), "<b>Too rare</b>")
    press(dialog("Add a note"), "Save")
    until(lambda: [note.quote for note in window.workspace.notebook.in_view] == ["every 14 months"])
    viewer.dismiss()

    view = notes_view(window, 2)
    highlight, pinned = view.cards
    assert "<b>Too rare</b>" in words(highlight) and papers.HANDBOOK in words(highlight)
    assert "blue cupboard" in words(pinned) and papers.NOTES in words(pinned)
    press(highlight, "Source 1")
    until(viewer.pages.highlights)
    assert viewer.number.value() == papers.FACT_PAGE

    choosing(monkeypatch, target=tmp_path / "notes.docx")
    pick(view.fill_exports, "Export as a Word")
    until(lambda: "Saved notes.docx" in words(window.workspace))
    lines, footnotes = word_files.paragraphs(tmp_path / "notes.docx"), word_files.footnotes(tmp_path / "notes.docx")
    assert lines[lines.index("“every 14 months”{1}") + 2] == "<b>Too rare</b>"
    assert footnotes[1].startswith("handbook.pdf, page 3") and "blue cupboard" in footnotes[2]

    QTest.keyClicks(view.field, "rare")
    assert [card.note.quote for card in view.cards] == ["every 14 months"]
    view.field.clear()
    for left in (1, 0):
        press(view.cards[0], "Delete")
        press(dialog("Delete this"), "Delete")
        until(lambda left=left: len(view.cards) == left)
    assert call(window, NOTES.notes.all) == []


def test_a_highlight_leaves_the_list_with_its_document(window, tmp_path):
    (tmp_path / "memo.txt").write_text("The gate code is kept by Orla.")
    memo = added(window, tmp_path / "memo.txt")
    click_document(window, memo.file)
    select(window, memo.file, "kept by Orla")
    pick(window.panes.viewer.menu_opening.emit, "Highlight")
    until(lambda: window.panes.viewer.text.sheet.extraSelections())
    view = notes_view(window, 1)

    window.documents.remove([memo])
    press(dialog("Remove"), "Remove")

    until(lambda: not view.cards and not call(window, ENGINE.library.document, memo.id))
    assert "Orla" not in words(view)
