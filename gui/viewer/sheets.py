"""A document's pages as the viewer needs them: where each lies, and its picture and words, fetched on demand."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QTransform

from engine.parsing.pages import WORD, Box, Page
from engine.parsing.views import Across, Layout, PageImage
from gui.link.bridge import Bridge
from gui.link.records import Spot
from gui.link.remote import ENGINE

GAP = 14
_MOST_PIXELS = 12_000_000  # Of one picture: sharp at 400% on a plain screen, and 36 MB.
_LEGIBLE = 1.5  # Pixels to the point, at which 10-point type is as large as the window's. No more is trimmed for.
_MARGIN = 14  # Points that stay beside the ink.
_KEPT_AROUND = 2  # Pages kept on each side of those in view.


class Sheets(QObject):
    """Pages are numbered from 1. Rectangles are in pixels of the whole column of pages."""

    arrived = Signal()
    widened = Signal()  # A page has ink in the margins that were trimmed, and must be arranged again.

    def __init__(self, bridge: Bridge, document_id: str, layout: Layout, written: Across | None = None) -> None:
        super().__init__()
        self._bridge, self.document_id, self._layout = bridge, document_id, layout
        self.count = len(layout.sizes)
        self.width = self.height = 0.0
        self.pictures: dict[int, tuple[float, QImage]] = {}
        self.failures: dict[int, str] = {}
        self.texts: dict[int, Page] = {}
        self._ink: list[Across] = [written or (0.0, 1.0)] * self.count
        self._fitted = False
        self._scales: list[float] = []
        self._tops: list[float] = []
        self._wanted, self._density = range(0), 1.0
        self._drawing = False
        self._reading: set[int] = set()

    def arrange(self, width: int, scale: float | None) -> None:
        """Without a scale, each page fits the width, and loses blank margins where it would be too small to read."""
        sizes, room, self._fitted = self._layout.sizes, max(50, width - 2 * GAP), scale is None
        self._scales = [
            scale or max(room / max(1, across), min(_LEGIBLE, room / (across * (right - left) + 2 * _MARGIN)))
            for (across, _), (left, right) in zip(sizes, self._ink, strict=True)
        ]
        heights = (round(down * one) + GAP for (_, down), one in zip(sizes, self._scales, strict=True))
        self._tops = list(accumulate(heights, initial=GAP))
        self.height = self._tops[-1]
        self.width = max(width, max(across for across, _ in sizes) * scale + 2 * GAP) if scale else width

    def scale(self, page: int) -> float:
        return self._scales[page - 1]

    def page_at(self, y: float) -> int:
        return min(self.count, max(1, bisect_right(self._tops, y + GAP / 2)))

    def rect(self, page: int) -> QRectF:
        """The whole page, with any margins that are trimmed."""
        across, down = (round(side * self.scale(page)) for side in self._layout.sizes[page - 1])
        left = (self.width - across) // 2
        if self._fitted:
            centred = round(self.width / 2 - across * sum(self._ink[page - 1]) / 2)
            left = min(GAP, max(self.width - GAP - across, centred))
        return QRectF(left, self._tops[page - 1], across, down)

    def frame(self, page: int) -> QRectF:
        """What is shown of the page."""
        rect = self.rect(page)
        return rect.intersected(QRectF(GAP, rect.top(), max(50, self.width - 2 * GAP), rect.height()))

    def rects(self, spot: Spot) -> list[QRectF]:
        text = self.texts.get(spot.page)
        return self._placed(spot.page, spot.boxes or (text.boxes(spot.start, spot.end) if text else ()))

    def word_near(self, point: QPointF) -> tuple[Spot, bool] | None:
        """The nearest word, and whether the point is on it."""
        page = self.page_at(point.y())
        if page not in self.texts or not self.texts[page].words:
            return None
        at = self._transform(page).inverted()[0].map(point)
        x, y = at.x(), at.y()

        def distance(word: tuple) -> float:
            # Height counts for more, so that a point beside a line stays on that line.
            return max(word[2] - x, 0, x - word[4]) + 8 * max(word[3] - y, 0, y - word[5])

        word = min(WORD.iter_unpack(self.texts[page].words), key=distance)
        return Spot(page, word[0], word[1]), distance(word) < 3

    def want(self, pages: range, density: float) -> None:
        self._wanted, self._density = pages, density
        kept = range(pages.start - _KEPT_AROUND, pages.stop + _KEPT_AROUND)
        self.pictures = {page: picture for page, picture in self.pictures.items() if page in kept}
        self.texts = {page: text for page, text in self.texts.items() if page in kept}
        # A page that failed is tried again once it has been out of view.
        self.failures = {page: failure for page, failure in self.failures.items() if page in kept}
        self._reading.intersection_update(kept)
        for page in set(pages) - self.texts.keys() - self._reading:
            self._reading.add(page)
            self._bridge.call(ENGINE.library.page, self.document_id, page, then=self._read, failed=lambda message: None)
        self._draw_next()

    def close(self) -> None:
        self._wanted = range(0)

    def _transform(self, page: int) -> QTransform:
        corner, scale = self.rect(page).topLeft(), self.scale(page)
        return QTransform(*self._layout.matrices[page - 1]) * QTransform(scale, 0, 0, scale, corner.x(), corner.y())

    def _placed(self, page: int, boxes: Iterable[Box]) -> list[QRectF]:
        transform = self._transform(page)
        return [transform.mapRect(QRectF(QPointF(x0, y0), QPointF(x1, y1))) for x0, y0, x1, y1 in boxes]

    def _read(self, page: Page) -> None:
        self._reading.discard(page.number)
        self.texts[page.number] = page
        self.arrived.emit()

    def _draw_next(self) -> None:
        """One picture at a time, so that pages which were scrolled past are never drawn."""
        if self._drawing or not self._wanted:
            return
        for page in (*self._wanted, self._wanted.stop, self._wanted.start - 1):
            if not 1 <= page <= self.count or page in self.failures:
                continue
            across, down = self._layout.sizes[page - 1]
            scale = min(self.scale(page) * self._density, math.sqrt(_MOST_PIXELS / max(1, across * down)))
            if page not in self.pictures or self.pictures[page][0] != scale:
                self._drawing = True
                done, failed = partial(self._drawn, page, scale), partial(self._failed, page)
                self._bridge.call(ENGINE.page_image, self.document_id, page, scale, then=done, failed=failed)
                return

    def _drawn(self, page: int, scale: float, image: PageImage) -> None:
        picture = QImage(image.rgb, image.width, image.height, image.stride, QImage.Format.Format_RGB888)
        self.pictures[page] = (scale, picture.convertToFormat(QImage.Format.Format_RGB32))
        if image.ink:
            self._make_room(page, image.ink)
        self._next()

    def _make_room(self, page: int, ink: Across) -> None:
        left, right = self._ink[page - 1]
        slack = _MARGIN / 2 / max(1, self._layout.sizes[page - 1][0])
        if ink[0] < left - slack or ink[1] > right + slack:
            self._ink[page - 1] = min(left, ink[0]), max(right, ink[1])
            self.widened.emit()

    def _failed(self, page: int, message: str) -> None:
        self.failures[page] = message
        self._next()

    def _next(self) -> None:
        self._drawing = False
        self.arrived.emit()
        self._draw_next()
