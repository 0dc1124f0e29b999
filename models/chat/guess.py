"""Guesses what a chat model will write next, from what followed the same tokens earlier in the text."""

from collections.abc import Sequence

# Between these two, llama.cpp changes to the kernel that reads prompts, so a middling guess is no cheaper.
GUESSED, LONG_GUESS = 3, 15
DEAREST_LONG_GUESS = 2.2  # Against a step with a short one. On real answers it gets so many more tokens right.
DEAREST_GUESS = 0.75  # As a share of a written token. Guesses pay only while a larger share than this is right.
_SHORTEST_RUN, _LONGEST_RUN = 2, 5  # After one matching token, too many guesses are wrong.


def guess_next(tokens: Sequence[int], most: int = GUESSED) -> list[int]:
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
    return list(tokens[start : start + (most if longest == _LONGEST_RUN else min(GUESSED, longest - 1))])
