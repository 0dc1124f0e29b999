"""Japanese and Chinese that is written downwards, in columns from right to left.

Such a column is a line that runs down the page. Turned upright like any other, its neighbour on the left comes next.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from engine.parsing.characters import CJK
from engine.parsing.layout.lines import Word
from engine.parsing.pdf.ink import Ink, Run

DOWN = (0.0, 1.0)
_UPRIGHT_FORMS = "\ufe10-\ufe19\ufe30-\ufe48"  # Of stops and brackets.
_WRITTEN = re.compile(f"[{CJK}{_UPRIGHT_FORMS}]")
_FORMS = {code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0xFE10, 0xFE19), *range(0xFE31, 0xFE49))}
_FORMS = {code: chr(ord(f) + 0xFEE0) if f.isascii() else f for code, f in _FORMS.items()} | {0xFE19: "…", 0xFE30: "‥"}
_SOUNDS = re.compile("[\u3041-\u30ff\u3105-\u312f\u02c7-\u02d9]+")  # Kana and bopomofo.
_STEP = 1.8  # Type sizes from one character down to the next, at most: less than an empty square between them.
_PROOF = 5  # Characters under each other, mostly different, that are a column of text and not of a table.
_RUBY = 0.65  # Of the text's size.


@dataclass(slots=True)
class _Glyph:
    """A character that was placed by itself, or the two or three digits that share one's square."""

    run: Run
    word: Word
    x: float
    y: float
    size: float


def stand_columns(ink: Ink) -> None:
    """Joins characters that were placed one by one under each other into runs that go down the page."""
    if not any(_WRITTEN.search(run.words[0][4]) for run in ink.runs if not run.words[0][4].isascii()):
        return
    stacks = _stacks([glyph for run in ink.runs if run.direction[0] > 0.99 for glyph in _glyphs(run)])
    texts = ["".join([glyph.word[4] for glyph in stack]) for stack in stacks]
    proofs = [at for at, text in enumerate(texts) if len(set(_WRITTEN.findall(text))) >= max(_PROOF, len(text) / 4)]
    proven = "".join([texts[at] for at in proofs])
    written = sum(len(_WRITTEN.findall(word[4])) for run in ink.runs for word in run.words)
    if proven and (2 * len(proven) > written or re.search(f"[。、，{_UPRIGHT_FORMS}]", proven)):
        _replace(ink, _of_the_text(stacks, [stacks[at] for at in proofs], 2 * len(proven) > written))
    for run in ink.runs:
        if run.direction[1] > 0.99:
            run.words = [(*word[:4], word[4].translate(_FORMS)) for word in run.words]


def take_ruby(ink: Ink) -> list[Run]:
    """Moves out of `ink.runs` the small kana beside a column, which only say how its characters are pronounced."""
    down = [run for run in ink.runs if run.direction[1] > 0.99]
    if not down:
        return []
    size = max(down, key=lambda run: sum(len(word[4]) for word in run.words)).main["size"]
    columns = [run.box for run in down if run.main["size"] > _RUBY * size]
    ruby = [
        run
        for run in ink.runs
        if run.main["size"] <= _RUBY * size
        and all(_SOUNDS.fullmatch(word[4]) for word in run.words)
        and any(abs(run.box[0] - x1) < 0.6 * size and y0 < run.box[3] and run.box[1] < y1 for _, y0, x1, y1 in columns)
    ]
    gone = set(map(id, ruby))
    ink.runs = [run for run in ink.runs if id(run) not in gone]
    return ruby


def _glyphs(run: Run) -> list[_Glyph]:
    size = run.main["size"]
    if any(len(word[4]) > 1 and not (word[4].isascii() and word[2] - word[0] < 1.7 * size) for word in run.words):
        return []
    return [_Glyph(run, w, (w[0] + w[2]) / 2, (w[1] + w[3]) / 2, size) for w in run.words if not w[4].isspace()]


def _is_stop(glyph: _Glyph) -> bool:
    """Without an upright form, a stop is moved to the upper right of its square."""
    return glyph.word[4] in "、。，．"


def _stacks(glyphs: list[_Glyph]) -> list[list[_Glyph]]:
    stacks: list[list[_Glyph]] = []
    by_place: defaultdict[int, list[list[_Glyph]]] = defaultdict(list)
    for glyph in sorted(glyphs, key=lambda glyph: glyph.y):
        place = round(glyph.x / 40)
        near = (stack for at in (place - 1, place, place + 1) for stack in by_place[at] if _is_under(glyph, stack))
        if stack := min(
            near, key=lambda stack: abs(stack[0].x - glyph.x + _is_stop(glyph) * glyph.size / 3), default=None
        ):
            stack.append(glyph)
        else:
            stacks.append([glyph])
            by_place[place].append(stacks[-1])
    return [] if _runs_across(glyphs, stacks) else stacks


def _is_under(glyph: _Glyph, stack: list[_Glyph]) -> bool:
    last = stack[-1]
    aside, down = (glyph.x - stack[0].x) / last.size, (glyph.y - last.y) / last.size
    sized = 0.7 < glyph.size / last.size < 1.4
    return sized and -0.4 < aside < 0.4 + 0.4 * _is_stop(glyph) and 0.2 < down < _STEP + 0.7 * _is_stop(last)


def _runs_across(glyphs: list[_Glyph], stacks: list[list[_Glyph]]) -> bool:
    """Spaced-out lines stand in columns too, but their characters are nearer to those beside them."""
    long = sorted((stack for stack in stacks if len(stack) >= _PROOF), key=lambda stack: stack[0].x)
    beside = sorted(b[0].x - a[0].x for a, b in pairwise(long) if b[0].x - a[0].x > a[0].size / 2)
    under = sorted((stack[-1].y - stack[0].y) / (len(stack) - 1) for stack in long)
    return bool(beside) and beside[len(beside) // 2] < 0.95 * under[len(under) // 2]


def _of_the_text(stacks: list[list[_Glyph]], proofs: list[list[_Glyph]], whole_page: bool) -> list[list[_Glyph]]:
    """With the short columns among the long ones: a heading, or the end of a paragraph."""
    size = proofs[0][0].size
    left, right = min(stack[0].x for stack in proofs) - 4 * size, max(stack[0].x for stack in proofs) + 4 * size
    top, bottom = min(stack[0].y for stack in proofs) - 2 * size, max(stack[-1].y for stack in proofs) + size
    return [
        stack
        for stack in stacks
        if (left < stack[0].x < right and top < stack[0].y < bottom)
        or (whole_page and len(stack) > 1 and any(_WRITTEN.match(glyph.word[4]) for glyph in stack))
    ]


def _replace(ink: Ink, stacks: list[list[_Glyph]]) -> None:
    gone = {id(glyph.word) for stack in stacks for glyph in stack}
    columns = list(map(_column, stacks))
    for run in ink.runs:
        run.words = [word for word in run.words if id(word) not in gone]
    ink.runs = [run for run in ink.runs if run.words] + columns


def _column(stack: list[_Glyph]) -> Run:
    first, size = stack[0], max(glyph.size for glyph in stack)
    text = "".join([glyph.word[4] for glyph in stack])
    box = first.x - size / 2, first.y - size / 2, first.x + size / 2, stack[-1].y + size / 2
    span = first.run.main | {"text": text, "bbox": box, "origin": (first.x, box[1]), "size": size}
    return Run([(*box, text)], [span], box, DOWN, first.run.order, first.run.ocr)
