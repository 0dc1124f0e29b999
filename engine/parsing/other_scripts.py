"""Reads lines in scripts that the built-in OCR lacks, with Tesseract as MuPDF carries it and a model that was added."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import pycld2
import pymupdf
import regex

Placed = list[tuple[float, float, str]]  # Words, each with its start and end as shares of the line's length.

_HEIGHT, _MARGIN = 56, 20  # Pixels, of each line and around it. Lines far apart are not taken for text.
_WORD_SPACE = 0.25  # Of a line's height. Korean syllables stand closer than this, and words further apart.
_WORDS_AT_ONCE = 300  # Tesseract takes no picture taller than 32,767 pixels.
_SCRIPTS = {"Cyrillic": ("ru", "uk", "bg", "sr", "be", "mk", "kk"), "Arabic": ("ar",), "Hangul": ("ko",)}
_AROUND_A_WORD = ".,:;!?()«»\"'،؛؟-–—%№"
# Tesseract's confidence is not passed on. Set on another script, a model writes digits, signs and jumbled capitals.
_WELL_FORMED, _OWN_WORDS = 0.85, 0.5


def read_lines(strips: Sequence[np.ndarray], models: Sequence[Path]) -> tuple[list[Placed], float]:
    """By the model whose reading looks most like language, and how much so; no lines if none does."""
    if not models:
        return [], 0
    lines = [_evened(strip) for strip in strips]
    best = max((_by_word(lines, m) if m.stem == "kor" else _read(lines, m) for m in models), key=_likeness)
    return (best, likeness) if (likeness := _likeness(best)) else ([], 0)


def _evened(strip: np.ndarray) -> np.ndarray:
    """Grey on white, and of one height."""
    grey = cv2.resize(strip[..., 1], (max(1, round(strip.shape[1] * _HEIGHT / strip.shape[0])), _HEIGHT)).astype(float)
    return np.asarray((grey * 255 / max(1.0, float(np.median(grey)))).clip(0, 255), np.uint8)


def _read(lines: list[np.ndarray], model: Path) -> list[Placed]:
    pitch, widths = _HEIGHT + _MARGIN, [line.shape[1] for line in lines]
    sheet = np.full((_MARGIN + pitch * len(lines), 2 * _MARGIN + max(widths), 3), 255, np.uint8)
    for index, line in enumerate(lines):
        sheet[_MARGIN + pitch * index :, _MARGIN:][:_HEIGHT, : widths[index]] = line[..., None]
    pixels = pymupdf.Pixmap(pymupdf.csRGB, sheet.shape[1], sheet.shape[0], sheet.tobytes(), False)
    pixels.set_dpi(288, 288)
    with pymupdf.open("pdf", pixels.pdfocr_tobytes(language=model.stem, tessdata=str(model.parent))) as document:
        scale, words = sheet.shape[1] / document[0].rect.width, document[0].get_text("words")
    found: list[Placed] = [[] for _ in lines]
    for x0, y0, x1, y1, text, *_ in words:
        if 0 <= (index := int(((y0 + y1) / 2 * scale - _MARGIN / 2) // pitch)) < len(lines):
            start, end = ((x * scale - _MARGIN) / widths[index] for x in (x0, x1))
            found[index].append((start, end, text))
    return found


def _by_word(lines: list[np.ndarray], model: Path) -> list[Placed]:
    """Tesseract's spaces and boxes are unreliable in Korean, so it is given each word as a line."""
    spans = [(index, *span) for index, line in enumerate(lines) for span in _word_spans(line)]
    found: list[Placed] = [[] for _ in lines]
    for first in range(0, len(spans), _WORDS_AT_ONCE):
        some = spans[first : first + _WORDS_AT_ONCE]
        read = _read([lines[index][:, start:end] for index, start, end in some], model)
        for (index, start, end), parts in zip(some, read, strict=True):
            width = lines[index].shape[1]
            # A word that was lost leaves a mark; a speck leaves none.
            if word := "".join(text for _, _, text in parts) or "\ufffd" * (end - start > _HEIGHT / 2):
                found[index].append((start / width, end / width, word))
    return found


def _word_spans(line: np.ndarray) -> list[tuple[int, int]]:
    inked = np.flatnonzero((line[_HEIGHT // 8 : -_HEIGHT // 8] < 150).any(axis=0))
    words = np.split(inked, np.flatnonzero(np.diff(inked) > _WORD_SPACE * _HEIGHT) + 1)
    return [(max(0, int(word[0]) - 3), int(word[-1]) + 4) for word in words if len(word)]


def _likeness(lines: list[Placed]) -> float:
    words = [word for line in lines for _, _, text in sorted(line) if (word := text.strip(_AROUND_A_WORD))]
    for script, languages in _SCRIPTS.items():
        own = [word for word in words if regex.fullmatch(rf"[\d,.]*[\p{{{script}}}\p{{M}}-]+", word)]
        own = [word for word in own if word[1:] in (word[1:].lower(), word[1:].upper())]
        numbers = sum(bool(regex.fullmatch(r"\d[\d.,:/-]*", word)) for word in words)
        if len(own) > _OWN_WORDS * len(words) and (share := (len(own) + numbers) / len(words)) >= _WELL_FORMED:
            _, _, ((_, language, _, _), *_) = pycld2.detect(" ".join(own))
            return share if language in languages else 0
    return 0
