"""Messages that do not interrupt: a strip above the conversation, each with at most one thing to do."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from gui.look.controls import Action, Button, Glyph, column, label, panel, row
from gui.look.theme import preferences, theme

_PASSING_MILLISECONDS = 7000
_TOAST_WIDTH, _TOAST_LIFT = 440, 112  # Clear of the question box.


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say it."""
    from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def callout(text: str, *after: QWidget, warning: bool = False) -> QFrame:
    words = label(text, select=True)
    glyph = Glyph("warning", "warning") if warning else Glyph("info", "accent")
    layout = row(glyph, words, *after, gap=10, margins=(12, 6, 6, 6) if after else (12, 8, 12, 8), grow=words)
    return panel(layout, "warning" if warning else "notice")


class Notices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._toast: QFrame | None = None
        self._shown: dict[str, QFrame] = {}
        self._texts: dict[str, str] = {}  # Kept after a dismissal, so that the same notice does not come back.
        self._list = column(gap=6, margins=(16, 0, 16, 8))
        self.setLayout(self._list)
        self._timer = QTimer(self, singleShot=True, interval=_PASSING_MILLISECONDS)
        self._timer.timeout.connect(self._drop_toast)
        self.hide()

    def post(
        self,
        topic: str,
        text: str | None,
        verb: str = "",
        act: Action | None = None,
        warning: bool = False,
        lasting: bool = False,
    ) -> None:
        """Replace the notice on this topic, or with no text withdraw it. A `lasting` dismissal outlives the window."""
        remembered = f"dismissed/{topic}"

        def dismiss() -> None:
            self._dismiss(topic)
            if lasting:
                preferences().setValue(remembered, True)

        if self._texts.get(topic, "") == (text or ""):
            return
        self._texts[topic] = text or ""
        self._dismiss(topic)
        if text and not (lasting and preferences().value(remembered, False, bool)):
            buttons = [Button(verb, act, "link")] if act else []
            buttons.append(Button("Dismiss", dismiss, "icon", "close"))
            self._shown[topic] = callout(text, *buttons, warning=warning)
            self._list.addWidget(self._shown[topic])
            self.show()
            announce(self, text)

    def say(self, text: str, verb: str = "", act: Action | None = None) -> None:
        """A notice that goes by itself. It floats over the pane, so that nothing moves when it comes and goes."""
        self._drop_toast()
        if pane := self.parentWidget():
            close = Button("Dismiss", self._drop_toast, "icon", "close")
            self._toast = toast = callout(text, *([Button(verb, act, "link")] if act else []), close)
            toast.setObjectName("toast")
            toast.setParent(pane)
            toast.ensurePolished()
            pane.installEventFilter(self)
            self._place_toast()
            toast.show()
            announce(self, text)
            self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place_toast()
        return False

    def _place_toast(self) -> None:
        if self._toast and (pane := self._toast.parentWidget()):
            width = min(theme().px(_TOAST_WIDTH), pane.width() - 32)
            height = self._toast.heightForWidth(width)
            top = pane.height() - height - theme().px(_TOAST_LIFT)
            self._toast.setGeometry((pane.width() - width) // 2, top, width, height)

    def _drop_toast(self) -> None:
        if self._toast:
            if pane := self._toast.parentWidget():
                pane.removeEventFilter(self)
            self._toast.hide()
            self._toast.deleteLater()
        self._toast = None

    def _dismiss(self, topic: str) -> None:
        if notice := self._shown.pop(topic, None):
            notice.hide()
            notice.deleteLater()
        self.setVisible(bool(self._shown))
