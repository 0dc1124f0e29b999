"""Tells the numbers of lines from those of a table's rows or a list's items, by the words beside them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from engine.parsing.turns import is_closed, speakers
from engine.text.language import width

FEWEST_LINES = 5  # A shorter count is more often a list.
FULL_PAGE = 20  # Lines. Transcripts have 22 to 25 on a page, and pleadings 25 to 32.
TIME = re.compile(r"\d\d?:\d\d(?::\d\d)?(?:[AP]M)?")  # Beside each line of a deposition that was filmed.
PAGE_NUMBER = re.compile(r"[-– ]*(?:(?i:page) +)?0*([1-9]\d{0,4})[-– ]*")
_DANGLING = re.compile(r" (?:an?|the|of|to|in|on|at|by|for|from|with|than|that|and|or|is|was|were)$")
_FULL_LINE = 0.7  # Of the longest. Ragged lines of a typescript fall this far short.
_WRAPPED_SHARE = 0.25  # In prose about two lines in three go on with a sentence; in a list or table hardly any do.


def runs_on(lines: Sequence[str]) -> bool:
    """Whether the numbered lines are speech or prose, whose sentences take no notice of the numbers."""
    filled = [line for line in lines if line]
    if sum(map(bool, speakers(filled))) > 1:
        return True
    full = max(_FULL_LINE * max(map(width, filled), default=0), 30)
    wrapped = sum(width(upper) >= full and _is_wrapped(upper, lower) for upper, lower in pairwise(filled))
    # A list can be all in lower case too, but no sentence ends in it.
    stops = sum(". " in line or "。" in line or is_closed(line) for line in filled)
    return wrapped >= max(2, _WRAPPED_SHARE * len(filled)) and stops > 0


def _is_wrapped(upper: str, lower: str) -> bool:
    unfinished = upper[-1].isalpha() or (upper[-1] in ",-、，" and not is_closed(upper))
    return unfinished and ((lower[0].isalpha() and not lower[0].isupper()) or bool(_DANGLING.search(upper[-8:])))
