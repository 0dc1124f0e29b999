"""A quote under an answer: one button that opens its page."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from engine.export.phrases import one_line, where
from engine.records import Citation
from gui.look.controls import Line, column, label, row
from gui.look.icons import paint_chip
from gui.look.theme import theme
from gui.look.wording import shortened, tip

RETIRED = {"superseded": "Superseded", "deleted": "File deleted"}
FROM_SCAN = "From a scan (OCR)"
_PREVIEW_CHARACTERS = 260  # About three lines; the page has the rest.


def source_name(citation: Citation) -> str:
    return f"{citation.name}, {where(citation.place, citation.page)}"


def source_tags(citation: Citation, retired: str | None = None) -> list[str]:
    """The reasons to take a quote with care."""
    read = ["Read from a figure"] if citation.figure else [FROM_SCAN] * citation.ocr
    return read + ([RETIRED[retired]] if retired else [])


def source_tip(citation: Citation) -> str:
    return f"“{citation.quote}”\n\n" + " · ".join([source_name(citation), *source_tags(citation)])


class QuoteCard(QAbstractButton):
    def __init__(
        self, citation: Citation, retired: str | None = None, show_quote: bool = True, folded: bool = False
    ) -> None:
        super().__init__()
        self.citation = citation
        tags = source_tags(citation, retired)
        self.setAccessibleName(", ".join([f"Source {citation.id}", source_name(citation), *tags]))
        self.setAccessibleDescription(citation.quote)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        heading, *more = citation.context.split("\n")
        lines = [one_line(line) for line in (heading.rpartition(" › ")[2], *more) if line]  # The tooltip has all.
        setting = " ".join(lines)
        place = Line(where(citation.place, citation.page), "small")
        place.setMinimumWidth(min(place.sizeHint().width(), theme().px(64)))  # A long file name gives way first.
        marks = [label(tag, "tag", wrap=False) for tag in tags]
        layout = column(gap=3, margins=(theme().px(38), 9, 12, 9))
        self.setLayout(layout)
        if show_quote and not folded:
            layout.addWidget(label(shortened(citation.quote, _PREVIEW_CHARACTERS)))
        elif setting and not folded:
            # The quote stands above as the answer, and this is what it needs: a row's column headings.
            each = _PREVIEW_CHARACTERS if len(setting) <= _PREVIEW_CHARACTERS else _PREVIEW_CHARACTERS // len(lines)
            layout.addWidget(label(" ".join(shortened(line, each) for line in lines), "muted"))
        adds = (show_quote or folded) and setting not in place.text()  # A section is named after its heading.
        context = Line(f"· {setting}" if adds else "", "small", Qt.TextElideMode.ElideRight)
        context.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # Takes only spare room.
        layout.addLayout(row(Line(citation.name, "source"), place, context, *marks, gap=6, grow=context))
        if citation.context:
            self.setToolTip(tip(citation.context))

    def nextCheckState(self) -> None:
        """Checked means open in the viewer, which only the viewer can say."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, side = theme().colour, theme().px(18)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("text" if self.hasFocus() else "accent" if self.isChecked() else "line"))
            painter.setBrush(colour("side" if self.underMouse() else "page"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)
            chip = QRectF(theme().px(11), 9, side, side)
            colours = ("on_accent", "accent") if self.isChecked() else ("accent", "tint")
            paint_chip(painter, chip, str(self.citation.id), *colours)
