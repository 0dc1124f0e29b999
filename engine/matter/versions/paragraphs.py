"""A version as paragraphs of words, without what only its format decides: pages, spacing and typography."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import regex

from engine.parsing.outline import Line, Outline
from engine.parsing.pages import Page
from engine.text.language import UNSPACED
from engine.text.plain import plain

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
# Every character but white space is in exactly one word. "(iv)", "1,200.50" and a ruled blank are one each.
_WORD = regex.compile(
    rf"(?V1)\({_LETTER}{{1,5}}\)|{_LETTER}+(?:(?:['’]|(?<=\d)[.,](?=\d)){_LETTER}+)*|_+|-+|\.{{3,}}|\S"
)
_TYPOGRAPHY = str.maketrans("“”„—●▪◦■○‣", '"""-••••••')
_RULED = regex.compile(r"([_-])\1+|(\.{3})\.+")
_MARGINS = ("Header", "Footer")  # The places that the readers of word processors' files give them.


class Word(NamedTuple):
    key: str  # What is compared.
    start: int  # In its paragraph's text.
    end: int
    counts: bool = False  # It is the number, letter or bullet of its clause.
    column: str = ""  # The heading above its cell.


@dataclass(frozen=True, eq=False)
class Paragraph:
    lines: Sequence[Line]  # Several where it runs over a page. Its text has a space between them.
    text: str
    words: list[Word]
    running: bool = False  # A header, a footer or a watermark, which has no place in the order of the text.

    @cached_property
    def keys(self) -> list[str]:
        return [word.key for word in self.words]

    @cached_property
    def wording(self) -> tuple[str, ...]:
        """What stays the same when it is renumbered."""
        return tuple("" if word.counts else word.key for word in self.words)

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.keys))


def paragraphs_of(pages: Sequence[Page]) -> list[Paragraph]:
    """The text in order, and after it each running line once. Page numbers and Bates numbers are left out."""
    outline = Outline(pages)
    marks = {_count_of(line) for line in outline.lines if line.mark}
    flowing: list[list[Line]] = []
    for line in outline.lines:
        if line.block.place in _MARGINS:
            continue
        if line.continued and flowing:
            flowing[-1].append(line)
        else:
            flowing.append([line])
    body = [_paragraph(lines, marks) for lines in flowing]
    asides = (
        Line(page, block, -1)
        for page in pages
        for block in page.blocks
        if block.aside == "stamp" and page.text[block.start : block.end] != page.bates
    )
    running: dict[str, Line] = {}
    for line in (*(one for one in outline.lines if one.block.place in _MARGINS), *outline.running, *asides):
        running.setdefault(line.text, line)
    margins = [_paragraph([line], marks, running=True) for line in running.values()]
    return [paragraph for paragraph in (*body, *margins) if paragraph.words]


def _paragraph(lines: Sequence[Line], marks: set[str], running: bool = False) -> Paragraph:
    first, text = lines[0], " ".join(line.text for line in lines)
    words = [Word(_key(found[0]), *found.span()) for found in _WORD.finditer(text)]
    if first.mark and first.style != "turn" and _in_sequence(_count_of(first), marks):
        marked = [at for at, word in enumerate(words) if word.end <= len(first.mark)]
        if counts := [at for at in marked if words[at].key not in ".:)"]:
            words[counts[-1]] = words[counts[-1]]._replace(counts=True)
    if first.block.kind == "row":
        words = list(_in_columns(words, first))
    return Paragraph(lines, text, words, running)


def _key(word: str) -> str:
    if word.isascii() and (len(word) == 1 or word[0].isalnum()):
        return word
    return _RULED.sub(lambda ruled: ruled[1] or ruled[2], plain(word).translate(_TYPOGRAPHY)) or word


def _count_of(line: Line) -> str:
    return line.number if line.style == "clause" else line.mark.strip("(.)")


def _in_sequence(count: str, marks: set[str]) -> bool:
    """A line can begin with "(30) days" or "2.5 Million". A clause's number has a neighbour, and a figure has none."""
    stem, dot, last = count.rpartition(".")
    if not last.isdecimal():
        return True
    neighbours = {f"{stem}{dot}{int(last) + step:0{width}}" for step in (-1, 1) for width in (1, len(last))}
    opens = int(last) == 1 and dot and any(one == stem or ("." in one and one != count) for one in marks)
    return bool(marks & neighbours or opens)


def _in_columns(words: list[Word], line: Line) -> Iterator[Word]:
    for word in words:
        offset = line.block.start + word.start
        yield word._replace(column=next((c.heading for c in line.block.cells if c.start <= offset < c.end), ""))
