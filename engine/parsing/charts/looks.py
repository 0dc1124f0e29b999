"""Tells, in a few milliseconds, a picture that may be a chart from a photograph or a page of print."""

import numpy as np

from engine.parsing.printed import paper_shade

_ACROSS = 240  # Pixels sampled along the longer side.
_FLAT_SHARE = 0.7  # Of pixels that equal their neighbour. Charts have 0.8 and more, photographs 0.5 and less.
_PAPER_SHARE = 0.3
_SOLID_SHARE = 0.01
_COLOURED_COLUMNS = 0.3  # A curve crosses at least this share of the picture.


def may_be_chart(picture: np.ndarray, printed: bool) -> bool:
    """One that looks `printed` must have solid or coloured marks besides."""
    step = max(1, max(picture.shape[:2]) // _ACROSS)
    if min(picture.shape[:2]) < 8 * step:
        return False
    ours, next_to = picture[::step, :-1:step].astype(np.int16), picture[::step, 1::step].astype(np.int16)
    marked = np.abs(ours - paper_shade(ours[..., 1])).max(axis=2) > 25
    if (np.abs(ours - next_to).max(axis=2) < 3).mean() < _FLAT_SHARE or not 0.005 < marked.mean() < 1 - _PAPER_SHARE:
        return False
    solid = np.lib.stride_tricks.sliding_window_view(marked, (4, 4)).all(axis=(2, 3))
    coloured = (np.ptp(ours, axis=2) > 40).any(axis=0)
    return bool(not printed or solid.mean() > _SOLID_SHARE or coloured.mean() > _COLOURED_COLUMNS)
