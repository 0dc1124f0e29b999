"""Lets long work inside a worker show that it is getting on, so that it is not taken for a hang."""

import ctypes

steps = ctypes.c_uint32()  # A worker replaces this with memory that its parent reads. Elsewhere nobody looks.


def advance() -> None:
    """Call for each row, block or passage. Never in a loop that bad input could keep going for ever."""
    steps.value += 1
