"""The controls that panels are made of. Each shows plain text only and has a name for screen readers."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from engine.export.phrases import one_line
from gui.look.icons import icon, paint_icon
from gui.look.theme import theme
from gui.look.wording import caption, tip

Action = Callable[[], object]
STRETCH = None
Item = QWidget | QLayout | int | None  # A number is a gap, and STRETCH takes the spare room.
Margins = tuple[int, int, int, int]
_ICON_TONES = {"primary": "on_accent", "link": "accent"}


def row(*items: Item, gap: int = 8, margins: Margins = (0, 0, 0, 0), grow: Item = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margins, grow)


def column(*items: Item, gap: int = 8, margins: Margins = (0, 0, 0, 0), grow: Item = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margins, grow)


def _filled(layout: QBoxLayout, items: Sequence[Item], gap: int, margins: Margins, grow: Item) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout


def panel(layout: QLayout, style: str = "clear") -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def centred(widget: QWidget, width: int, margins: Margins = (24, 0, 24, 0)) -> QBoxLayout:
    """A column no wider than is comfortable to read."""
    widget.setMaximumWidth(theme().px(width))
    layout = row(STRETCH, widget, STRETCH, gap=0, margins=margins)
    layout.setStretch(1, 1000)
    return layout


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.viewport().setObjectName("clear")
    area.setWidget(panel(layout))
    return area


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


def rule() -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedHeight(1)
    return line


def switch(widget: QWidget, on: bool) -> None:
    """Set the `on` property that the style sheet looks at."""
    widget.setProperty("on", on)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def label(text: str = "", kind: str = "body", wrap: bool = True, centre: bool = False, select: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("kind", kind)
    widget.setWordWrap(wrap)
    if wrap:
        widget.setMinimumWidth(1)  # Or one long word would widen the window.
    if centre:
        widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    if select:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def progress_bar(name: str) -> QProgressBar:
    bar = QProgressBar()
    bar.setAccessibleName(name)
    bar.setTextVisible(False)
    bar.setRange(0, 1000)
    return bar


def show_fraction(bar: QProgressBar, fraction: float) -> None:
    """A negative one cannot be known, and makes the bar run to and fro."""
    bar.setMaximum(0 if fraction < 0 else 1000)
    bar.setValue(round(fraction * 1000))


def entry(menu: QMenu, text: str, act: Action, checked: bool | None = None, enabled: bool = True) -> QAction:
    action = menu.addAction(caption(text))
    action.triggered.connect(lambda: act())
    action.setEnabled(enabled)
    if checked is not None:
        action.setCheckable(True)
        action.setChecked(checked)
    return action


def live_menu(parent: QWidget, fill: Callable[[QMenu], object]) -> QMenu:
    """A menu that is filled afresh each time it opens."""
    menu = QMenu(parent)

    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


class Line(QLabel):
    """One line that gives way, with an ellipsis, instead of widening its pane."""

    def __init__(
        self, text: str = "", kind: str = "body", elide: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle
    ) -> None:
        super().__init__()
        self._elide = elide
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setText(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(one_line(self.text()), self._elide, self.width() + 1)
        if text.endswith("…") and len(text) < 4:  # So little says nothing.
            return
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


class Glyph(QWidget):
    def __init__(self, name: str, tone: str = "muted", size: int = 16) -> None:
        super().__init__()
        self._name, self._tone, self._size = name, tone, size
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(theme().px(self._size), theme().px(self._size))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self._name, self.rect(), self._tone)


class Button(QPushButton):
    """`kind` is a look from the style sheet. An "icon" button shows its text as a tooltip."""

    def __init__(self, text: str, act: Action | None = None, kind: str = "plain", glyph: str = "") -> None:
        super().__init__()
        self._glyph = glyph
        self.setProperty("kind", kind)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.say(text)
        theme().changed.connect(self._tint)
        if act:
            self.clicked.connect(lambda: act())

    def say(self, text: str, glyph: str = "") -> None:
        self._glyph = glyph or self._glyph
        self.setAccessibleName(text)
        if self.property("kind") == "icon":
            self.setToolTip(tip(text))
        else:
            self.setText((" " if self._glyph else "") + caption(text))
        self._tint()

    def opens(self, fill: Callable[[QMenu], object], arrow: bool = False) -> "Button":
        self.setMenu(live_menu(self, fill))
        if arrow:
            self._glyph = "down"
            self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # Puts the arrow after the text.
            self.menu().setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            self._tint()
        return self

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def setEnabled(self, enabled: bool) -> None:
        super().setEnabled(enabled)
        self._tint()

    def _tint(self) -> None:
        if self._glyph:
            self.setIcon(
                icon(self._glyph, _ICON_TONES.get(self.property("kind"), "muted") if self.isEnabledTo(self) else "edge")
            )
            self.setIconSize(QSize(theme().px(16), theme().px(16)))


class Field(QLineEdit):
    def __init__(self, name: str, hint: str = "", glyph: str = "", large: bool = False) -> None:
        super().__init__()
        self._glyph = glyph
        self.setAccessibleName(name)
        self.setPlaceholderText(hint or name)
        self.setAcceptDrops(False)  # A file dropped here is for the library.
        self.setObjectName("large" if large else "")
        self.setTextMargins(theme().px(22) if glyph else 0, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._glyph:
            side = theme().px(15)
            rect = self.rect().adjusted(10, (self.height() - side) // 2, 0, 0)
            rect.setSize(QSize(side, side))
            with QPainter(self) as painter:
                paint_icon(painter, self._glyph, rect)


class Segments(QFrame):
    """A choice of one among a few, all in view."""

    chosen = Signal(int)

    def __init__(self, *names: str) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.buttons = [Button(name, kind="segment") for name in names]
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            self._group.addButton(button, index)
        self.buttons[0].setChecked(True)
        self._group.idToggled.connect(lambda index, on: self.chosen.emit(index) if on else None)
        self.setLayout(row(*self.buttons, gap=0, margins=(2, 2, 2, 2)))

    @property
    def current(self) -> int:
        return self._group.checkedId()

    def choose(self, index: int) -> None:
        self.buttons[index].setChecked(True)


class Placeholder(QWidget):
    """What a pane says when it has nothing to show: what is happening, and what to do."""

    def __init__(self, glyph: str, title: str = "", text: str = "", *below: Item) -> None:
        super().__init__()
        self.title, self.text = label(title, "heading", centre=True), label(text, "muted", centre=True)
        body = panel(column(row(STRETCH, Glyph(glyph, "accent", 32), STRETCH), 4, self.title, self.text, 8, *below))
        self.setLayout(column(STRETCH, centred(body, 440, (16, 0, 16, 0)), STRETCH, 24))

    def say(self, title: str, text: str) -> None:
        self.title.setText(title)
        self.text.setText(text)
