"""A passphrase in the window, from setting it to taking it away."""

import shutil
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit

from engine.library.store import conversion, keys
from engine.library.store.folder import is_encrypted
from gui.app import Launcher
from gui.lock import forms, idle
from gui.look import dialogs
from tests.gui.user import choosing, close_dialogs, dialog, drop, enter, named, pick, press, until, words

PASSPHRASE = "four unrelated plain words"


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "no models"))
    running = Launcher()
    yield running
    close_dialogs()
    running.close()
    dialogs.keep_no_history(False)
    idle.set_idle_minutes(15)


def fill(title, *texts):
    for field, text in zip(dialog(title).findChildren(QLineEdit), texts, strict=True):
        enter(field, text)


def opened(launcher):
    window = until(lambda: launcher.window)
    until(lambda: window.shelf.status)
    if window.welcome.isVisible():
        press(window.welcome, "Look around")
    return window


def test_a_new_library_gets_a_passphrase_is_locked_and_is_opened_again(launcher, tmp_path, monkeypatch):
    folder, note = tmp_path / "Clients", tmp_path / "quixotronium.txt"
    folder.mkdir()
    note.write_text("The quixotronium is in the shed.")
    launcher.open(tmp_path / "first")
    assert "no passphrase" in words(opened(launcher).workspace)
    choosing(monkeypatch, folder=folder)
    pick(launcher.window.libraries.fill_menu, "New library")
    fill("Set a passphrase", PASSPHRASE, "something else")
    assert "no other way back" in words(dialog("Set a passphrase")) and "differ" in words(dialog("Set a passphrase"))
    fill("Set a passphrase", PASSPHRASE, PASSPHRASE)
    shown = dialog("Recovery key")
    (recovery_key,) = (one.text() for one in shown.findChildren(QLabel) if one.accessibleName() == "Recovery key")
    assert recovery_key in forms.recovery_sheet("Clients", recovery_key).toPlainText()
    press(shown, "I have kept it")
    until(lambda: launcher.window.lock.encrypted)
    drop(opened(launcher), note)
    until(lambda: (one := named(launcher.window, note.name)) and one.state == "searchable")
    assert not any(b"quixotronium" in path.read_bytes() for path in folder.rglob("*") if path.is_file())

    engine = launcher.window.bridge.pid
    launcher.window.settings.show_page(2)
    press(launcher.window.settings, "Lock now")
    until(lambda: launcher.locked and not psutil.pid_exists(engine))
    assert launcher.window is None and launcher.locked.isVisible()
    enter(launcher.locked.field, "a guess")
    until(lambda: "wrong" in words(launcher.locked))
    enter(launcher.locked.field, recovery_key)
    window = opened(launcher)
    until(lambda: named(window, note.name))

    window.settings.show_page(2)
    press(window.settings, "Change")
    fill("Change the passphrase", recovery_key)
    fill("Choose a new passphrase", "new words", "new words")
    press(dialog("The passphrase is changed"), "OK")
    press(window.settings, "Remove")
    fill("Remove the passphrase", PASSPHRASE)
    until(lambda: "wrong" in words(dialog("Remove the passphrase")))
    fill("Remove the passphrase", "new words")
    press(dialog("The passphrase is removed"), "OK")
    until(lambda: window.shelf.status)
    assert not is_encrypted(folder) and named(window, note.name) and "no passphrase" in words(window.settings)


def test_it_asks_at_opening_keeps_the_files_for_then_and_locks_when_idle(launcher, tmp_path, monkeypatch):
    monkeypatch.setattr(keys, "COST", (1, 8192))
    monkeypatch.setattr(idle, "_LOOK_MILLISECONDS", 50)
    conversion.encrypt(tmp_path / "library", PASSPHRASE)
    (tmp_path / "note.txt").write_text("Signed in spring.")
    launcher.open(tmp_path / "library", [tmp_path / "note.txt"])
    assert launcher.window is None
    enter(launcher.locked.field, PASSPHRASE)
    window = opened(launcher)
    until(lambda: named(window, "note.txt"))
    window.documents.report(named(window, "note.txt"))
    idle.set_idle_minutes(0.005)
    until(lambda: launcher.locked)
    assert [one for one in QApplication.topLevelWidgets() if one.isVisible() and "note.txt" in words(one)] == []


@pytest.mark.parametrize("private", [False, True])
def test_the_file_dialog_of_an_encrypted_library_remembers_no_folder(launcher, tmp_path, private):
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path / "config"))
    file = tmp_path / "Divorce" / "letter.txt"
    file.parent.mkdir()
    file.touch()

    def choose():
        chooser = QApplication.activeModalWidget()
        chooser.setDirectory(str(file.parent))
        chooser.findChild(QLineEdit, "fileNameEdit").setText(file.name)
        chooser.accept()

    dialogs.keep_no_history(private)
    QTimer.singleShot(0, choose)
    parent = QLabel()
    assert dialogs.choose_files(parent, "Add") == [file]
    until(lambda: not parent.findChild(QFileDialog))
    assert ("Divorce" in (tmp_path / "config" / "QtProject.conf").read_text()) != private


def test_documents_of_an_earlier_release_are_read_again_on_request(launcher, tmp_path):
    shutil.unpack_archive(Path(__file__).parents[2] / "engine/library/format-1.zip", tmp_path / "library")
    launcher.open(tmp_path / "library")
    window = opened(launcher)
    press(window.workspace, "Read them again")
    until(lambda: not named(window, "ferry.pdf").outdated and "earlier Stackroom" not in words(window.workspace))
