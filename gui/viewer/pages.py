"""The original pages in one scrolling column, with highlights and a selection."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QMenu

from gui.link.records import Amended, Spot
from gui.look.controls import entry
from gui.look.theme import LIGHT, theme
from gui.viewer.sheets import GAP, Sheets

# Paper is white in both schemes, so these do not follow the theme. They multiply, like a highlighter's ink.
_QUOTE, _MATCH, _CURRENT_MATCH, _SELECTION = LIGHT.mark, "#c9ece6", "#ffb866", "#b9d7fb"
_AMENDED = "#d9a05b"  # Pale enough for the words under it to be read.
_MIN_SCALE, _MAX_SCALE, _ZOOM_STEP = 0.25, 6.0, 1.2
_END_OF_PAGE = 2**31


class PageView(QAbstractScrollArea):
    turned = Signal(int)
    zoomed = Signal()
    selected = Signal(object)  # The first and the last word, or None.
    pointed = Signal(Spot)  # The word that was clicked.
    copied = Signal(Spot, Spot)
    menu_opening = Signal(QMenu)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pages")
        self.setObjectName("pages")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        self.sheets: Sheets | None = None
        self.scale: float | None = None  # None fits the width.
        self.quote: Spot | None = None
        self._marks: Sequence[Spot] = ()
        self._changes: Sequence[Amended] = ()
        self._matches: Sequence[Spot] = ()
        self._match: Spot | None = None
        self._sought: Spot | None = None  # Kept in view until the user scrolls.
        self._selection: tuple[Spot, Spot] | None = None
        self._pressed: Spot | None = None
        self.verticalScrollBar().actionTriggered.connect(self._let_go)
        self.horizontalScrollBar().actionTriggered.connect(self._let_go)

    def load(self, sheets: Sheets | None) -> None:
        if self.sheets:
            self.sheets.close()
        self.sheets, self.quote, self._sought, self._matches, self._marks = sheets, None, None, (), ()
        self.deselect()
        if sheets:
            sheets.arrived.connect(self._arrived)
            sheets.widened.connect(self._arrange)
            sheets.arrange(self.viewport().width(), self.scale)
            self._arrange()

    @property
    def page(self) -> int:
        return self.sheets.page_at(self._origin().y() + self.viewport().height() * 0.3) if self.sheets else 1

    def show_quote(self, spot: Spot) -> None:
        self.quote = spot
        self.go(spot)

    def show_marks(self, marks: Sequence[Spot]) -> None:
        self._marks = marks
        self.viewport().update()

    def show_changes(self, changes: Sequence[Amended]) -> None:
        self._changes = changes
        self.viewport().update()

    def deselect(self) -> None:
        if self._selection:
            self._set_selection(None)

    def show_matches(self, matches: Sequence[Spot], current: Spot | None) -> None:
        self._matches, self._match = matches, current
        self.viewport().update()
        if current:
            self.go(current)

    def go(self, spot: Spot) -> None:
        self._sought = spot
        self._seek()
        self.viewport().update()

    def highlights(self) -> list[QRectF]:
        """The quote's lines, in the viewport."""
        rects = self.sheets.rects(self.quote) if self.sheets and self.quote else []
        return [rect.translated(-self._origin()) for rect in rects]

    def zoom(self, steps: float | None) -> None:
        """None fits the width."""
        if self.sheets:
            scale = self.sheets.scale(self.page) * _ZOOM_STEP ** (steps or 0)
            self.scale = None if steps is None else min(_MAX_SCALE, max(_MIN_SCALE, scale))
            self._arrange()
            self.zoomed.emit()

    def copy(self) -> None:
        if self._selection:
            self.copied.emit(*self._selection)

    def selectAll(self) -> None:
        self._select(Spot(self.page, 0, 0), Spot(self.page, _END_OF_PAGE, _END_OF_PAGE))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), theme().colour("side"))
            if sheets := self.sheets:
                top = self._origin().y()
                pages = range(sheets.page_at(top), sheets.page_at(top + self.viewport().height()) + 1)
                sheets.want(pages, self.devicePixelRatioF())
                painter.translate(-self._origin())
                for page in pages:
                    self._paint_page(painter, sheets, page)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.turned.emit(self.page)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(event.angleDelta().y() / 240)
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar = self.verticalScrollBar()
        moves = {
            Qt.Key.Key_Home.value: bar.SliderAction.SliderToMinimum,
            Qt.Key.Key_End.value: bar.SliderAction.SliderToMaximum,
            Qt.Key.Key_Space.value: bar.SliderAction.SliderPageStepAdd,
        }
        if event.key() in moves:
            bar.triggerAction(moves[event.key()])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            near = self._word_near(event)
            self._pressed = near[0] if near else None
            self.deselect()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._pressed and not self._selection:
            self.pointed.emit(self._pressed)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (near := self._word_near(event)) and near[1]:
            self._select(near[0], near[0])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        near = self._word_near(event)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor if near and near[1] else Qt.CursorShape.ArrowCursor)
        if near and self._pressed and event.buttons() & Qt.MouseButton.LeftButton:
            self._select(self._pressed, near[0])
            self._let_go()
            y, bar = round(event.position().y()), self.verticalScrollBar()
            bar.setValue(bar.value() + min(0, y) + max(0, y - self.viewport().height()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        entry(menu, "Copy", self.copy, enabled=bool(self._selection))
        entry(menu, "Select this page", self.selectAll)
        self.menu_opening.emit(menu)
        menu.popup(event.globalPos())

    def _origin(self) -> QPointF:
        return QPointF(QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value()))

    def _word_near(self, event: QMouseEvent) -> tuple[Spot, bool] | None:
        return self.sheets.word_near(event.position() + self._origin()) if self.sheets else None

    def _select(self, one: Spot, other: Spot) -> None:
        first, last = sorted((one, other), key=lambda spot: (spot.page, spot.start))
        self._set_selection((first, last))

    def _set_selection(self, selection: tuple[Spot, Spot] | None) -> None:
        self._selection = selection
        self.viewport().update()
        self.selected.emit(selection)

    def _arrange(self) -> None:
        if not (sheets := self.sheets):
            return
        view, down, across = self.viewport(), self.verticalScrollBar(), self.horizontalScrollBar()
        page = sheets.page_at(down.value())
        share = (down.value() - sheets.rect(page).top()) / max(1, sheets.rect(page).height())
        middle = (across.value() + view.width() / 2) / max(1, sheets.width)
        at_top = down.value() == 0
        sheets.arrange(view.width(), self.scale)
        for bar, whole, part in ((down, sheets.height, view.height()), (across, sheets.width, view.width())):
            bar.setRange(0, max(0, round(whole - part)))
            bar.setPageStep(part)
            bar.setSingleStep(32)
        down.setValue(0 if at_top else round(sheets.rect(page).top() + share * sheets.rect(page).height()))
        across.setValue(round(middle * sheets.width - view.width() / 2))
        self._seek()
        view.update()

    def _seek(self) -> None:
        if not (self.sheets and self._sought and 1 <= self._sought.page <= self.sheets.count):
            return
        top = self.sheets.rect(self._sought.page).top() - GAP
        if rects := self.sheets.rects(self._sought):
            top = max(top, rects[0].top() - self.viewport().height() * 0.3)
            self.horizontalScrollBar().setValue(round(min(rect.left() for rect in rects) - 2 * GAP))
        self.verticalScrollBar().setValue(round(top))
        self.turned.emit(self._sought.page)

    def _let_go(self) -> None:
        self._sought = None

    def _arrived(self) -> None:
        self._seek()
        self.viewport().update()

    def _paint_page(self, painter: QPainter, sheets: Sheets, page: int) -> None:
        rect, frame = sheets.rect(page), sheets.frame(page)
        painter.setClipping(False)
        painter.fillRect(frame.adjusted(-1, -1, 1, 1), theme().colour("line"))
        painter.setClipRect(frame)
        painter.fillRect(frame, Qt.GlobalColor.white)
        if page in sheets.pictures:
            picture = sheets.pictures[page][1]
            size = QSizeF(picture.size()) / self.devicePixelRatioF()
            exact = abs(size.width() - rect.width()) <= 2  # Drawn pixel for pixel, or the text would blur.
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not exact)
            painter.drawImage(QRectF(rect.topLeft(), size) if exact else rect, picture)
        else:
            painter.setPen(QColor(LIGHT.muted))
            text = sheets.failures.get(page, f"Page {page}")
            painter.drawText(
                frame.adjusted(24, 0, -24, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text
            )
        changed = [(spot, one.gone) for one in self._changes for spot in one.spots if spot.page == page]
        changed = changed if page in sheets.pictures else []
        inks = [(spot, LIGHT.warning_tint) for spot, _ in changed]
        inks += [(spot, LIGHT.saved_mark) for spot in self._marks if spot.page == page]
        inks += [
            (spot, _CURRENT_MATCH if spot == self._match else _MATCH) for spot in self._matches if spot.page == page
        ]
        if self.quote and self.quote.page == page:
            inks.append((self.quote, _QUOTE))
        if self._selection and self._selection[0].page <= page <= self._selection[1].page:
            first, last = self._selection
            span = (first.start if page == first.page else 0, last.end if page == last.page else _END_OF_PAGE)
            inks.append((Spot(page, *span), _SELECTION))
        painter.save()
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
        for spot, ink in inks:
            for line in sheets.rects(spot):
                painter.fillRect(line.adjusted(-2, -0.5, 2, 0.5), QColor(ink))
        for spot, gone in changed:  # A bar in the margin, and a line through what is out of force.
            for line in sheets.rects(spot):
                painter.fillRect(QRectF(frame.left(), line.top() - 4, 4, line.height() + 8), QColor(_AMENDED))
                if gone:
                    painter.fillRect(QRectF(line.left(), round(line.center().y()), line.width(), 1), QColor(_AMENDED))
        painter.restore()
        if self.quote and self.quote.page == page:  # A bar in the margin, for those who cannot see the colour.
            for line in sheets.rects(self.quote):
                painter.fillRect(QRectF(frame.left(), line.top() - 4, 4, line.height() + 8), QColor(LIGHT.accent))
