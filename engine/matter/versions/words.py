"""Paired paragraphs, word by word. This alone decides what is the same, so nothing else can miss a change."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import groupby

from engine.matter.versions.matching import Run, shared_runs
from engine.matter.versions.paragraphs import Paragraph, Word
from engine.matter.versions.records import Part
from engine.parsing.outline import mark_of

_CHANCE = 12  # Letters. A shorter match amid longer changes is chance ("of the"), and only chops them up.


class _Text:
    def __init__(self, paragraphs: Sequence[Paragraph], columns: Set[str]) -> None:
        self.text = "\n".join(paragraph.text for paragraph in paragraphs)
        self.words: list[Word] = []
        offset = 0
        for paragraph in paragraphs:
            self.words += [Word(w.key, w.start + offset, w.end + offset, w.counts, w.column) for w in paragraph.words]
            offset += len(paragraph.text) + 1
        self.keys = [f"{word.key}\n{word.column}" if word.column in columns else word.key for word in self.words]

    def letters(self, first: int, end: int) -> int:
        return self.words[end - 1].end - self.words[first].start if end > first else 0


def parts_of(old: Sequence[Paragraph], new: Sequence[Paragraph], columns: Set[str]) -> tuple[Part, ...]:
    """Joined, the parts give back both texts. `columns` are the tables' headings that both versions have."""
    if not all(any(word.column for paragraph in side for word in paragraph.words) for side in (old, new)):
        columns = set()  # A table that one format lost is not a change to its cells.
    one, other = _Text(old, columns), _Text(new, columns)
    if one.keys == other.keys:
        return (Part("same", one.text, other.text),)
    parts: list[Part] = []
    i = j = 0
    for first, second in _matches(one, other):
        a, b = one.words[first], other.words[second]
        parts += _between(one.text[i : a.start], other.text[j : b.start])
        same = one.keys[first] == other.keys[second]
        parts.append(Part("same" if same else "renumbered", one.text[a.start : a.end], other.text[b.start : b.end]))
        i, j = a.end, b.end
    parts += _between(one.text[i:], other.text[j:])
    return joined(parts)


def joined(parts: Iterable[Part]) -> tuple[Part, ...]:
    """With neighbours of one kind as one part."""
    runs = ((kind, list(run)) for kind, run in groupby(parts, lambda part: part.kind))
    return tuple(Part(kind, "".join(p.old for p in run), "".join(p.new for p in run)) for kind, run in runs)


def _matches(old: _Text, new: _Text) -> Iterator[tuple[int, int]]:
    """The words that are the same, and the numbers of clauses that stand for each other."""
    i = j = 0
    for run in (*_telling(old, new), Run(len(old.words), len(new.words), 0)):
        while i < run.old and j < run.new and _correspond(old, i, new, j):
            yield i, j
            i, j = i + 1, j + 1
        back = 0
        while back < min(run.old - i, run.new - j) and _correspond(old, run.old - back - 1, new, run.new - back - 1):
            back += 1
        yield from ((run.old + step, run.new + step) for step in range(-back, run.size))
        i, j = run.old + run.size, run.new + run.size


def _telling(old: _Text, new: _Text) -> list[Run]:
    def changed(before: Run, after: Run) -> int:
        return max(old.letters(before.old + before.size, after.old), new.letters(before.new + before.size, after.new))

    kept = [Run(0, 0, 0)]
    for run in (*shared_runs(old.keys, new.keys), Run(len(old.words), len(new.words), 0)):
        while len(kept) > 1:
            last = kept[-1]
            if old.letters(last.old, last.old + last.size) > min(_CHANCE, changed(kept[-2], last), changed(last, run)):
                break
            kept.pop()
        kept.append(run)
    return kept[1:-1]


def _correspond(old: _Text, i: int, new: _Text, j: int) -> bool:
    one, other = old.words[i], new.words[j]
    if old.keys[i] == new.keys[j] or (one.counts and other.counts):
        return True
    # A format that ran two clauses together has the second one's number in the middle of a paragraph.
    text, word = (new, j) if one.counts else (old, i)
    inside = word > 0 and text.keys[word - 1] in ".;:"
    return (one.counts or other.counts) and inside and bool(mark_of(text.text[text.words[word].start :]))


def _between(old: str, new: str) -> Iterator[Part]:
    """What stands between two matches. Spaces that both versions have around it are no part of the change."""
    if not (old.strip() or new.strip()):
        yield Part("same", old, new)
        return
    if old[:1].isspace() and new[:1].isspace():
        yield Part("same", old[0], new[0])
        old, new = old[1:], new[1:]
    if old[-1:].isspace() and new[-1:].isspace():
        yield from (Part("changed", old[:-1], new[:-1]), Part("same", old[-1], new[-1]))
    else:
        yield Part("changed", old, new)
