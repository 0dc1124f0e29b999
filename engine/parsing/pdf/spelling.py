"""Writes what a run's fonts and baselines mean: the characters of symbol fonts, superscripts and subscripts."""

import re
from collections.abc import Callable
from functools import lru_cache

from engine.parsing.characters import in_font, lowered, raised, symbol_font
from engine.parsing.pdf.ink import Run, Span

_LONGEST_SCRIPT = 12  # Characters. More is a line that begins with a large initial, or small print.
_IN_BRACKETS = re.compile(r"(\(\w{1,2}\),?)+")  # A note's mark that no one would take for a digit.


def respell(run: Run) -> None:
    spans = run.spans
    if len(spans) == 1 and not _decoding(spans[0]["font"]):
        return
    shifts = _shifts(run)
    if not any(shifts) and not any(_decoding(span["font"]) for span in spans):
        return
    owners = [index for index, span in enumerate(spans) for character in span["text"] if not character.isspace()]
    if len(owners) != sum(len(word[4]) for word in run.words):  # MuPDF leaves control characters out of words.
        owners = [index for index, span in enumerate(spans) for c in span["text"] if c > " " and not c.isspace()]
    if len(owners) != sum(len(word[4]) for word in run.words):
        return
    position = 0
    for at, word in enumerate(run.words):
        text, start = "", 0
        for end in range(1, len(word[4]) + 1):
            owner = owners[position + end - 1]
            if end == len(word[4]) or owners[position + end] != owner:
                piece, shift = word[4][start:end].translate(_decoding(spans[owner]["font"])), shifts[owner]
                text += shift(piece, text) if shift and not _IN_BRACKETS.fullmatch(piece) else piece
                start = end
        position += len(word[4])
        run.words[at] = (*word[:4], text)
    for span in spans:
        span["text"] = span["text"].translate(_decoding(span["font"]))


@lru_cache(maxsize=512)
def _decoding(font: str) -> dict[int, str]:
    """A PDF gives a symbol font's characters decoded, by private codes, or as the letters that share their codes."""
    if not symbol_font(font):
        return {}
    table = {code: in_font(chr(code), font) for code in (*range(0x21, 0x100), *range(0xF020, 0xF100))}
    decoded = {*table.values(), "-", "*", "~", "\xa0"} if symbol_font(font) == "symbol" else {"\xa0"}
    return {code: shown for code, shown in table.items() if chr(code) not in decoded}


def _shifts(run: Run) -> list[Callable[[str, str], str] | None]:
    """For each span, how to write it if it stands above or below the line."""
    shifts: list[Callable[[str, str], str] | None] = []
    line: Span = run.main
    x, y = run.direction
    for span in run.spans:
        (left, base), (start, level) = span["origin"], line["origin"]
        rise, scale = (
            ((left - start) * y - (base - level) * x) / (line["size"] or 1),
            span["size"] / (line["size"] or 1),
        )
        shift = None
        if 0.4 < scale < 1.05 and len(span["text"].strip()) <= _LONGEST_SCRIPT:
            small = scale < 0.9
            shift = (
                raised if rise > (0.15 if small else 0.25) else lowered if rise < (-0.06 if small else -0.2) else None
            )
        shifts.append(shift)
        if not shift and scale > 0.9 and not _decoding(span["font"]):
            line = span
    return shifts
