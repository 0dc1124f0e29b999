"""In the window nothing is replaced, kept or stored unencrypted without the user's knowing."""

from functools import partial

import pytest
from PySide6.QtWidgets import QLineEdit

from engine.library.store.folder import is_encrypted
from gui.exports import Exports
from gui.link.remote import ENGINE
from gui.look import dialogs
from gui.look.notices import Notices
from tests.engine.library.test_archives import mailbox
from tests.engine.library.test_erasure import traces
from tests.gui import papers
from tests.gui.user import added, call, choosing, click_document, dialog, drop, enter, named, pick, press, until, words


@pytest.fixture
def window(open_window, tmp_path, monkeypatch):
    """Without models, which none of this needs."""
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "no models"))
    opened = open_window(tmp_path / "library")
    until(lambda: opened.shelf.status and opened.welcome.isVisible())
    press(opened.welcome, "Look around")
    yield opened
    dialogs.keep_no_history(False)


def test_a_folder_of_other_things_is_not_made_a_library(open_window, tmp_path):
    (tmp_path / "deed.txt").write_text("Mine.")
    window = open_window(tmp_path)
    until(lambda: "needs a folder of its own" in words(window))
    assert [path.name for path in tmp_path.iterdir()] == ["deed.txt"]


def test_an_existing_file_is_replaced_only_after_asking(window, tmp_path, monkeypatch):
    notes = partial(Exports(window, window.bridge, Notices()).notes, [], ".docx")
    for name, save in (("thesis.docx", notes), ("photos.zip", window.libraries.backup)):
        (file := tmp_path / name).write_text("Mine.")
        choosing(monkeypatch, target=file)
        save()
        press(dialog(f"Replace “{name}”"), "Cancel")
        save()
        question = dialog(f"Replace “{name}”")
        assert file.read_text() == "Mine."
        press(question, "Replace")
        until(lambda file=file: file.read_bytes().startswith(b"PK"))
    dialog("Backed up")


def test_unlocking_a_document_gives_the_library_a_passphrase_first(window, tmp_path):
    folder = window.bridge.folder
    locked = added(window, papers.pdf(tmp_path / "locked.pdf", "The gallimaufry is here.", password="plum"), "locked")
    for going_on in (False, True):
        click_document(window, locked.file)
        enter(dialog("Enter the password").findChild(QLineEdit), "plum")
        form = dialog("Set a passphrase first")
        if not going_on:
            press(form, "Cancel")
    for field in form.findChildren(QLineEdit):
        enter(field, "four unrelated plain words")
    recovery = dialog("Recovery key")
    assert named(window, locked.file).state == "locked" and not traces(folder, "gallimaufry")
    press(recovery, "I have kept it")
    until(lambda: named(window, locked.file).state == "searchable")
    assert is_encrypted(folder) and not traces(folder, "gallimaufry")


def test_a_deleted_file_s_copy_is_shown_as_kept_and_can_be_erased(window, tmp_path):
    (watched := tmp_path / "watched").mkdir()
    names = ("quixotronium", "snorkelberry", "zibblewort")
    for name in names:
        (watched / f"{name}.txt").write_text(f"The {name} is in the shed.")
    call(window, ENGINE.indexer.watch, watched)
    until(lambda: window.shelf.status.progress.searchable == 3)
    for name in names:
        (watched / f"{name}.txt").unlink()
    press(window.sidebar, "3 deleted files kept")
    kept = dialog("Kept copies")
    press(kept, "Erase quixotronium.txt")
    press(dialog("Remove the kept copy of “quixotronium.txt”"), "Remove and erase")
    until(lambda: "quixotronium" not in words(kept) and "snorkelberry" in words(kept))
    press(kept, "Erase all")
    press(dialog("Remove 2 kept copies"), "Remove and erase")
    until(lambda: "No copies are kept" in words(kept) and not window.shelf.status.deleted)
    call(window, ENGINE.remove, [])  # Returns when the erasure before it has ended.
    assert not any(traces(window.bridge.folder, name) for name in names)


def test_a_mailbox_is_removed_whole(window, tmp_path):
    (tmp_path / "inbox.mbox").write_text(mailbox("anvil", "barge"))
    drop(window, tmp_path / "inbox.mbox")
    message = until(lambda: named(window, "0002 barge.eml"))
    pick(partial(window.documents.fill_menu, documents=[message]), "Remove all from inbox.mbox")
    press(dialog("Remove 2 documents"), "Remove and erase")
    until(lambda: not window.shelf.documents)
