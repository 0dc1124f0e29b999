"""Tells a picture of print from a photograph, a logo or a chart, without running OCR."""

import numpy as np

MIN_STROKES = 28  # Dark strokes met along a row of pixels through a line of print: about three words.
CHART_SHARE = 0.08  # Of a picture's height: a chart's labels take less, a scanned paragraph or table about 0.3.


def paper_shade(grey: np.ndarray) -> int:
    return int(np.median(grey[::4, ::4]))


def print_share(grey: np.ndarray) -> float:
    """The share of pixel rows (or columns) that cross many short strokes on a plain ground, at about 110 dpi."""
    difference = np.abs(grey.astype(np.int16) - paper_shade(grey))
    if (difference < 30).mean() < 0.6:
        return 0.0
    marked = difference > 60
    across = (marked[:, 1:] & ~marked[:, :-1]).sum(axis=1)
    down = (marked[1:] & ~marked[:-1]).sum(axis=0)
    printed = [strokes > MIN_STROKES for strokes in (across, down)]
    return max((float(rows.mean()) for rows in printed if rows.sum() >= 4), default=0.0)
