"""Line icons on a grid of 24, drawn in the theme's colours at the screen's density."""

from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from gui.look.theme import theme

APP_ICON = Path(__file__).parent.parent / "icon.svg"
_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
_SHEET = "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2z"
_FRAME = "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z"
_PATHS = {
    "add": "M12 5v14M5 12h14",
    "minus": "M5 12h14",
    "close": "M6 6l12 12M18 6L6 18",
    "check": "M5 12.5l4.5 4.5L19 7.5",
    "up": "M6 15l6-6 6 6",
    "down": "M6 9l6 6 6-6",
    "left": "M15 6l-6 6 6 6",
    "right": "M9 6l6 6-6 6",
    "send": "M12 19V5M6 11l6-6 6 6",
    "stop": "M6.5 6.5h11v11h-11z",
    "pause": "M9 6v12M15 6v12",
    "play": "M8 5.5v13l10-6.5z",
    "more": "M5 11.5v1M12 11.5v1M19 11.5v1M5.5 11.5v1M12.5 11.5v1M18.5 11.5v1",
    "search": "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
    "document": _SHEET + "M9 13h6M9 17h4",
    "drop": _SHEET + "M12 10v7M9 14l3 3 3-3",
    "chat": "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
    "table": _FRAME + "M3 10h18M3 15h18M9.5 4v16",
    "sidebar": _FRAME + "M9.5 4v16",
    "outline": "M4 6h16M9 12h11M9 18h11M4.5 12h.5M4.5 18h.5",
    "fit": "M3 5v14M21 5v14M7 12h10M10 9l-3 3 3 3M14 9l3 3-3 3",
    "sort": "M4 7h16M7 12h10M10 17h4",
    "copy": "M10 9h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1zM5 15H4V4h11v1",
    "edit": "M4 20l1-4.5L16.5 4L20 7.5 8.5 19zM14 6.5l3.5 3.5",
    "export": "M12 4v11M8 11l4 4 4-4M4 16v4h16v-4",
    "route": "M4 18a2 2 0 1 0 4 0a2 2 0 1 0-4 0M16 6a2 2 0 1 0 4 0a2 2 0 1 0-4 0"
    "M8 18h7a3 3 0 0 0 0-6H9a3 3 0 0 1 0-6h7",
    "summary": "M4 6h16M4 10.5h16M4 15h10M4 19.5h6",
    "shield": "M12 3l8 3v6c0 4.5-3.3 7.7-8 9c-4.7-1.3-8-4.5-8-9V6zM9 12l2.2 2.2L15 10",
    "settings": "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
    "warning": "M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.2",
    "info": _RING + "M12 11v5.5M12 7.7v.2",
    "lock": "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
    "pin": "M9 4h6l-1 6 3.5 3.5v1.5h-11v-1.5L10 10zM12 15v6",
    "note": "M5 4h14a1 1 0 0 1 1 1v9l-6 6H5a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1zM20 14h-6v6M8 9h8M8 13h3",
    "undo": "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
    "swap": "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
    "compare": _FRAME + "M12 4v16M6 12h3M14.5 12h4M16.5 10v4",
    "folder": "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
    "tag": "M4 4h7.5l8.5 8.5-7.5 7.5L4 11.5zM8.3 8.2v.2",
    "filter": "M4 5h16l-6 7.5V19l-4-2v-4.5z",
}


def paint_icon(painter: QPainter, name: str, rect: QRect, tone: str = "muted") -> None:
    painter.drawPixmap(
        rect, _pixmap(name, theme().colour(tone).name(), rect.width(), painter.device().devicePixelRatioF())
    )


def icon(name: str, tone: str = "muted") -> QIcon:
    density = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    return QIcon(_pixmap(name, theme().colour(tone).name(), theme().px(16), density))


def paint_chip(painter: QPainter, rect: QRectF, text: str, tone: str = "accent", fill: str = "tint") -> None:
    """A citation's number, as it looks everywhere."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme().colour(fill))
    painter.drawRoundedRect(rect, 5, 5)
    painter.setPen(theme().colour(tone))
    painter.setFont(theme().font("small", strong=True))
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


@lru_cache(maxsize=256)
def _pixmap(name: str, colour: str, size: int, density: float) -> QPixmap:
    drawing = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{_PATHS[name]}" fill="none" '
        f'stroke="{colour}" stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    pixmap = QPixmap(round(size * density), round(size * density))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.encode()).render(painter)
    pixmap.setDevicePixelRatio(density)
    return pixmap
