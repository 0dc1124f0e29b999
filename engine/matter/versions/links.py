"""Pairs the paragraphs of two stretches by their words, wherever each format happened to break them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from engine.matter.versions.matching import shared_count, shared_runs
from engine.matter.versions.paragraphs import Paragraph

Pair = tuple[Sequence[Paragraph], Sequence[Paragraph]]  # Old paragraphs, and the new ones that they became.

_PHRASE = 5  # Words. Unrelated clauses often share four in a row: "of this Agreement,".
_ALIKE = 0.5  # Of the letters of both. Unrelated clauses of one contract share about a fifth.
_CONTAINED = 0.6  # Of the letters of the shorter, in whole phrases.
_MOST_CUTS = 64  # Tried on one pair. A pair of more paragraphs is a matter of layout, and stays whole.


def linked(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> list[Pair]:
    """In order. A paragraph that has no counterpart is in none of them."""
    groups: list[list[int]] = []
    for i, j in sorted(_links(old, new)):
        if groups and (groups[-1][1] == i or groups[-1][3] == j):
            groups[-1][1], groups[-1][3] = i, j
        else:
            groups.append([i, i, j, j])
    return [pair for a, b, c, d in groups for pair in _apart(old[a : b + 1], new[c : d + 1])]


def keys_of(paragraphs: Sequence[Paragraph]) -> list[str]:
    return [key for paragraph in paragraphs for key in paragraph.keys]


def _links(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> set[tuple[int, int]]:
    keys = keys_of(old)
    old_owners, new_owners = ([at for at, one in enumerate(side) for _ in one.words] for side in (old, new))
    letters, in_phrases = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    links: set[tuple[int, int]] = set()
    for run in shared_runs(keys, keys_of(new)):
        before = old_owners[run.old], new_owners[run.new]
        for step in range(run.size):
            link = old_owners[run.old + step], new_owners[run.new + step]
            letters[link] += len(keys[run.old + step])
            if run.size >= _PHRASE:
                in_phrases[link] += len(keys[run.old + step])
                if (link[0] == before[0]) != (link[1] == before[1]):  # Only one version breaks the phrase here.
                    links.update((before, link))
            before = link
    for (i, j), count in letters.items():
        sizes = old[i].size, new[j].size
        if 2 * count >= _ALIKE * sum(sizes) or in_phrases[i, j] >= _CONTAINED * min(sizes):
            links.add((i, j))
    return links


def _apart(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> Iterator[Pair]:
    """Cuts a pair wherever that loses no match. Of two clauses that begin alike, the diff may have taken either."""
    if not (old and new):
        return
    if len(old) + len(new) > 2 and len(old) * len(new) <= _MOST_CUTS:
        whole = _shared(old, new)
        for i, j in product(range(len(old) + 1), range(len(new) + 1)):
            if 0 < i + j < len(old) + len(new) and _shared(old[:i], new[:j]) + _shared(old[i:], new[j:]) == whole:
                yield from _apart(old[:i], new[:j])
                yield from _apart(old[i:], new[j:])
                return
    yield old, new


def _shared(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> int:
    return shared_count(keys_of(old), keys_of(new))
