"""Takes watermarks out of a page's text: words laid over it or under it, level or slanted."""

import re
from collections import Counter, defaultdict

from engine.parsing.pages import Box
from engine.parsing.pdf.ink import Ink, Run, holds

LEGEND = re.compile(
    r"\W*(?:(?:strictly|highly|uncontrolled|unofficial|certified|review|advance|file)\W*)?"
    r"(?:draft|confidential|copy|sample|specimen|void|preview|proof|watermark|entwurf|brouillon|borrador|草稿|机密|社外秘)"
    r"(?:\W*(?:copy|only))?\W*|(?:licen[sc]edto|downloaded(?:by|from)|donot(?:copy|distribute)|notfor|for\w*useonly).*",
    re.IGNORECASE,
)
_PALE = 125  # Of 255, as it shows on white. Grey that is meant to be read is darker.
_LARGE = 1.8  # Times the size of the page's text.
_SLANT = 0.12  # The sine of about 7 degrees. A scan's text layer is skewed by less.
_TILES = 6  # Repeats in rows and columns,
_TILED_HEIGHT = 300  # over this many points. Grey cells that repeat in a table seldom reach so far.

Style = tuple[float, int, int, tuple[float, float]]


def take_watermarks(ink: Ink) -> list[Run]:
    """Moves them out of `ink.runs`."""
    sizes: Counter[float] = Counter()
    styles: defaultdict[Style, list[Run]] = defaultdict(list)
    for run in ink.runs:
        main = run.main
        if not run.ocr:
            styles[main["size"], main["color"], main["alpha"], run.direction].append(run)
    for (size, colour, alpha, direction), runs in styles.items():
        if not _is_slanted(direction) and _lightness(colour, alpha) < _PALE:
            sizes[size] += sum([len(run.main["text"]) for run in runs])
    usual = min(sizes.most_common(1)[0][0], 14) if sizes else 11
    found: list[Run] = []
    for (size, colour, alpha, direction), runs in styles.items():
        pale, large = _lightness(colour, alpha) >= _PALE, size >= _LARGE * usual
        tinted = (colour, alpha) != (0, 255) and _is_repetitive(runs)
        if pale or large or tinted or _is_slanted(direction):
            found += _marks(runs, ink, pale, large)
    if found:
        gone = set(map(id, found))
        ink.runs = [run for run in ink.runs if id(run) not in gone]
    return found


def _is_repetitive(runs: list[Run]) -> bool:
    return 2 * len({run.main["text"] for run in runs}) < len(runs)


def _is_slanted(direction: tuple[float, float]) -> bool:
    return min(abs(direction[0]), abs(direction[1])) > _SLANT


def _lightness(colour: int, alpha: int) -> float:
    grey = 0.3 * (colour >> 16 & 255) + 0.59 * (colour >> 8 & 255) + 0.11 * (colour & 255)
    return 255 - (255 - grey) * alpha / 255


def _text(run: Run) -> str:
    return "".join([word[4] for word in run.words])


def _marks(runs: list[Run], ink: Ink, pale: bool, large: bool) -> list[Run]:
    """Those of one style that are a watermark."""
    main, slanted = runs[0].main, _is_slanted(runs[0].direction)
    letters = "".join(map(_text, runs))
    if sum(map(str.isalnum, letters)) < (3 if letters.isascii() else 2):
        return []  # A large initial, or an ornament.
    # Light type on a dark ground is ordinary text, and so is a page that is all askew.
    if pale and main["alpha"] > 240 and _is_reversed(runs[0], ink):
        return []
    if slanted and not (pale or large) and 2 * len(runs) > len(ink.runs) and len(set(map(_text, runs))) > 2:
        return []
    alike: defaultdict[str, list[Run]] = defaultdict(list)
    for run in runs:
        alike[_text(run)].append(run)
    own = set(map(id, runs))
    others = [run for run in ink.runs if id(run) not in own and (run.ocr or 0 in run.direction)]
    if len(alike) <= 12 and (large or slanted):
        crossed = sum(len(_text(other)) > 15 for run in runs[:40] for other in others if _crosses(run, other, slanted))
        legend = LEGEND.fullmatch(letters) or any(map(LEGEND.fullmatch, alike))
        faint = pale and (legend or (slanted and (large or len(alike) < 3)))
        if faint or (slanted and legend) or (crossed > (0 if pale else 1) and (large or len(alike) < 3)):
            return runs
    marks = [text for text, copies in alike.items() if _is_mark(text, copies, others, pale, slanted)]
    # The edge of the page cuts some copies short.
    return [run for text, copies in alike.items() if any(text in mark for mark in marks) for run in copies]


def _is_mark(text: str, copies: list[Run], others: list[Run], pale: bool, slanted: bool) -> bool:
    if (len(copies) < 3 and not pale) or sum(map(str.isalpha, text)) < (4 if text.isascii() else 2):
        return False
    columns, rows = ({round(run.box[side] / 10) * 10 for run in copies} for side in (0, 1))
    tiled = len(copies) >= _TILES and len(columns) > 1 and max(rows) - min(rows) > _TILED_HEIGHT
    named = LEGEND.fullmatch(text) and len(text) > (8 if len(copies) > 2 else 14)
    if pale and (named or (tiled and (slanted or len(text) > 14))):
        return True
    if pale and len(copies[0].words) > 1 and _interrupts(copies[0], others):
        return True
    # A form's grey prompt lies under what was entered, but that is seldom a sentence.
    crossed = (other for run in copies[:40] for other in others if _crosses(run, other, slanted))
    return sum(len(_text(other)) > 25 or tiled for other in crossed) > (0 if pale else 1)


def _interrupts(run: Run, others: list[Run]) -> bool:
    """Whether it is squeezed between two lines of one sentence."""
    base = run.main["origin"][1]
    near = [o for o in others if abs(o.main["origin"][1] - base) < 2 * o.main["size"] and len(o.words) > 5]
    near = [other for other in near if other.box[0] + run.main["size"] < run.box[0] < other.box[2]]
    above = any(other.main["origin"][1] < base - 1 and other.words[-1][4][-1] not in ".:?!" for other in near)
    return above and any(other.main["origin"][1] > base + 1 and other.words[0][4].islower() for other in near)


def _is_reversed(run: Run, ink: Ink) -> bool:
    white = _lightness(run.main["color"], 255) > 245
    return white or any(_lightness(fill.colour, 255) < _PALE and holds(fill.box, run.box) for fill in ink.fills)


def _core(run: Run) -> Box:
    """Where the letters are. A line's box also has the space above and below them, which the next line may share."""
    x0, y0, x1, y1 = run.box
    if run.direction[0] < 0.99:
        return x0, y0, x1, y1
    base, size = run.main["origin"][1], run.main["size"]
    return x0, base - 0.7 * size, x1, base


def _crosses(run: Run, other: Run, slanted: bool) -> bool:
    if run.box[3] < other.box[1] or other.box[3] < run.box[1]:
        return False
    a, b, size = _core(run), _core(other), min(run.main["size"], other.main["size"])
    across, down = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
    return bool(across > (3 if slanted else 1.5) * size and down > 0.15 * size and _text(run) != _text(other))
