"""Counts, times and page numbers as people read them."""

import re
from collections.abc import Iterable


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def duration(seconds: float) -> str:
    """An estimate, no finer than it deserves."""
    if seconds < 55:
        return f"about {max(5, round(seconds / 5) * 5)} seconds"
    if seconds < 90 * 60:
        return f"about {counted(round(seconds / 60), 'minute')}"
    return f"about {counted(round(seconds / 3600), 'hour')}"


def step_kind(step: str) -> str:
    """The same for "Reading 3 of 12…" and "Reading 4 of 12…", which take one line between them."""
    return re.sub(r"[\d,]+", "", step)


def page_ranges(numbers: Iterable[int], dash: str = "–") -> str:
    """1, 2, 3 and 7 as "1–3, 7"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(first) if first == last else f"{first}{dash}{last}" for first, last in runs)
