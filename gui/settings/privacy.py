"""The Privacy page of Settings: what is stored where, and which guards are really in force."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gui.link.bridge import Bridge
from gui.link.log import log_file
from gui.link.remote import UPKEEP
from gui.look.controls import Glyph, column, empty, label, row
from gui.look.notices import callout
from gui.look.theme import preferences

if TYPE_CHECKING:
    from engine.privacy import PrivacyReport


class PrivacyPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._lines = column(label("Looking…", "muted"), gap=10)
        self.setLayout(self._lines)

    def refresh(self) -> None:
        self._bridge.call(UPKEEP.privacy, then=self._show)

    def _show(self, report: PrivacyReport) -> None:
        lines = self._lines
        empty(lines)
        for warning in report.warnings:
            lines.addWidget(callout(warning, warning=True))
        lines.addWidget(label("Guards on this computer", "heading"))
        for guard in report.guards:
            glyph = Glyph("check", "accent", 18) if guard.in_force else Glyph("warning", "warning", 18)
            title = label(guard.name + ("" if guard.in_force else ": not in force"), "strong")
            words = column(title, label(guard.detail, "muted", select=True), gap=1)
            line = row(glyph, words, gap=10, grow=words)
            line.setAlignment(glyph, Qt.AlignmentFlag.AlignTop)
            lines.addLayout(line)
        lines.addSpacing(8)
        lines.addWidget(label("What is stored, and where", "heading"))
        stored = [(item.what, str(item.where)) for item in report.stored]
        stored.append(("The window's layout and the names of recent libraries", preferences().fileName()))
        stored.append(("Unexpected errors of the window, without any text or questions", str(log_file())))
        for what, where in stored:
            lines.addLayout(column(label(what), label(where, "muted", select=True), gap=1))
        lines.addStretch(1)
