"""The two colour schemes and the type scale, applied to the whole application."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    page: str  # The middle of the window, and dialogs.
    side: str  # The left pane, and behind the viewer's pages.
    raised: str  # Fields, buttons and menus.
    hover: str
    line: str
    edge: str  # The outline of a control, at 3:1.
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str  # Selections and citation chips.
    warning: str
    warning_tint: str
    danger: str
    danger_tint: str
    mark: str  # Behind quoted and matching words.
    saved_mark: str  # Behind the user's own highlights.


LIGHT = Colours(
    page="#ffffff",
    side="#f6f5f1",
    raised="#ffffff",
    hover="#edece7",
    line="#e3e1db",
    edge="#8b8a84",
    text="#1c2024",
    muted="#5a6169",
    accent="#0d6860",
    on_accent="#ffffff",
    tint="#dfeeea",
    warning="#824700",
    warning_tint="#fdf2de",
    danger="#ad2419",
    danger_tint="#fde7e4",
    mark="#ffe78f",
    saved_mark="#e6dcfa",
)
DARK = Colours(
    page="#1b1e21",
    side="#141618",
    raised="#24282c",
    hover="#2a2f34",
    line="#32373d",
    edge="#737b84",
    text="#e8eaec",
    muted="#a3aab2",
    accent="#6ccfc2",
    on_accent="#08211e",
    tint="#1d3936",
    warning="#f1bd70",
    warning_tint="#382c17",
    danger="#ff9c91",
    danger_tint="#45221f",
    mark="#5c4c10",
    saved_mark="#40356a",
)
SCHEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_SIZES = {"small": 0.9, "body": 1.0, "reading": 1.1, "heading": 1.2, "title": 1.9}
_SMALLEST_POINTS = 10.0  # Several desktops default to 9, which is too small for reading answers.
_MIN_SCALE, _MAX_SCALE = 0.8, 2.0


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "stackroom", "window")


def prefers_thorough() -> bool:
    return bool(preferences().value("thorough", False, bool))


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        saved = preferences()
        self.scheme = str(saved.value("scheme", "system"))
        self.scale = float(str(saved.value("scale", 1.0)))
        self.colours = LIGHT
        self._system_font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        self._installed = False

    def install(self) -> None:
        """Best called once the window is built: under a style sheet, every widget is restyled at each new parent."""
        if not self._installed:
            self._installed = True
            QApplication.setStyle("Fusion")
            QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
            self._apply()

    def colour(self, name: str) -> QColor:
        return QColor(getattr(self.colours, name))

    def font(self, size: str = "body", strong: bool = False) -> QFont:
        font = QFont(self._system_font)
        font.setPointSizeF(max(_SMALLEST_POINTS, font.pointSizeF()) * self.scale * _SIZES[size])
        font.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
        return font

    def px(self, pixels: float) -> int:
        """A length that grows with the text."""
        return round(pixels * self.scale)

    def set_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        preferences().setValue("scheme", scheme)
        self._apply()

    def set_scale(self, scale: float) -> None:
        self.scale = round(min(_MAX_SCALE, max(_MIN_SCALE, scale)), 1)
        preferences().setValue("scale", self.scale)
        self._apply()

    def _apply(self) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if self.scheme == "dark" or (self.scheme == "system" and system_dark) else LIGHT
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(self._palette())
        application.setFont(self.font())
        sizes = {size: f"{self.font(size).pointSizeF():.1f}pt" for size in _SIZES}
        sheet = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
        application.setStyleSheet(sheet.substitute(asdict(self.colours) | sizes))
        self.changed.emit()

    def _palette(self) -> QPalette:
        role = QPalette.ColorRole
        palette = QPalette(self.colour("raised"), self.colour("page"))
        for name, roles in {
            "page": (role.Window,),
            "raised": (role.Base, role.Button, role.ToolTipBase),
            "side": (role.AlternateBase,),
            "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
            "muted": (role.PlaceholderText,),
            "accent": (role.Highlight, role.Link, role.Accent),
            "on_accent": (role.HighlightedText,),
        }.items():
            for one in roles:
                palette.setColor(one, self.colour(name))
        return palette


@cache
def theme() -> Theme:
    return Theme()
