"""What a person does at the window: real events on real widgets."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QDialog,
    QLabel,
    QMenu,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from engine.library.records import Document
from gui.chat.turn import Turn
from gui.look import dialogs
from gui.window import MainWindow

T = TypeVar("T")
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
_PATIENCE_SECONDS = 120  # Only ever reached by a failing test, also on a very busy machine.


def until(condition: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if result := condition():
            return result
        assert time.monotonic() < deadline, [words(one) for one in open_dialogs()]
        time.sleep(0.02)  # Not QTest.qWait, which would keep the interpreter from the bridge's threads.


def drop(window: QWidget, *paths: Path) -> None:
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(600, 300), actions, data, LEFT, PLAIN))
    event = QDropEvent(QPointF(600, 300), actions, data, LEFT, PLAIN)
    QApplication.sendEvent(window, event)
    assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction


def enter(field: QWidget, text: str) -> None:
    QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def ask(window: MainWindow, question: str) -> Turn:
    chat = window.workspace.chat
    enter(chat.composer.editor, question)
    until(lambda: not chat.busy)
    assert chat.turns[-1].answer, words(chat.turns[-1])
    return chat.turns[-1]


def press(parent: QWidget, name: str) -> None:
    def find() -> QAbstractButton | None:
        buttons = (one for one in parent.findChildren(QAbstractButton) if one.isVisible() and one.isEnabled())
        laid_out = (one for one in buttons if one.height() >= one.minimumSizeHint().height())
        return next((one for one in laid_out if one.accessibleName().startswith(name)), None)

    QTest.mouseClick(until(find), LEFT)


def pick(fill: Callable[[QMenu], object], name: str) -> None:
    """Choose from a menu, or from one of its submenus."""
    menu = QMenu()
    fill(menu)
    actions = (action for one in (menu, *menu.findChildren(QMenu)) for action in one.actions())
    next(action for action in actions if action.text().startswith(name) and action.isEnabled()).trigger()


def click_cell(view: QAbstractItemView, row: int, column: int = 0, x: int | None = None) -> None:
    middle = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, QPoint(x or middle.x(), middle.y()))


def named(window: MainWindow, file: str) -> Document | None:
    """As the list shows it."""
    return next((one for one in window.sidebar.documents.list.rows.items if one.file == file), None)


def click_document(window: MainWindow, file: str, tick: bool = False) -> None:
    listing = window.sidebar.documents.list
    click_cell(listing, listing.rows.items.index(until(lambda: named(window, file))), x=16 if tick else None)


def added(window: MainWindow, path: Path, state: str = "complete") -> Document:
    drop(window, path)
    return until(lambda: one if (one := named(window, path.name)) and one.state == state else None)


def call(window: MainWindow, method, *args: object) -> object:
    results: list[object] = []
    window.bridge.call(method, *args, then=results.append, failed=pytest.fail)
    return until(lambda: results)[0]


def open_dialogs() -> list[QDialog]:
    return [one for one in QApplication.topLevelWidgets() if isinstance(one, QDialog) and one.isVisible()]


def dialog(title: str) -> QDialog:
    return until(lambda: next((one for one in open_dialogs() if one.windowTitle().startswith(title)), None))


def close_dialogs() -> None:
    for one in open_dialogs():
        one.reject()


def words(widget: QWidget) -> str:
    """All the text that it shows in labels and boxes."""
    QCoreApplication.processEvents()  # Qt shows a new widget on the next turn of its loop.
    labels = [one.text() for one in widget.findChildren(QLabel) if one.isVisibleTo(widget)]
    return "\n".join(labels + [one.toPlainText() for one in widget.findChildren(QPlainTextEdit)])


def copied(text: QTextEdit) -> str:
    text.selectAll()
    return text.createMimeDataFromSelection().text()


def choosing(monkeypatch: pytest.MonkeyPatch, **answers: Path) -> None:
    """Stands in for the system's file dialogs: `choosing(monkeypatch, target=path)`."""
    for kind, path in answers.items():
        monkeypatch.setattr(dialogs, f"choose_{kind}", lambda *_, path=path: path)
