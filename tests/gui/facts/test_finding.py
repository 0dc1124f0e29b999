"""Folders, filters, tags, facts and @, at the real window."""

from collections.abc import Iterator
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QListView

from gui.link.remote import ENGINE
from gui.window import MainWindow
from tests.gui.user import LEFT, PLAIN, call, click_cell, dialog, drop, enter, pick, press, until, words

PREAMBLE = 'This Agreement is made on 3 June {} between Skarra Harbour Ltd (the "Owner") and {} (the "Boater").'
PAPERS = {
    "Quill/mooring.txt": f"Mooring Agreement\n\n{PREAMBLE.format(2021, 'Ada Quill')}\n\nThe berth fee is 900 euros.",
    "Stroud/mooring.txt": f"Mooring Agreement\n\n{PREAMBLE.format(2023, 'Ben Stroud')}\n\nThe berth fee is 950 euros.",
    "Stroud/bills/towing.txt": "Towing from the berth cost 310 euros.",
}


@pytest.fixture
def filed(window: MainWindow, tmp_path) -> Iterator[MainWindow]:
    for name, text in PAPERS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def ours() -> list[str]:
        known = window.shelf.documents.values()
        return [one.id for one in known if one.path.startswith(str(tmp_path)) and one.state == "complete"]

    drop(window, tmp_path)
    until(lambda: len(ours()) == len(PAPERS) and "Stroud/mooring.txt" in listed(window))
    yield window
    call(window, ENGINE.remove, ours())
    until(lambda: not ours())


def listed(window: MainWindow) -> list[str]:
    return [one.name for one in window.sidebar.documents.list.rows.items]


def document(window: MainWindow, name: str):
    return next(one for one in window.shelf.documents.values() if one.name == name)


def click_folder(window: MainWindow, name: str) -> None:
    tree = window.sidebar.documents.folders
    tree.expandAll()
    (item,) = tree.findItems(name, Qt.MatchFlag.MatchEndsWith | Qt.MatchFlag.MatchRecursive)
    tree.scrollToItem(item)
    QTest.mouseClick(tree.viewport(), LEFT, PLAIN, tree.visualItemRect(item).center())


def test_folders_filters_and_an_at_sign_choose_what_is_searched(filed: MainWindow) -> None:
    pane, search = filed.sidebar.documents, filed.workspace.search
    click_folder(filed, "Stroud")
    assert listed(filed) == ["Stroud/mooring.txt", "towing.txt"] and filed.shelf.scope_text() == "Folder: Stroud (2)"
    filed.workspace.tabs.choose(1)
    enter(search.field, "berth")
    assert {one.name for one in until(lambda: search.results).passages} == set(listed(filed))
    search.field.clear()
    search.clear()
    pick(pane.filters.fill_menu, "Dates")
    enter(dialog("Filter by date").findChild(QLineEdit), "2022")
    until(lambda: listed(filed) == ["Stroud/mooring.txt"])
    assert "Left out: 1 undated document" in words(pane)
    press(pane, "Remove the filter Folder")
    pick(pane.filters.fill_menu, "Ada Quill")
    assert filed.shelf.scope() == () and "No document meets" in words(pane)
    pick(pane.filters.fill_menu, "Clear")

    pick(partial(filed.documents.fill_menu, documents=[document(filed, "towing.txt")]), "New tag")
    enter(dialog("New tag").findChild(QLineEdit), "R&D <b>")
    until(lambda: document(filed, "towing.txt").tags)
    pick(pane.filters.fill_menu, "R&&D <b>")
    assert listed(filed) == ["towing.txt"]
    press(pane, "Remove the filter Tag")

    filed.workspace.new_conversation()
    composer = filed.workspace.chat.composer
    QTest.keyClicks(composer.editor, "Fee in @moor")
    assert [one.name for one in composer.mentions.rows.items] == ["Quill/mooring.txt", "Stroud/mooring.txt"]
    QTest.keyClick(composer.editor, Qt.Key.Key_Down)
    QTest.keyClick(composer.editor, Qt.Key.Key_Return)
    assert composer.editor.toPlainText() == "Fee in @Stroud/mooring.txt " and composer.mentions.isHidden()
    QTest.keyClicks(composer.editor, "for ben@m")
    assert composer.mentions.isHidden() and not filed.workspace.chat.turns
    composer.editor.clear()


def test_a_fact_opens_its_line_and_can_be_corrected(filed: MainWindow) -> None:
    name = "Quill/mooring.txt"
    pick(partial(filed.documents.fill_menu, documents=[document(filed, name)]), "Facts")
    panel, viewer = filed.panes.facts, filed.panes.viewer
    until(lambda: "Boater: Ada Quill" in words(panel) and "2021-06-03" in words(panel))
    press(panel, "Show page 1: “This Agreement")
    assert [one.quote for one in viewer.citations] == [PREAMBLE.format(2021, "Ada Quill")]

    press(panel, "Correct: Date")
    enter(dialog("Correct the date").findChild(QLineEdit), "4/5/2020")
    until(lambda: "two ways" in words(dialog("Correct the date")))
    enter(dialog("Correct the date").findChild(QLineEdit), "4 May 2020")
    until(lambda: "2020-05-04" in words(panel) and "Corrected by you" in words(panel))
    press(panel, "Correct: Date")
    press(dialog("Correct the date"), "Use what was found")
    until(lambda: "2021-06-03" in words(panel))

    pick(partial(panel._fill_relations, document(filed, name), ["amends"]), "Amends")
    ticks = dialog("What it amends")
    QTest.keyClicks(ticks.findChild(QLineEdit), "tow")
    click_cell(ticks.findChild(QListView), 0)
    press(ticks, "Save")
    press(panel, "Open towing.txt")
    until(lambda: "From its format" in words(panel))
    assert document(filed, name).amends == (viewer.document_id,) == (document(filed, "towing.txt").id,)
    panel.button.setChecked(False)
