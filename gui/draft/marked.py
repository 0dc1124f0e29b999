"""A draft's text, in which each sentence is marked when its verdict arrives."""

import re
from bisect import bisect_right
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, QUrl, Signal
from PySide6.QtGui import QHelpEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QToolTip

from engine.records import Verdict
from engine.tasks.verify.records import Checked, Draft
from engine.text.sentences import Span
from gui.chat.quote import source_tags, source_tip
from gui.look.richtext import FILLS, ChipText, insert_chip, link, paragraph_format, text_format
from gui.look.theme import theme
from gui.look.wording import tip

# The words and the colour of each verdict.
VERDICTS: dict[Verdict, tuple[str, str]] = {
    "supported": ("supported", "accent"),
    "contradicted": ("contradicted", "danger"),
    "not_stated": ("not stated", "warning"),
}
_OWN_LINE = "\u2028"
_LINE_BREAKS = re.compile(r"\s*\n\s*")


class MarkedDraft(ChipText):
    cited = Signal(tuple, int)

    def __init__(self) -> None:
        super().__init__("Checked draft")
        self.results: list[Checked] = []
        self.planned: tuple[Span, ...] = ()
        self._draft = Draft("")
        self._places: dict[Span, tuple[QTextCursor, int]] = {}  # Each sentence's start, which Qt moves, and length.
        self._current = -1
        self._ended = False
        self.document().setDocumentMargin(2)
        self.anchorClicked.connect(lambda url: self._choose(int(url.path())))
        theme().changed.connect(self._rebuild)

    def load(self, draft: Draft, planned: tuple[Span, ...]) -> None:
        self._draft, self.planned, self.results, self._current = draft, planned, [], -1
        self._ended = False
        self._rebuild()

    def end(self) -> None:
        """No more verdicts will come. A sentence without one must not pass for a supported one."""
        self._ended = True
        self._mark_unchecked()

    def add(self, checked: Checked) -> None:
        self.results.append(checked)
        self._mark(len(self.results) - 1)

    def count(self, verdict: Verdict) -> int:
        return sum(one.sentence.verdict == verdict for one in self.results)

    def go_to_next(self, verdict: Verdict) -> None:
        if numbers := [number for number, one in enumerate(self.results) if one.sentence.verdict == verdict]:
            number = next((number for number in numbers if number > self._current), numbers[0])
            bar, top = self.verticalScrollBar(), self._corner(number).y()
            bar.setValue(bar.value() + top - self.viewport().height() // 3)
            self._choose(number)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            number = QUrl(self.anchorAt(event.pos())).path()
            QToolTip.showText(event.globalPos(), self._tip(int(number)) if number else "", self)
            return True
        return super().viewportEvent(event)

    def _tip(self, number: int) -> str:
        checked = self.results[number]
        parts = [checked.sentence.problem, *map(source_tip, checked.citations[:1])]
        return tip("\n\n".join(filter(None, parts)) or "Your documents do not say this.")

    def _corner(self, number: int) -> QPoint:
        return self.cursorRect(self._places[self.results[number].span][0]).topLeft()

    def _choose(self, number: int) -> None:
        self._current, checked = number, self.results[number]
        ink = QTextEdit.ExtraSelection()
        style = QTextCharFormat()
        style.setBackground(theme().colour("mark"))
        ink.cursor, ink.format = self._selected(checked.span), style
        self.setExtraSelections([ink])
        if checked.citations:
            self.cited.emit(checked.citations, 0)
        else:
            QToolTip.showText(self.viewport().mapToGlobal(self._corner(number)), self._tip(number), self)

    def _selected(self, span: Span) -> QTextCursor:
        start, length = self._places[span]
        cursor = QTextCursor(start)
        cursor.setPosition(start.position() + length, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _rebuild(self) -> None:
        text = self._draft.text
        sentences, headings = (
            [cut for span in spans for cut in span] for spans in (self.planned, self._draft.headings)
        )
        self._places = {}
        self.setExtraSelections([])
        self.document().clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setBlockFormat(paragraph_format(above=10, leading=5))
        positions = {0: 0}
        cuts = sorted({0, len(text), *sentences, *headings})
        for start, end in pairwise(cuts):
            planned, heading = (bisect_right(ends, start) % 2 == 1 for ends in (sentences, headings))
            words = _LINE_BREAKS.sub(" " if planned else "\n", text[start:end])
            cursor.insertText(words, text_format("reading", heading, "text" if planned else "muted"))
            positions[end] = cursor.position()
        cursor.endEditBlock()
        for span in self.planned:
            first, last = (positions[cut] for cut in span)
            cursor.setPosition(first)
            self._places[span] = (QTextCursor(cursor), last - first)
        for number in range(len(self.results)):
            self._mark(number)
        if self._ended:
            self._mark_unchecked()

    def _mark_unchecked(self) -> None:
        for span in set(self.planned) - {one.span for one in self.results}:
            cursor = self._selected(span)
            cursor.setPosition(cursor.selectionEnd())
            insert_chip(cursor, "not checked", "muted")

    def _mark(self, number: int) -> None:
        checked = self.results[number]
        sentence, cursor = checked.sentence, self._selected(checked.span)
        words, tone = VERDICTS[sentence.verdict]
        style = link(QTextCharFormat(), number)
        if sentence.verdict != "supported":
            style.setBackground(theme().colour(FILLS[tone]))
        cursor.beginEditBlock()
        cursor.mergeCharFormat(style)
        cursor.setPosition(cursor.selectionEnd())
        insert_chip(cursor, words, tone, opens=number)
        for tag in dict.fromkeys(tag for citation in checked.citations for tag in source_tags(citation)):
            insert_chip(cursor, tag, "warning", opens=number)
        if sentence.verdict == "contradicted" and sentence.problem:
            # On a line of its own, or it would read as the draft's next sentence.
            rest = _OWN_LINE * (not cursor.atBlockEnd())
            cursor.insertText(f"{_OWN_LINE}↳ {sentence.problem}{rest}", link(text_format("small", True, tone), number))
        cursor.endEditBlock()
