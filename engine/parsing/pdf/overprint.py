"""Text printed over text: a second copy for boldness or a shadow, or a correction pasted over the old words."""

from collections.abc import Iterator

from engine.parsing.layout.lines import Word
from engine.parsing.pdf.ink import Ink, Run

_SHADOW = 0.25  # Of a word's height: how far its copy can lie from it.
_CROWD = 40  # Runs on top of each other, as on a map, are not compared further back than this.


def remove_overprinted(ink: Ink) -> list[Word]:
    """Keeps one copy of each word. Returns those that were covered and written over."""
    covered: list[Word] = []
    for first, second in _overlapping(ink.runs):
        under, over = (first, second) if first.order <= second.order else (second, first)
        patches = [fill.box for fill in ink.fills if under.order < fill.order < over.order]
        old = [word for word in under.words if any(_share(patch, word) > 0.6 for patch in patches)]
        under.words = [word for word in under.words if word not in old]
        covered += [word for word in old if not any(_repeats(word, other) for other in over.words)]
        for copy, kept in ((under, over), (over, under)):
            copy.words = [word for word in copy.words if not any(_repeats(word, other) for other in kept.words)]
    ink.runs = [run for run in ink.runs if run.words]
    return covered


def _overlapping(runs: list[Run]) -> Iterator[tuple[Run, Run]]:
    ordered = sorted(runs, key=lambda run: run.box[1])
    for index, run in enumerate(ordered, 1):
        x0, y0, x1, y1 = run.box
        reach = y0 + (y1 - y0) / 2
        for other in ordered[index : index + _CROWD]:
            box = other.box
            if box[1] > reach:
                break
            if box[0] < x1 - 1 and x0 < box[2] - 1 and run.direction == other.direction:
                yield run, other


def _share(box: Word, word: Word) -> float:
    """How much of the word lies in the box."""
    across, down = min(box[2], word[2]) - max(box[0], word[0]), min(box[3], word[3]) - max(box[1], word[1])
    return float(max(across, 0) * max(down, 0) / ((word[2] - word[0]) * (word[3] - word[1]) or 1))


def _repeats(word: Word, other: Word) -> bool:
    """Whether it is the other word, or a part of it, in the same place."""
    if word[4] not in other[4]:
        return False
    slack = min(_SHADOW * max(min(word[3] - word[1], word[2] - word[0]), 4), 3)
    return all(other[i] - slack <= word[i] and word[i + 2] <= other[i + 2] + slack for i in (0, 1))
