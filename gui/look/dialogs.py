"""Dialogs. They return at once and call back, so that the window never runs a nested event loop for them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QToolButton,
    QWidget,
)

from gui.link.bridge import Args, Bridge, Handler, Result
from gui.look.controls import Action, Button, Field, Item, column, label, progress_bar
from gui.look.icons import icon
from gui.look.theme import theme


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, *body: Item, width: int = 460, grow: Item = None) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._buttons = QDialogButtonBox()
        layout = column(label(title, "heading"), *body, 4, self._buttons, gap=12, margins=(24, 20, 24, 20), grow=grow)
        self.setLayout(layout)
        self.setMinimumWidth(min(theme().px(width), self.screen().availableSize().width()))

    def offer(self, text: str, act: Action | None = None, kind: str = "plain", default: bool = False) -> Button:
        """Add a button that closes the dialog and then acts."""
        button = Button(text, self.accept if act else self.reject, kind)
        role = QDialogButtonBox.ButtonRole
        self._buttons.addButton(
            button, role.RejectRole if not act else role.ActionRole if kind == "plain" else role.AcceptRole
        )
        if act:
            button.clicked.connect(lambda: act())
        button.setDefault(default)
        return button

    def add_button(self, button: Button) -> None:
        """Add the chief one, where it is to leave the dialog open until its work is done."""
        self._buttons.addButton(button, QDialogButtonBox.ButtonRole.AcceptRole)
        button.setDefault(True)

    def open(self) -> None:
        self.ensurePolished()
        width = self.minimumWidth()
        self.resize(width, self.heightForWidth(width))
        if parent := self.parentWidget():
            self.move(parent.frameGeometry().center() - self.rect().center())
        super().open()


def tell(parent: QWidget, title: str, text: str) -> None:
    dialog = Dialog(parent, title, label(text, select=True))
    dialog.offer("OK", kind="primary", default=True)
    dialog.open()


def confirm(parent: QWidget, title: str, text: str, verb: str, act: Action, danger: bool = False) -> None:
    dialog = Dialog(parent, title, label(text))
    cancel = dialog.offer("Cancel", default=danger)
    go = dialog.offer(verb, act, "danger" if danger else "primary", default=not danger)
    (cancel if danger else go).setFocus()
    dialog.open()


def prompt(
    parent: QWidget,
    title: str,
    name: str,
    verb: str,
    act: Callable[[str], object],
    *above: Item,
    text: str = "",
    secret: bool = False,
) -> None:
    field = Field(name)
    field.setText(text)
    field.selectAll()
    if secret:
        field.setEchoMode(QLineEdit.EchoMode.Password)

    def value() -> str:
        return field.text() if secret else field.text().strip()

    dialog = Dialog(parent, title, *above, field)
    dialog.offer("Cancel")
    go = dialog.offer(verb, lambda: act(value()), "primary", default=True)
    go.setEnabled(bool(text))
    field.textChanged.connect(lambda: go.setEnabled(bool(value())))
    field.setFocus()
    dialog.open()


def report(name: str, text: str, height: int = 200) -> QPlainTextEdit:
    """A box for text that may be long."""
    box = QPlainTextEdit(text)
    box.setObjectName("report")
    box.setAccessibleName(name)
    box.setReadOnly(True)
    box.setTabChangesFocus(True)
    box.setMinimumHeight(height)
    return box


def text_box(name: str, text: str, height: int) -> QPlainTextEdit:
    """A box for typing several lines."""
    box = report(name, text, height)
    box.setObjectName("typing")
    box.setReadOnly(False)
    return box


def documents_folder() -> str:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return str(folder if folder.is_dir() else Path.home())


def keep_no_history(on: bool) -> None:
    """The system's file dialogs add what was chosen to lists of recent files. Qt's own can be kept from that."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs, on)


def _choose(dialog: QFileDialog, mode: QFileDialog.FileMode) -> list[Path]:
    dialog.setFileMode(mode)
    for name, glyph in (("backButton", "left"), ("forwardButton", "right"), ("toParentButton", "up")):
        if arrow := dialog.findChild(QToolButton, name):  # Of Qt's own dialog, whose arrows are black in any theme.
            arrow.setIcon(icon(glyph, "text"))
    dialog.resize(theme().px(780), theme().px(480))
    chosen = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    if QApplication.testAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs):  # Qt saves these on deletion.
        dialog.setDirectory(documents_folder())
        dialog.setHistory([])
    dialog.deleteLater()
    return chosen


def choose_folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, documents_folder())
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_choose(dialog, QFileDialog.FileMode.Directory)), None)


def choose_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    dialog = QFileDialog(parent, title, documents_folder(), kinds)
    return next(iter(_choose(dialog, QFileDialog.FileMode.ExistingFile)), None)


def choose_files(parent: QWidget, title: str) -> list[Path]:
    return _choose(QFileDialog(parent, title, documents_folder()), QFileDialog.FileMode.ExistingFiles)


def choose_target(parent: QWidget, title: str, name: str, kind: str, suffix: str) -> Path | None:
    """Where to save a file of one kind. The caller asks before replacing one: some systems ask without the suffix."""
    stem = "".join(letter if letter.isalnum() or letter in "-_ " else " " for letter in name)
    dialog = QFileDialog(parent, title, documents_folder(), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile((" ".join(stem.split())[:60] or "Stackroom") + suffix)
    return next(iter(_choose(dialog, QFileDialog.FileMode.AnyFile)), None)


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))


def wait(
    parent: QWidget,
    title: str,
    bridge: Bridge,
    method: Callable[[*Args], Result] | str,
    *args: *Args,
    then: Callable[[Result], object],
    always: Action | None = None,
) -> None:
    """Say that a long call is running. Hiding the dialog does not stop the call."""
    bar = progress_bar(title)
    bar.setMaximum(0)
    dialog = Dialog(parent, title, bar, label("With a large library this can take some minutes.", "muted"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
    dialog.offer("Hide")

    def finish(handler: Handler, result: object) -> None:
        dialog.accept()
        dialog.deleteLater()
        if always:
            always()
        handler(result)

    bridge.call(cast(Any, method), *args, then=partial(finish, then), failed=partial(finish, bridge.trouble.emit))
    dialog.open()
