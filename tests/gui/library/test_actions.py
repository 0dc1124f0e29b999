"""Adding, unlocking, grouping, watching and removing, with the real engine."""

from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from engine.library.library import Library
from engine.library.store import erasure
from gui.link.remote import ENGINE
from gui.window import MainWindow
from tests.engine.parsing.office_files import PASSWORD, saved_as
from tests.gui import papers
from tests.gui.user import (
    added,
    ask,
    call,
    choosing,
    click_document,
    dialog,
    drop,
    enter,
    named,
    pick,
    press,
    until,
    words,
)


def test_a_folder_accounts_for_every_file(window: MainWindow, tmp_path: Path) -> None:
    (tmp_path / "damaged.pdf").write_bytes(b"%PDF-1.7 and no more")
    (tmp_path / "song.mp3").write_bytes(b"ID3")
    drop(window, tmp_path)
    press(window.workspace, "See why")
    skipped = dialog("1 file skipped")
    assert "song.mp3" in words(skipped)
    press(skipped, "Close")

    failed = until(lambda: one if (one := named(window, "damaged.pdf")) and one.state == "failed" else None)
    click_document(window, "damaged.pdf")
    assert failed.error and failed.error in words(dialog("Reading report"))
    call(window, ENGINE.indexer.pause, True)
    press(dialog("Reading report"), "Try again")
    until(lambda: named(window, "damaged.pdf").state == "queued" and "Paused" in words(window.sidebar))
    press(window.sidebar, "Resume")
    until(lambda: named(window, "damaged.pdf").state == "failed")


def test_a_locked_pdf_warns_before_it_takes_a_password(window: MainWindow, tmp_path: Path) -> None:
    locked = added(
        window, papers.pdf(tmp_path / "locked.pdf", "The safe is behind the clock.", password="plum"), "locked"
    )
    click_document(window, locked.file)
    for password in ("pear", "plum"):
        prompt = dialog("Enter the password")
        (field,) = prompt.findChildren(QLineEdit)
        assert "passphrase first" in words(prompt) and field.echoMode() == QLineEdit.EchoMode.Password
        enter(field, password)
    choice = dialog("Set a passphrase first")
    assert named(window, locked.file).state == "locked"
    press(choice, "Keep it unencrypted")
    until(lambda: named(window, locked.file).state in ("searchable", "complete"))
    click_document(window, locked.file)
    until(lambda: window.panes.viewer.pages.sheets and window.panes.viewer.pages.sheets.pictures)


def test_a_locked_workbook_asks_as_a_pdf_does(window: MainWindow, tmp_path: Path) -> None:
    (path := tmp_path / "fees.xls").write_bytes(saved_as("locked.xls"))
    click_document(window, added(window, path, "locked").file)
    for password in ("pear", PASSWORD):
        (field,) = dialog("Enter the password").findChildren(QLineEdit)
        field.setText(password)
        QTest.keyClick(field, Qt.Key.Key_Return)
    press(dialog("Set a passphrase first"), "Keep it unencrypted")
    until(lambda: named(window, path.name).state in ("searchable", "complete"))


def test_a_collection_is_a_scope(window: MainWindow) -> None:
    notes = until(lambda: named(window, papers.NOTES))
    pick(partial(window.documents.fill_menu, documents=[notes]), "New collection")
    enter(dialog("New collection").findChildren(QLineEdit)[0], "Kitchen")
    until(lambda: window.shelf.collections.get("Kitchen"))
    pick(window.documents.fill_collections, "Kitchen")
    assert window.shelf.scope() == (notes.id,) and list(window.sidebar.documents.list.rows.items) == [notes]

    pick(window.documents.fill_collections, "Delete this collection")
    press(dialog("Delete this collection"), "Delete")
    until(lambda: window.shelf.scope() is None and named(window, papers.HANDBOOK))


def test_a_watched_file_is_superseded_and_remove_says_what_it_erases(
    window: MainWindow, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    policy, chat = tmp_path / "policy.txt", window.workspace.chat
    policy.write_text("Staff get 25 days of holiday.")
    choosing(monkeypatch, folder=tmp_path)
    window.documents.show_watched()
    folders = dialog("Watched folders")
    press(folders, "Watch a folder")
    old = until(lambda: one if (one := named(window, policy.name)) and one.state == "complete" else None)
    window.workspace.check_statement()
    ask(window, "Staff get 25 days of holiday.")
    window.shelf.tick([old.id])

    policy.write_text("Staff get 28 days of holiday from now on.")
    new = until(
        lambda: (
            one
            if old.id not in window.shelf.documents and (one := named(window, policy.name)) and one.id != old.id
            else None
        )
    )
    assert window.shelf.scope() == (new.id,)
    press(folders, "Stop watching")
    press(folders, "Close")
    until(lambda: chat.turns and "Superseded" in words(chat.turns[0]))
    press(chat.turns[0], "Source 1")
    until(lambda: "25 days" in window.panes.viewer.text.highlighted() and "Superseded" in words(window.panes.viewer))

    listing = window.sidebar.documents.list
    listing.setCurrentIndex(listing.rows.index([one.id for one in listing.rows.items].index(new.id)))
    QTest.keyClick(listing, Qt.Key.Key_Delete)
    warning = dialog("Remove")
    assert "1 earlier version" in words(warning) and "1 answer" in words(warning)
    press(warning, "Remove and erase")
    until(lambda: "Erased." in words(window.workspace) and not named(window, policy.name) and not chat.busy)
    assert policy.exists() and window.panes.viewer.isHidden() and not chat.turns


def test_an_unfinished_erasure_is_reported_until_it_is_finished(window: MainWindow, tmp_path: Path) -> None:
    (tmp_path / "secret.txt").write_text("The password is quixotronium.")
    secret = added(window, tmp_path / "secret.txt")
    with Library(window.bridge.folder) as library:
        erasure.withdraw(library.catalogue, [secret.id])  # As far as a killed `remove` had come.
        until(lambda: "erasure has not finished" in words(window.workspace))
        press(window.workspace, "Finish it")
        until(lambda: "Erased." in words(window.workspace) and not window.shelf.status.erasing)
        assert not library.erasing and "has not finished" not in words(window.workspace)
