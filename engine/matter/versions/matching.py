"""The diff itself, which is RapidFuzz's: what two sequences have in common, in order."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

# Indel finds the longest match, but keeps a bit for each pair of items: 50 MB here. Levenshtein needs no such table.
_MOST_PAIRS = 400_000_000


class Run(NamedTuple):
    old: int
    new: int
    size: int


def shared_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Run]:
    metric = Indel if len(old) * len(new) <= _MOST_PAIRS else Levenshtein
    return [Run(run.a, run.b, run.size) for run in metric.editops(old, new).as_matching_blocks() if run.size]


def shared_count(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    return Indel.similarity(old, new) // 2
