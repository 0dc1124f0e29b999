"""Launching, and whole libraries."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from engine.library.store.folder import CATALOGUE, LOCK
from gui.app import Launcher
from gui.library.libraries import recent_libraries
from gui.link import log
from gui.window import MainWindow
from tests.gui import papers
from tests.gui.user import choosing, close_dialogs, dialog, named, pick, press, until, words


@pytest.fixture
def launcher() -> Iterator[Launcher]:
    running = Launcher()
    yield running
    close_dialogs()
    running.close()


def test_a_second_launch_hands_its_files_to_the_first(launcher: Launcher, tmp_path: Path) -> None:
    (tmp_path / "合同 #2.txt").write_text("Signed in spring.")
    launcher.open(tmp_path / "library")
    main = Path(__file__).parents[2] / "main.py"
    with subprocess.Popen([sys.executable, main, "--library", "library", "合同 #2.txt"], cwd=tmp_path) as second:
        try:
            until(lambda: named(launcher.window, "合同 #2.txt") and second.poll() == 0)
        finally:
            second.kill()

    try:
        raise ValueError("Signed in " + "spring")
    except ValueError:
        launcher.report(*sys.exc_info())
    assert str(log.log_file()) in words(dialog("An unexpected error")) and launcher.window.isVisible()
    assert "ValueError" in log.log_file().read_text() and "Signed in spring" not in log.log_file().read_text()


def test_a_backup_restored_into_a_synced_folder_warns_and_opens(
    window: MainWindow, launcher: Launcher, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    backup, synced = tmp_path / "backup.zip", tmp_path / "Dropbox" / "Restored"
    synced.mkdir(parents=True)
    choosing(monkeypatch, target=backup, file=backup, folder=synced)
    pick(window.libraries.fill_menu, "Back up")
    press(dialog("Backed up"), "OK")

    launcher.open(tmp_path / "empty")
    pick(launcher.window.libraries.fill_menu, "Restore")
    press(dialog("This folder is synced"), "Use it anyway")
    until(lambda: named(launcher.window, papers.HANDBOOK))
    assert "Restored" in launcher.window.windowTitle() and "Dropbox" in words(launcher.window.workspace)
    assert recent_libraries()[0] == synced.resolve()


def test_a_damaged_library_says_so_and_is_repaired(
    open_window: Callable[[Path], MainWindow], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "no models"))  # Spares the test their checksums.
    (tmp_path / "library").mkdir()
    (tmp_path / "library" / LOCK).touch()  # Without it, the file could be another program's.
    (tmp_path / "library" / CATALOGUE).write_bytes(b"not a database" * 100)
    window = open_window(tmp_path / "library")
    until(window.broken.isVisible)
    assert "damaged" in words(window.broken)
    press(window.broken, "Check and repair")
    press(dialog("Problems found"), "Repair")
    dialog("Repaired")
    until(lambda: window.shelf.status)
    assert not window.broken.isVisible()
