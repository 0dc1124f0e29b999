"""Lays out an answer: the head as paragraphs, lists and tables, then the quoted body under its headings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtGui import QFontMetrics, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextListFormat, QTextOption

from engine.export.outline import quotations
from engine.export.phrases import ASIDE, ASIDES, BODY_HEADINGS, WORKING
from engine.records import Answer, Role, Sentence, Verdict
from gui.look.richtext import insert_chip, link, paragraph_format, table_format, text_format
from gui.look.theme import theme

# The words and the colour of the chip after a sentence that failed the check.
_FLAGS: dict[Verdict, tuple[str, str]] = {
    "not_stated": ("not in the source", "warning"),
    "contradicted": ("contradicted", "danger"),
}
_HEADINGS: dict[Role, str] = {**BODY_HEADINGS, "item": "Items"}
_LIST_ITEM = re.compile(r"\s*(?:(?P<bullet>[-*•])|(?P<number>\d{1,3})[.)])(?:\s+|$)")
_TABLE_ROW = re.compile(r"\s*\|.*\|\s*")
_TABLE_RULE = re.compile(r"[\s|:-]+")
# "•", "(a)", "iv.", and "2.1" unless a unit follows.
_OWN_MARK = re.compile(r"(?:([-*•◦▪●■–])|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]|\d{1,3}(?:\.\d{1,3})+\.?(?!\s+[a-z]))\s+")


@dataclass(frozen=True)
class _Placed:
    start: int
    end: int
    sentence: Sentence


def flags_of(answer: Answer) -> dict[Verdict, tuple[str, str]]:
    """What the check finds false in an answer is cut, so a sentence that is left is only in doubt."""
    return _FLAGS if answer.kind == "verification" else _FLAGS | {"not_stated": ("not confirmed", "warning")}


def legend_of(answer: Answer) -> tuple[str, ...]:
    return (ASIDES,) if answer.kind == "draft" and any(one.aside for one in answer.sentences) else ()


def write_answer(cursor: QTextCursor, answer: Answer) -> None:
    text, sentences = answer.text, answer.sentences
    if answer.status == "quotes" and not sentences and answer.estimate_seconds is None:
        sentences = quotations(answer)
        text = "\n".join(one.text for one in sentences)
    placed, at = [], 0
    for sentence in sentences:
        start = text.find(sentence.text, at)
        if start < 0:  # A verdict must never go missing.
            start, text = len(text) + 1, f"{text}\n{sentence.text}"
        at = start + len(sentence.text.rstrip())
        placed.append(_Placed(start, at, sentence))
    _Writer(cursor, text, placed, answer).write()


class _Writer:
    def __init__(self, cursor: QTextCursor, text: str, placed: list[_Placed], answer: Answer) -> None:
        self._cursor, self._text, self._placed, self._calculated = cursor, text, placed, answer.calculated
        self._flags, self._kind = flags_of(answer), answer.kind
        self._fresh = True  # The cursor stands in an unused block.

    def write(self) -> None:
        at = 0
        body: list[_Placed] = []
        for quoted in (one for one in self._placed if one.sentence.role != "answer"):
            if lines := [line for line in self._lines(at, quoted.start) if not self._frames_body(line)]:
                self._body(body)
                self._head(lines)
                body = []
            body.append(quoted)
            at = quoted.end
        self._body(body)
        self._head(self._lines(at, len(self._text)))

    def _lines(self, start: int, end: int) -> list[re.Match[str]]:
        return list(re.compile(r"\S[^\n]*").finditer(self._text, start, end))

    def _frames_body(self, line: re.Match[str]) -> bool:
        """Whether it is a bullet or a heading that plain text needs, and that is drawn here instead."""
        if any(one.start < line.end() and line.start() < one.end for one in self._placed):
            return False
        return bool(_LIST_ITEM.fullmatch(line[0])) or line[0].strip(": ") in _HEADINGS.values()

    def _head(self, lines: list[re.Match[str]]) -> None:
        writers: dict[str, Callable[[list[re.Match[str]]], None]] = {"table": self._table, "text": self._paragraphs}
        for kind, group in groupby(lines, key=_kind):
            writers.get(kind, self._list)(list(group))

    def _body(self, body: list[_Placed]) -> None:
        if self._kind == "summary":
            self._under(body)
            return
        for position, role in enumerate(dict.fromkeys(one.sentence.role for one in body)):
            if position or role != "item":  # Items that come first go on from their lead-in.
                self._block(paragraph_format(above=14))
                heading = WORKING if self._calculated and role == "step" else _HEADINGS[role]
                self._cursor.insertText(heading, text_format("small", True, "muted"))
            self._hanging([one for one in body if one.sentence.role == role], role)

    def _under(self, quotes: list[_Placed]) -> None:
        """What limits a point stands under it in small type, so that the points can still be skimmed."""
        style = paragraph_format(above=3, leading=1)
        style.setLeftMargin(theme().px(34))
        for quote in quotes:
            self._block(style)
            self._sentence(f"“{quote.sentence.text}”", quote.sentence, True, text_format("small", tone="muted"))

    def _hanging(self, quotes: list[_Placed], role: Role) -> None:
        """Each quote beside its mark: the document's own where it has one."""
        own = [None if self._calculated else _OWN_MARK.match(self._text, one.start, one.end) for one in quotes]
        marks = ["•" if not mark or mark[1] else mark[0].strip() for mark in own]
        if role in ("item", "step") and any(own):  # The others go on from a marked one.
            marks = [shown if mark else "" for shown, mark in zip(marks, own, strict=True)]
        elif role == "step":
            marks = [f"{number}." for number in range(1, len(quotes) + 1)]
        metrics = QFontMetrics(theme().font("reading"))
        gutter = max(map(metrics.horizontalAdvance, ["(a)", *marks])) + theme().px(8)
        style = paragraph_format(above=4)
        style.setLeftMargin(gutter)
        style.setTextIndent(-gutter)
        style.setTabPositions([QTextOption.Tab(gutter, QTextOption.TabType.LeftTab)])
        for quote, mark, shown in zip(quotes, own, marks, strict=True):
            self._block(style)
            self._cursor.insertText(f"{shown}\t", text_format("reading", tone="muted"))
            words = " ".join(self._text[mark.end() if mark else quote.start : quote.end].split())
            self._sentence(words, quote.sentence, ends=True)

    def _block(self, style: QTextBlockFormat) -> None:
        if self._fresh:
            self._cursor.setBlockFormat(style)
        else:
            self._cursor.insertBlock(style, QTextCharFormat())
        self._fresh = False

    def _paragraphs(self, lines: list[re.Match[str]]) -> None:
        for line in lines:
            apart = self._text.endswith("\n\n", 0, line.start())
            self._block(paragraph_format(above=(12 if apart else 0) if self._kind == "draft" else 6))
            self._span(*line.span())

    def _list(self, lines: list[re.Match[str]]) -> None:
        items = None
        for line in lines:
            marker = _LIST_ITEM.match(line[0])
            assert marker
            self._block(paragraph_format())
            if items is None:
                style = QTextListFormat()
                style.setStyle(style.Style.ListDisc if marker["bullet"] else style.Style.ListDecimal)
                style.setStart(int(marker["number"] or 1))
                items = self._cursor.createList(style)
            else:
                items.add(self._cursor.block())
            self._span(line.start() + marker.end(), line.end())

    def _table(self, lines: list[re.Match[str]]) -> None:
        rows = [list(re.finditer(r"(?<=\|)[^|]*(?=\|)", line[0])) for line in lines]
        filled = [(line, cells) for line, cells in zip(lines, rows, strict=True) if not _TABLE_RULE.fullmatch(line[0])]
        if not filled:
            return
        table = self._cursor.insertTable(len(filled), max(len(cells) for _, cells in filled), table_format())
        for down, (line, cells) in enumerate(filled):
            for across, cell in enumerate(cells):
                self._cursor = table.cellAt(down, across).firstCursorPosition()
                start, end = line.start() + cell.start(), line.start() + cell.end()
                self._span(start, end, chips_until=line.end() if cell is cells[-1] else end + 1)
        self._cursor.movePosition(QTextCursor.MoveOperation.End)
        self._fresh = True

    def _span(self, start: int, end: int, chips_until: int = 0) -> None:
        at = start
        for placed in self._placed:
            if placed.end <= start or placed.start >= end:
                continue
            self._cursor.insertText(self._text[at : max(at, placed.start)], QTextCharFormat())
            at, begin = min(end, placed.end), max(at, placed.start)
            self._sentence(self._text[begin:at], placed.sentence, ends=placed.end <= max(end, chips_until))
        self._cursor.insertText(self._text[at:end], QTextCharFormat())

    def _sentence(self, words: str, sentence: Sentence, ends: bool, style: QTextCharFormat | None = None) -> None:
        first = next(iter(sentence.citations), None)
        style = link(style or QTextCharFormat(), first)
        if sentence.aside:
            style.setFontItalic(True)
            self._cursor.insertText(words + ASIDE * (ends and self._kind == "draft"), style)
            return
        flag = None if self._calculated else self._flags.get(sentence.verdict)
        if flag:
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(theme().colour(flag[1]))
        self._cursor.insertText(words, style)
        if ends:
            if flag:
                insert_chip(self._cursor, *flag, opens=first)
            for number in sentence.citations:
                insert_chip(self._cursor, str(number), opens=number)


def _kind(line: re.Match[str]) -> str:
    if marker := _LIST_ITEM.match(line[0]):
        return "bullets" if marker["bullet"] else "numbers"
    return "table" if _TABLE_ROW.fullmatch(line[0]) else "text"
