"""Writes blocks of positioned words into a page's text, offsets and boxes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from engine.parsing.characters import CJK, clean
from engine.parsing.layout.lines import RIGHT_TO_LEFT, Draft, Word
from engine.parsing.pages import WORD, Block, Box, Cell, Page, Spot

_CJK = re.compile(f"[{CJK}]")
_CJK_CLAUSE = re.compile(r".+?(?:[。！？；，、]+[”’」』）]*|$)")
_CLOSES_FIGURE = re.compile(r"\)%?|%\)?")
_PLAIN = re.compile("[ -~‘’“”–—•]*")
_pack = WORD.pack
_TOUCHING = 0.04  # Of a word's height: the pieces of a word that was drawn in two goes, never a real space.
# First parts of English compounds that keep their hyphen, though they could also be a syllable.
_COMPOUNDING = frozenset(
    "all cross full half high ill long low non off one part self short third three two well year".split()  # noqa: SIM905
)


class Vocabulary:
    """The words met so far in a document: its own evidence on which hyphens belong to a word."""

    _LIMIT = 200_000

    def __init__(self) -> None:
        self._words: set[str] = set()
        self._unread: list[str] = []

    def learn(self, text: str) -> None:
        if len(self._words) < self._LIMIT:
            self._unread = [*self._unread[-30:], text]

    def keeps_hyphen(self, head: str, tail: str) -> bool:
        self._catch_up()
        if not (head[-1].isalpha() and tail[0].islower()):
            return not (head.isupper() and tail.isupper() and (head + tail).lower() in self._words)
        head, tail = head.lower().lstrip("(\"“'"), tail.rstrip(".,;:)\"”'?!")
        if f"{head}-{tail}" in self._words:
            return True
        if head + tail in self._words:
            return False
        both_words = len(head) > 3 and len(tail) > 3 and head in self._words and self._stands_alone(tail)
        return "-" in head or "-" in tail or both_words or (head in _COMPOUNDING and len(tail) > 3)

    def knows(self, word: str) -> bool:
        self._catch_up()
        return word.lower() in self._words

    def _catch_up(self) -> None:
        while self._unread:
            self._words.update(re.findall(r"\w[\w-]*", self._unread.pop().lower()))

    def _stands_alone(self, word: str) -> bool:
        return word in self._words and not word.startswith(("ment", "tion", "ness", "less", "able", "ship"))


class Typesetter:
    """Adds blocks to a page, which may hold some already."""

    def __init__(self, page: Page, vocabulary: Vocabulary | None = None) -> None:
        self._page, self._vocabulary = page, vocabulary or Vocabulary()
        self._parts, self._length = [page.text], len(page.text)
        self._blocks, self._words = list(page.blocks), [page.words]
        self._spots: list[Spot] = []  # Of the block being written, with offsets in the page.

    def add(self, drafts: list[Draft], to_page: Callable[[Word], Box] | None = None, ocr: bool = False) -> None:
        """`to_page` takes a box from the upright coordinates of the layout to those of the page."""
        for draft in drafts:
            cells: list[Cell] = []
            self._spots.clear()
            if draft.kind == "heading":
                self._mend_last_word(draft.cells[0])
            for index, words in enumerate(draft.cells):
                separator = " " if cells else "\n" if self._length else ""
                start = self._length + len(separator)
                if self._write(words, separator, to_page, draft):
                    cells.append(Cell(start, self._length, clean(draft.headings[index]) if draft.headings else ""))
            if cells:
                self._blocks.append(self._block(draft, cells, ocr))

    def _block(self, draft: Draft, cells: list[Cell], ocr: bool) -> Block:
        start, page = cells[0].start, self._page
        kept = tuple(cells) if draft.kind in ("row", "columns") else ()
        place = ""
        if draft.printed not in ("", str(page.number)):
            place = f"{page.place or f'page {page.number}'} (printed {draft.printed})"
        spots = tuple([spot._replace(offset=spot.offset - start) for spot in self._spots])
        return Block(draft.kind, start, self._length, kept, draft.level, place, ocr, aside=draft.aside, spots=spots)

    def page(self) -> Page:
        return replace(self._page, text="".join(self._parts), blocks=tuple(self._blocks), words=b"".join(self._words))

    def _mend_last_word(self, words: list[Word]) -> None:
        """A page printed from a browser can have a link's anchor before the last letter of a heading: "Shee t"."""
        for index in range(len(words) - 1, 0, -1):
            head, tail = words[index - 1], words[index]
            stray = len(tail[4]) == 1 and tail[4].islower() and len(head[4]) > 2 and head[4].istitle()
            if (
                stray
                and 0 <= tail[0] - head[2] < 0.2 * (head[3] - head[1])
                and self._vocabulary.knows(head[4] + tail[4])
            ):
                words[index - 1 : index + 1] = [(head[0], head[1], tail[2], head[3], head[4] + tail[4], *head[5:])]

    def _write(self, words: list[Word], separator: str, to_page: Callable[[Word], Box] | None, draft: Draft) -> bool:
        joined = " ".join([word[4] for word in words])
        cjk = not joined.isascii() and _CJK.search(joined)
        if cjk or (not _PLAIN.fullmatch(joined) and clean(joined) != joined):
            words = list(_cleaned(words))
        if not words:
            return False
        if len(words) == 1 and not to_page and not draft.spot and words[0][3]:  # Most cells of a table.
            start, (x0, y0, x1, y1, text) = self._length + len(separator), words[0][:5]
            self._length = start + len(text)
            self._words.append(_pack(start, self._length, x0, y0, x1, y1))
            self._parts.append(separator + text)
            return True
        texts, gaps = [word[4] for word in words], [1] * len(words)
        close = [
            index
            for index, (word, following) in enumerate(pairwise(words))
            if following[0] - word[2] < 0.6 or (following[4] < "*" and following[4][0] == ")")
        ]
        for index in range(len(words) - 1) if cjk else close:
            texts[index], after = self._join(words[index], words[index + 1])
            gaps[index] = len(after)
        gaps[-1] = 0
        pieces = [text + " " if gap else text for text, gap in zip(texts, gaps, strict=True)]
        starts = list(accumulate(map(len, pieces), initial=self._length + len(separator)))
        boxes = list(map(to_page, words)) if to_page else words
        self._words += [
            _pack(start, start + len(text), box[0], box[1], box[2], box[3])
            for start, text, box, word in zip(starts, texts, boxes, words, strict=False)
            if word[2] or word[3]  # Not so for one that is `unplaced`.
        ]
        for start, (line, time) in zip(starts, map(draft.spot, words), strict=False) if draft.spot else ():
            if line and not (self._spots and self._spots[-1].line == line):
                self._spots.append(Spot(start, line, time))
        self._parts.append(separator + "".join(pieces))
        self._length = starts[-1]
        return True

    def _join(self, word: Word, following: Word) -> tuple[str, str]:
        """The word as it is written, and what stands between it and the next."""
        text, more = word[4], following[4]
        height = word[3] - word[1]
        wrapped = following[1] - word[1] > 0.5 * height
        if _CJK.match(text[-1]) and (wrapped or following[0] - word[2] < 0.2 * height):
            return text, ""
        if wrapped:
            if text[-1] in "-‐" and len(text) > 1 and text[-2].isalnum() and more not in ("and", "or", "und", "oder"):
                return (text if self._vocabulary.keeps_hyphen(text[:-1], more) else text[:-1]), ""
            return text, "" if _CJK.match(more) else " "
        if text[-1].isdigit() and _CLOSES_FIGURE.fullmatch(more) and more[0] == ")":
            return text, ""
        if more in ".,:;،؛؟" and RIGHT_TO_LEFT.match(text[-1]):
            return text, ""
        touching = abs(following[0] - word[2]) < _TOUCHING * height and abs(following[1] - word[1]) < 0.1 * height
        return text, "" if touching and text[-1].isalpha() and (more[0].islower() or more[0] in ".,;") else " "


def _cleaned(words: list[Word]) -> Iterator[Word]:
    for x0, y0, x1, y1, raw, *rest in words:
        text = clean(raw[:-1] + "-" if raw.endswith("\xad") else raw)
        if not _CJK.search(text):
            if text:
                yield x0, y0, x1, y1, text, *rest
            continue
        # A line of Chinese is one word to the PDF; cut it into clauses so that a quote's boxes end where it does.
        step = (x1 - x0) / _width(text)
        for clause in _CJK_CLAUSE.findall(text):
            yield x0, y0, (x0 := x0 + step * _width(clause)), y1, clause, *rest


def _width(text: str) -> int:
    return len(text) + len(_CJK.findall(text))
