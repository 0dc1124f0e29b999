"""Which paragraph became which. A wrong pairing makes a change harder to read, but cannot hide it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from engine.matter.versions.links import Pair, linked
from engine.matter.versions.matching import shared_count, shared_runs
from engine.matter.versions.paragraphs import Paragraph

_DISTINCT = 8  # Words. A shorter paragraph, such as "Reserved." or "By:", can recur by chance.
_SHINGLE = 4  # Words in a row, by which a clause that was moved and edited is looked up.
_COMMONPLACE = 4  # A shingle that more paragraphs have points to none of them.
_SHARED_SHINGLES = 0.25  # Of the shorter paragraph's. Changing one word in five leaves about as many.
_REACH = 12  # Paragraphs on either side of such a clause that may have moved with it.
_REWRITTEN = 0.35  # Of their words, which a lone paragraph shares with the one that took its place.


class Alignment:
    def __init__(self, old: Sequence[Paragraph], new: Sequence[Paragraph]) -> None:
        self._old, self._new = old, new
        self._at = {paragraph: at for side in (old, new) for at, paragraph in enumerate(side)}
        self._taken: set[Paragraph] = set()
        self.pairs: list[Pair] = []
        self._pair_twins(_DISTINCT)
        self._pair_neighbours()
        for gap in list(self._gaps()):
            self._add(*linked(*gap))
        self._pair_strays()
        self._pair_twins(1)
        self._add(*(gap for gap in list(self._gaps()) if _is_rewritten(*gap)))

    def stretches(self) -> Iterator[tuple[Pair, Pair | None]]:
        """Each pair that kept its place, after the paragraphs that stand before it in either version. Then the rest."""
        i = j = 0
        for old, new in self._in_order():
            yield (self._old[i : self._at[old[0]]], self._new[j : self._at[new[0]]]), (old, new)
            i, j = self._at[old[0]] + 1, self._at[new[0]] + 1
        yield (self._old[i:], self._new[j:]), None

    def _in_order(self) -> list[Pair]:
        by_old = sorted(self.pairs, key=lambda pair: self._at[pair[0][0]])
        by_new = sorted(range(len(by_old)), key=lambda at: self._at[by_old[at][1][0]])
        runs = shared_runs(range(len(by_old)), by_new)
        return [pair for run in runs for pair in by_old[run.old : run.old + run.size]]

    def _gaps(self) -> Iterator[Pair]:
        for (old, new), _ in self.stretches():
            if all(gap := (self._free(old), self._free(new))):
                yield gap

    def _add(self, *pairs: Pair) -> None:
        for old, new in pairs:
            self.pairs.append((old, new))
            self._taken.update(old, new)

    def _free(self, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
        return [paragraph for paragraph in paragraphs if paragraph not in self._taken]

    def _pair_twins(self, fewest_words: int) -> None:
        """Paragraphs whose wording each version has once, wherever they stand."""
        found: dict[tuple[str, ...], tuple[list[Paragraph], list[Paragraph]]] = defaultdict(lambda: ([], []))
        for version, side in enumerate((self._old, self._new)):
            for paragraph in self._free(side):
                if len(paragraph.wording) >= fewest_words:
                    found[paragraph.wording][version].append(paragraph)
        self._add(*((old, new) for old, new in found.values() if len(old) == len(new) == 1))

    def _pair_neighbours(self) -> None:
        """So that a short heading goes where its clause went."""
        for step in (-1, 1):
            for old, new in list(self.pairs):
                i, j = self._at[old[0]] + step, self._at[new[0]] + step
                while 0 <= i < len(self._old) and 0 <= j < len(self._new):
                    one, other = self._old[i], self._new[j]
                    if one in self._taken or other in self._taken or one.wording != other.wording:
                        break
                    self._add(([one], [other]))
                    i, j = i + step, j + step

    def _pair_strays(self) -> None:
        """Clauses that were moved and also edited, or broken into paragraphs in another way."""
        for one, other in _candidates(self._free(self._old), self._free(self._new)):
            while one not in self._taken and other not in self._taken:
                if not (pairs := linked(self._around(one, self._old), self._around(other, self._new))):
                    break
                self._add(*pairs)

    def _around(self, paragraph: Paragraph, side: Sequence[Paragraph]) -> list[Paragraph]:
        at = self._at[paragraph]
        before, after = (
            list(takewhile(lambda one: one not in self._taken, near))
            for near in (side[max(0, at - _REACH) : at][::-1], side[at : at + _REACH + 1])
        )
        return before[::-1] + after


def _candidates(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> list[tuple[Paragraph, Paragraph]]:
    """Paragraphs that share many phrases, those with most first."""
    holders: dict[tuple[str, ...], list[Paragraph]] = defaultdict(list)
    for paragraph in new:
        for shingle in _shingles(paragraph):
            holders[shingle].append(paragraph)
    found = []
    for one in old:
        rare = (others for shingle in _shingles(one) if len(others := holders.get(shingle, ())) <= _COMMONPLACE)
        for other, count in Counter(other for others in rare for other in others).most_common(1):
            if count >= _SHARED_SHINGLES * min(len(one.wording), len(other.wording)):
                found.append((count, one, other))
    return [(one, other) for _, one, other in sorted(found, key=lambda candidate: -candidate[0])]


def _shingles(paragraph: Paragraph) -> dict[tuple[str, ...], None]:
    words = paragraph.wording
    return dict.fromkeys(words[at : at + _SHINGLE] for at in range(len(words) - _SHINGLE + 1))


def _is_rewritten(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> bool:
    if not len(old) == len(new) == 1 or old[0].running != new[0].running:
        return False
    one, other = old[0].keys, new[0].keys
    short = max(len(one), len(other)) < _DISTINCT
    return short or 2 * shared_count(one, other) >= _REWRITTEN * (len(one) + len(other))
