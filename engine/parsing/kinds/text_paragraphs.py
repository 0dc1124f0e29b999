"""Joins the wrapped lines of plain text into paragraphs and items."""

import re
from collections.abc import Iterator
from itertools import pairwise

from engine.parsing.flow import MARK

WRAPPED_FROM = 45  # Characters: text wrapped by hand or by a mail program has lines at least this long.
_RECORD = re.compile(r">\s|\d{1,3}:\s|[^\W\d][\w ]{0,30}:\s|\[?\d{4}-\d\d-\d\d")
_CLOSED = re.compile(r"[.:;!?。：；][\"”’')]*$|[;,] ?\w{1,3}$")  # Also "; and".


def opens_item(upper: str, lower: str) -> bool:
    """Whether the mark that opens `lower` starts an item, and is not a reference that a full line pushed down."""
    if not (mark := MARK.match(lower)):
        return False
    if _CLOSED.search(upper) or not any(map(str.isalnum, mark[0])):
        return True
    if upper.endswith(","):
        return not mark[0][0].isdigit() or lower[mark.end() :].lstrip()[:1].isupper()
    # "…under clause" / "9. The tenant…" ends one sentence and begins another.
    return lower[mark.end() :].lstrip()[:1].isupper() and not mark[0].endswith(".")


def follows(earlier: str, later: str) -> bool:
    """Whether two lines open with marks that come one after the other: "2.1" and "2.2", or "(a)" and "(b)"."""
    first, second = MARK.match(earlier), MARK.match(later)
    if not (first and second):
        return False

    def advanced(last: re.Match[str]) -> str:
        return str(int(last[0]) + 1) if last[0].isdigit() else chr(ord(last[0]) + 1)

    return re.sub(r"(?:\d+|[a-zA-Z])(?=\W*$)", advanced, first[0]) == second[0]


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def unwrapped(lines: list[str]) -> Iterator[list[str]]:
    """A line break is kept unless the line was full and the sentence goes on."""
    bare = [line.lstrip() for line in lines]
    width = max(map(len, lines), default=0)
    flowing = 4 * sum(line[0].isalpha() and not line[0].isupper() for line in bare[1:]) >= len(lines) - 1
    start = 0
    for index, (upper, lower) in enumerate(pairwise(bare), 1):
        length = len(upper) if upper.isascii() else len(upper.encode("gb18030", "replace"))
        length += len(lines[index - 1]) - len(upper)
        full = length >= WRAPPED_FROM and length + len(lower.split(None, 1)[0]) >= 0.85 * width and width <= 200
        in_item = MARK.match(bare[start])
        runs_on = lower[0].islower() and (in_item or not bare[0][0].islower()) and length > 20
        if MARK.match(lower):
            joins = full and not opens_item(upper, lower) and not follows(bare[start], lower)
        elif in_item and indent_of(lines[index]) > indent_of(lines[start]):  # It hangs under its mark.
            joins = full or lower[0].islower() or index - start > 1
        else:
            goes_on = flowing or (in_item and not _CLOSED.search(upper))
            joins = bool(runs_on or (full and goes_on and not _RECORD.match(lower)))
        if not joins:
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]
