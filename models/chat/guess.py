"""Guesses what a chat model will write next, from what followed the same tokens earlier in the text."""

from collections.abc import Sequence

GUESSED = 3  # At most. Seven were slower on real answers.
DEAREST_GUESS = 0.75  # As a share of a written token. Guesses pay only while a larger share than this is right.
_SHORTEST_RUN, _LONGEST_RUN = 2, 5  # After one matching token, too many guesses are wrong.


def guess_next(tokens: Sequence[int]) -> list[int]:
    """What followed the longest earlier run of the last tokens; of equal runs, the latest.

    On a slow processor a guessed token costs two thirds of a written one, so a short run risks only a short guess.
    """
    longest, start = _SHORTEST_RUN - 1, len(tokens)
    for end in range(len(tokens) - 2, -1, -1):
        run = 0
        while run <= end and run < _LONGEST_RUN and tokens[end - run] == tokens[-1 - run]:
            run += 1
        if run > longest:
            longest, start = run, end + 1
    return list(tokens[start : start + min(GUESSED, longest - 1)])
