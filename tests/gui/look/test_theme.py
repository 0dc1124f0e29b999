import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from gui.look.theme import DARK, LIGHT, Colours, theme

GROUNDS = ("page", "side", "raised", "hover", "tint")
TEXT_PAIRS = [
    *((ink, ground) for ink in ("text", "muted", "accent", "warning", "danger") for ground in GROUNDS),
    *((ink, "warning_tint") for ink in ("text", "accent", "warning")),
    *((ink, "danger_tint") for ink in ("text", "danger")),
    ("text", "mark"),
    ("text", "saved_mark"),
    ("on_accent", "accent"),
    ("on_accent", "danger"),
]


def contrast(colours: Colours, ink: str, ground: str) -> float:
    """As WCAG 2 defines it."""

    def luminance(name: str) -> float:
        channels = QColor(getattr(colours, name)).getRgbF()[:3]
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted((luminance(ink), luminance(ground)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
def test_text_and_outlines_have_aa_contrast(colours: Colours) -> None:
    assert [pair for pair in TEXT_PAIRS if contrast(colours, *pair) < 4.5] == []
    assert [ground for ground in ("page", "side", "raised") if contrast(colours, "edge", ground) < 3] == []


def test_the_scheme_changes_without_a_restart() -> None:
    theme().set_scheme("dark")
    dark = QApplication.palette().window().color()
    theme().set_scheme("system")
    assert (dark, QApplication.palette().window().color()) == (QColor(DARK.page), QColor(LIGHT.page))
