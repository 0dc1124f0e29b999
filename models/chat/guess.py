"""Guesses what a chat model will write next, from what followed the same tokens earlier in the text."""

from collections.abc import Sequence
from dataclasses import dataclass

from models.hardware import Speed

# Between these two, llama.cpp changes to the kernel that reads prompts, so a middling guess is no cheaper.
SHORT_GUESS, LONG_GUESS = 3, 15
_SHORT_YIELD, _LONG_YIELD = 2.8, 7.0  # About so many tokens of a real answer come of a step with such a guess.
_SHORTEST_RUN, _LONG_RUN = 2, 6  # After one matching token, too many guesses are wrong.


@dataclass(frozen=True)
class Guesser:
    short: bool = True
    long: bool = False

    @staticmethod
    def paying_at(speed: Speed | None) -> "Guesser":
        """On a processor. Where writing waits for the cores and not for the memory, only a long guess may pay."""
        if not (speed and speed.short_step and speed.long_step):
            return Guesser()
        short, long = _SHORT_YIELD / speed.short_step, _LONG_YIELD / speed.long_step
        return Guesser(short > 1, long > max(1, short))

    def next_after(self, tokens: Sequence[int]) -> list[int]:
        """What followed the longest earlier run of the last tokens; of equal runs, the latest."""
        longest, start = _SHORTEST_RUN - 1, len(tokens)
        for end in range(len(tokens) - 2, -1, -1):
            run = 0
            while run <= end and run < _LONG_RUN and tokens[end - run] == tokens[-1 - run]:
                run += 1
            if run > longest:
                longest, start = run, end + 1
        count = LONG_GUESS if self.long and longest == _LONG_RUN else min(SHORT_GUESS, longest - 1) * self.short
        return list(tokens[start : start + count])
