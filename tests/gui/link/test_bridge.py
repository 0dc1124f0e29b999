"""Failures on the way to the engine."""

from collections.abc import Callable
from pathlib import Path

import psutil

from gui.link import log
from gui.link.remote import ENGINE, LIBRARY
from gui.window import MainWindow
from tests.gui.user import call, dialog, until, words


def test_trouble_is_shown_as_it_is_and_a_bug_is_logged_without_its_message(window: MainWindow) -> None:
    window.bridge.call(ENGINE.library.resolve, "absent.pdf")
    assert "absent.pdf" in words(dialog("That did not work"))
    window.bridge.call(
        ENGINE.library.folder.read_text, "a private question"
    )  # Raises an error that quotes it, or its path.
    assert "private question" not in words(dialog("An unexpected error"))
    logged = log.log_file().read_text()
    assert "library.folder.read_text" in logged and "private question" not in logged
    assert str(window.bridge.folder) not in logged


def test_a_dead_engine_is_replaced_but_not_for_ever(
    open_window: Callable[[Path], MainWindow], tmp_path: Path, models_folder: Path
) -> None:
    window = open_window(tmp_path)
    interrupted: list[str] = []
    window.bridge.stream(LIBRARY.follow, (), each=lambda _: None, failed=interrupted.append)

    def kill() -> None:
        pid = window.bridge.pid
        psutil.Process(pid).kill()
        until(lambda: window.bridge.pid != pid)

    kill()
    assert "interrupted" in interrupted[0] and "started again" in words(window.workspace)
    assert call(window, ENGINE.library.documents) == []
    kill()
    kill()
    assert window.bridge.pid is None and "keeps stopping" in words(window.broken)

    window.start()
    until(lambda: window.shelf.status)
    engine = psutil.Process(window.bridge.pid)
    window.close()
    until(lambda: not engine.is_running())
