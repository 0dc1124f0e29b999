"""Finds the words of a kept citation in a document that has been read again since.

The quote stays as it was, because it is what the answer relied on. Only where it points is brought up to date.
What relied on words that turn out to have been misread no longer counts as supported.
"""

import collections
import dataclasses
import difflib
import functools
from collections.abc import Sequence
from typing import Any, TypeVar

import regex

from engine.library.library import Library
from engine.parsing.pages import WORD, Page
from engine.records import Answer, Citation, TableCell

T = TypeVar("T")
MISREAD = "A source has been read again since, and does not say what was quoted. Ask again."
_TOKEN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+")
_AROUND = 400  # Characters on each side of the quote, which tell it from the same words elsewhere.
_SURE_SHARE = 0.5  # Of the words looked for. With fewer found on its own page, the other pages are tried too.
_MOST_USES = 200  # A word that is used more often on a page says nothing about where the quote is.


def relocated(records: T, library: Library) -> T:
    """The record, or list of records, with every citation in it pointing into the document's present text."""
    return _Finder(library).within(records)


class _Finder:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._earlier, self._page = functools.cache(library.earlier_text), functools.cache(library.page)

    def within(self, value: Any) -> Any:
        if isinstance(value, Citation):
            return self._named(self._moved(value))
        if isinstance(value, list | tuple):
            items = [self.within(item) for item in value]
            return value if all(new is old for new, old in zip(items, value, strict=True)) else type(value)(items)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            changed = {name: new for name, old in vars(value).items() if (new := self.within(old)) is not old}
            return self._judged(dataclasses.replace(value, **changed) if changed else value)
        return value

    def _named(self, cited: Citation) -> Citation:
        """Another file of its name may have come or gone since."""
        document = self._library.document(cited.document_id)
        if document is None or document.shown_as == cited.shown_as:
            return cited
        return dataclasses.replace(cited, shown_as=document.shown_as)

    def _judged(self, record: object) -> object:
        if not isinstance(record, Answer | TableCell):
            return record
        misread = {cited.id for cited in record.citations if self._misread(cited)}
        if not misread:
            return record
        if isinstance(record, TableCell):
            return dataclasses.replace(record, doubtful=record.doubtful or not (record.corrected or record.checked))
        sentences = tuple(
            dataclasses.replace(one, support="unsupported", problem=MISREAD, contradicted=False)
            if misread.intersection(one.citations)
            else one
            for one in record.sentences
        )
        return dataclasses.replace(record, sentences=sentences, notes=tuple(dict.fromkeys((*record.notes, MISREAD))))

    def _misread(self, cited: Citation) -> bool:
        if self._earlier(cited.document_id, cited.page) is None:
            return False
        document = self._library.document(cited.document_id)
        if not (document and cited.page <= document.pages):
            return False
        if cited.start == cited.end:  # Its words are gone, unless it never had a place.
            return cited.quote not in self._page(document.id, cited.page).text
        # Spaces aside, since readers break lines and part cells differently.
        there = self._page(document.id, cited.page).text[cited.start : cited.end]
        return "".join(there.split()) != "".join(cited.quote.split())

    def _moved(self, cited: Citation) -> Citation:
        earlier = self._earlier(cited.document_id, cited.page)
        document = None if earlier is None else self._library.document(cited.document_id)
        if earlier is None or cited.start == cited.end or not (document and document.pages):
            return cited
        page = self._page(document.id, min(cited.page, document.pages))
        if page.number == cited.page and _holds(page.text, cited):
            return cited
        if page.number == cited.page and (span := _boxed(page, cited)):  # Print has not moved, whatever is read there.
            return dataclasses.replace(cited, start=span[0], end=span[1])
        before, after = "", ""
        if _holds(earlier, cited):
            before, after = earlier[max(0, cited.start - _AROUND) : cited.start], earlier[cited.end :][:_AROUND]
        words = [_TOKEN.findall(part) for part in (before, cited.quote, after)]
        share, start, end = _find(words, page.text, cited.start)
        if share < _SURE_SHARE:
            for number, text in enumerate(self._library.page_texts(document.id), 1):
                if (found := _find(words, text, cited.start))[0] > max(share, _SURE_SHARE):
                    (share, start, end), page = found, self._page(document.id, number)
        boxes = page.boxes(start, end) or (cited.boxes if page.number == cited.page else ())
        return dataclasses.replace(
            cited, page=page.number, start=start, end=end, boxes=boxes, place=page.place_of(start, end)
        )


def _holds(text: str, cited: Citation) -> bool:
    return text[cited.start : cited.end].split() == cited.quote.split()


def _boxed(page: Page, cited: Citation) -> tuple[int, int] | None:
    spans = [
        (start, end)
        for start, end, x0, y0, x1, y1 in WORD.iter_unpack(page.words)
        if any(a <= (x0 + x1) / 2 <= c and b <= (y0 + y1) / 2 <= d for a, b, c, d in cited.boxes)
    ]
    return (spans[0][0], spans[-1][1]) if spans else None


def _find(words: Sequence[list[str]], text: str, near: int) -> tuple[float, int, int]:
    """The share of the words before, in and after the quote that was found, and the quote's span.

    The span is empty where its words are gone: they were struck out, say.
    """
    before, quote, after = words
    sought, (tokens, spans, uses) = [*before, *quote, *after], _tokens(text)
    # Each word votes for where the first one must be; a rare word counts for more.
    votes: dict[int, float] = collections.defaultdict(float)
    for position, word in enumerate(sought):
        places = uses.get(word, [])
        for place in places if len(places) <= _MOST_USES else ():
            votes[place - position] += 1 / len(places)
    if not votes:  # All are that common, or none is there.
        votes = {place - len(before): 1.0 for word in quote[:1] for place in uses.get(word, [])}
    if not votes:
        return 0.0, 0, 0

    def distance(first: int) -> int:
        return abs(spans[min(max(first + len(before), 0), len(spans) - 1)][0] - near)

    best = max(votes, key=lambda first: (round(votes[first], 6), -distance(first)))
    # Room for words that have come in or gone. No more, or the same sentence nearby would be taken for this one.
    low, high = max(0, best - len(sought) // 4 - 2), best + len(sought) + len(sought) // 4 + 2
    matcher = difflib.SequenceMatcher(None, sought, tokens[low:high], autojunk=False)
    first, last = len(before), len(before) + len(quote)
    kept, gap = [], 0
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        gap = new_end if old_end <= first else gap
        if old_start >= last or old_end <= first or new_start == new_end:
            continue
        inside = range(max(old_start, first) - old_start, min(old_end, last) - old_start)
        if change == "equal":
            kept += [new_start + offset for offset in inside]
        elif old_start == 0 and old_end < len(sought):  # The room before the words is no part of them.
            kept += range(max(new_start, new_end - len(inside)), new_end)
        elif old_end == len(sought) and old_start > 0:
            kept += range(new_start, min(new_end, new_start + len(inside)))
        elif old_start > 0:
            kept += range(new_start, new_end)
    share = sum(block.size for block in matcher.get_matching_blocks()) / len(sought)
    if not kept:
        spot = spans[min(low + gap, len(spans) - 1)][0]
        return share, spot, spot
    return share, spans[low + min(kept)][0], spans[low + max(kept)][1]


def _tokens(text: str) -> tuple[list[str], list[tuple[int, int]], dict[str, list[int]]]:
    found = list(_TOKEN.finditer(text))
    uses = collections.defaultdict(list)
    for place, token in enumerate(found):
        uses[token[0]].append(place)
    return [token[0] for token in found], [token.span() for token in found], uses
