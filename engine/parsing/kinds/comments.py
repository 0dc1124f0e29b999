"""A comment says which words it is on, since "I cannot accept this" is quoted alone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from engine.parsing.characters import clean
from engine.parsing.flow import Flow
from engine.parsing.kinds.runs import PLAIN, Look, Run, written
from engine.text.sentences import sentence_spans

GONE = "words that were struck out or deleted"
COMMENT_LINE = re.compile(r"^Comment(?: by .{1,100}?)? on “.*”: .*", re.MULTILINE)  # One that quotes its words.
_QUOTED_CHARACTERS = 240  # A clause's usual sentence fits, and leaves most of a passage to the comment.
_MOST_RUNS = 2000  # Kept of one range. Ranges that are never closed would otherwise each hold the whole document.


def byline(author: str | None) -> str:
    return f"Comment by {clean(author)}" if author and author.strip() else "Comment"


def comment(author: str | None, on: str, text: str) -> str:
    """Nothing for a comment without text."""
    return f"{byline(author)}{f' on {on}' if on else ''}: {text.strip()}" if text.strip() else ""


def quoted(words: str) -> str:
    return f"“{short}”" if (short := excerpt(words)) else ""


def excerpt(words: str, limit: int = _QUOTED_CHARACTERS) -> str:
    """Without the stops that end sentences, at which the comment would be parted from its author."""
    words = clean(words)
    sentences = (words[start:end] for start, end in sentence_spans(words))
    words = " / ".join(filter(None, (sentence.rstrip(".!?…؟।。！？") for sentence in sentences)))
    if len(words) <= limit:
        return words
    head, tail = words[: limit * 2 // 3], words[-(limit // 3) :]
    return f"{head.rpartition(' ')[0] or head}…{tail.partition(' ')[2] or tail}"


def edge(key: str) -> Run:
    """Stands where a comment's range begins, and again where it ends."""
    return "", Look(edge=key)


class Anchors:
    """Gathers the words between the edges of each comment."""

    def __init__(self) -> None:
        self._open: dict[str, list[Run]] = {}
        self._marked: dict[str, list[Run]] = {}
        self._points: dict[str, tuple[list[Run], int]] = {}  # The paragraph in which each begins, and where.

    def written(self, runs: list[Run], flow: Flow) -> str:
        """Takes each paragraph in turn, and gives its text."""
        for index, run in enumerate(runs):
            if not (key := run[1].edge):
                self._add(run)
            elif key in self._marked:
                self._open.pop(key, None)
            else:
                self._open[key] = self._marked[key] = []
                self._points[key] = runs, index
        self._add((" ", PLAIN))
        return written(runs, flow)

    def _add(self, run: Run) -> None:
        for held in self._open.values():
            if len(held) < _MOST_RUNS:
                held.append(run)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """For a note or a box, which is read in the midst of a range but is no part of it."""
        kept, self._open = self._open, {}
        try:
            yield
        finally:
            self._open = kept

    def is_open(self, key: str) -> bool:
        return key in self._open

    def on(self, key: str) -> str:
        """A comment that marks no words is on the sentence in which it stands."""
        self._open.pop(key, None)
        marked = self._marked.get(key, [])
        if words := quoted(written(marked, Flow())):
            return words
        if any(text.strip() and (look.struck or look.deleted) for text, look in marked):
            return GONE
        runs, index = self._points.get(key, ([], 0))
        text, before = written(runs, Flow()), written(runs[:index], Flow()).rstrip()
        return next((quoted(text[start:end]) for start, end in sentence_spans(text) if end >= len(before)), "")
