"""Mends what only the positions of single letters can show. Few pages need it, and it doubles their cost."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

from engine.parsing.characters import LOOSE_ACCENTS, accented
from engine.parsing.layout.lines import RIGHT_TO_LEFT, Word
from engine.parsing.pages import Box
from engine.parsing.pdf.ink import Ink, Run, holds

_ACCENTS = re.escape("".join(sorted(LOOSE_ACCENTS)))
_ALEFS, _LAM = "\u0622\u0623\u0625\u0627", "\u0644"
_DIGITS = re.compile("[\u0660-\u0669\u066b\u066c\u06f0-\u06f9]")  # Arabic, and written from left to right.
_SUSPECT = re.compile(f"[{_ACCENTS}\u0600-\u06ff\ufb1d-\ufdff\ufe70-\ufefc]")

Letter = dict[str, Any]  # As PyMuPDF gives them. One that is taken out has no character left.


def mend_letters(ink: Ink, strikes: list[Box]) -> None:
    """Puts accents on their letters, mends Arabic, and moves what is struck out to `ink.struck`."""
    if not strikes and not _SUSPECT.search("".join([span["text"] for run in ink.runs for span in run.spans])):
        return
    lines = [
        (block["number"], line) for block in ink.text.extractRAWDICT()["blocks"] for line in block.get("lines", ())
    ]
    letters = [[letter for span in line["spans"] for letter in span["chars"]] for _, line in lines]
    _attach_accents([letter for line in letters for letter in line])
    ink.runs = []
    for (order, line), written in zip(lines, letters, strict=True):
        _mend_lam_alef(written)
        x0, y0, x1, y1 = line["bbox"]
        near = [box for box in strikes if box[0] < x1 and x0 < box[2] and box[1] < y1 and y0 < box[3]]
        ink.struck += _take_out(written, near) if near else []
        for span in line["spans"]:
            span["text"] = "".join([letter["c"] for letter in span["chars"]])
        if words := list(_words(written)):
            spans = [span for span in line["spans"] if span["text"].strip()]
            ink.runs.append(Run(words, spans, line["bbox"], line["dir"], order))


def _take_out(letters: list[Letter], strikes: list[Box]) -> list[Word]:
    words: list[Word] = []
    for struck, stretch in groupby(letters, lambda letter: any(holds(box, letter["bbox"]) for box in strikes)):
        if struck:
            words += _words(gone := list(stretch))
            for letter in gone:
                letter["c"] = letter["c"] if letter["c"].isspace() else ""
    return words


def _words(letters: list[Letter]) -> Iterator[Word]:
    """Divided at spaces, and where the direction of writing changes."""

    def kind(letter: Letter) -> int:
        return (
            0
            if letter["c"].isspace()
            else 1 + bool(RIGHT_TO_LEFT.match(letter["c"]) and not _DIGITS.match(letter["c"]))
        )

    for printed, group in groupby((letter for letter in letters if letter["c"]), kind):
        if printed:
            word = list(group)
            if any(_DIGITS.match(letter["c"]) for letter in word):
                word.sort(key=lambda letter: letter["bbox"][0])
            x0, y0, x1, y1 = zip(*(letter["bbox"] for letter in word), strict=True)
            yield min(x0), min(y0), max(x1), max(y1), "".join([letter["c"] for letter in word])


def _attach_accents(letters: list[Letter]) -> None:
    """An accent is drawn just before or after its letter. One with a place of its own, as in "it´s", is left."""
    for index, accent in enumerate(letters):
        if accent["c"] not in LOOSE_ACCENTS:
            continue
        first = max(index - 3, 0)
        near = letters[first : index + 4]
        for letter in near:
            x0, y0, x1, y1 = letter["bbox"]
            lift = (y1 - y0) / 4 if y1 - y0 > x1 - x0 else 0  # The accent of a capital is raised.
            plain = letter["c"].isalpha() and letter["c"] not in LOOSE_ACCENTS
            if plain and holds((x0, y0 - lift, x1, y1), accent["bbox"]):
                letter["c"], accent["c"] = accented(letter["c"], accent["c"]), ""
                _drop_false_spaces(near)
                break


def _drop_false_spaces(letters: list[Letter]) -> None:
    """MuPDF takes the step from a narrow accent to the next letter for a space."""
    kept = [letter for letter in letters if letter["c"]]
    for before, space, after in zip(kept, kept[1:], kept[2:], strict=False):
        _, top, right, bottom = before["bbox"]
        if space["synthetic"] and abs(after["bbox"][0] - right) < 0.08 * (bottom - top):
            space["c"] = ""


def _mend_lam_alef(letters: list[Letter]) -> None:
    """Arabic draws lam and alef as one shape, whose two letters come out swapped, the alef with no width."""
    for alef, lam in pairwise(letters):
        if lam["c"] == _LAM and alef["c"] and alef["c"] in _ALEFS and alef["bbox"][2] - alef["bbox"][0] < 0.01:
            alef["c"], lam["c"] = lam["c"], alef["c"]
