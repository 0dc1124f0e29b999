"""One real window, with its engine process, is shared by the tests that leave it usable."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from gui.link import log
from gui.look.theme import theme
from gui.window import MainWindow
from tests.gui import papers
from tests.gui.user import close_dialogs, drop, named, until


@pytest.fixture(scope="package", autouse=True)
def _own_settings(tmp_path_factory: pytest.TempPathFactory, qapp: QApplication) -> Iterator[None]:
    home = tmp_path_factory.mktemp("settings")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    theme().install()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(log, "log_file", lambda: home / "window.log")
        yield


def _opened(folder: Path) -> MainWindow:
    window = MainWindow(folder)
    window.resize(1280, 720)
    window.show()
    window.start()
    return window


@pytest.fixture(scope="package")
def shared_window(tmp_path_factory: pytest.TempPathFactory, models_folder: Path) -> Iterator[MainWindow]:
    files = papers.write(tmp_path_factory.mktemp("papers"))
    window = _opened(tmp_path_factory.mktemp("library"))
    drop(window, *files)
    until(lambda: all((one := named(window, file.name)) and one.state == "complete" for file in files))
    yield window
    window.close()


@pytest.fixture
def window(shared_window: MainWindow) -> Iterator[MainWindow]:
    """Holds the files of `papers`, and shows a new conversation."""
    shared_window.activateWindow()
    yield shared_window
    close_dialogs()
    shared_window.panes.viewer.dismiss()
    shared_window.shelf.choose_collection("")
    shared_window.sidebar.show_tab(0)
    shared_window.workspace.table.new()
    shared_window.workspace.chat.composer.set_checking(False)
    shared_window.workspace.new_conversation()


@pytest.fixture
def open_window() -> Iterator[Callable[[Path], MainWindow]]:
    """For a test that needs a window, and an engine process, of its own."""
    windows: list[MainWindow] = []

    def open_one(folder: Path) -> MainWindow:
        windows.append(_opened(folder))
        return windows[-1]

    yield open_one
    close_dialogs()
    for one in windows:
        one.close()
