"""Guesses what a chat model will write next, from what followed the same tokens earlier in the text."""

from collections.abc import Sequence

# With the token before it this makes four, which llama.cpp multiplies at once. Seven were slower on real answers.
_LENGTH = 3
_SHORTEST_RUN, _LONGEST_RUN = 2, 5  # After one matching token, too many guesses are wrong.


def guess_next(tokens: Sequence[int]) -> list[int]:
    """What followed the longest earlier run of the last tokens; of equal runs, the latest."""
    longest, start = _SHORTEST_RUN - 1, len(tokens)
    for end in range(len(tokens) - 2, -1, -1):
        run = 0
        while run <= end and run < _LONGEST_RUN and tokens[end - run] == tokens[-1 - run]:
            run += 1
        if run > longest:
            longest, start = run, end + 1
    return list(tokens[start : start + _LENGTH])
