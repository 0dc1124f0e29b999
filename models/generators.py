"""For generators that report as they work, and then return their result."""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")


def silently(work: Generator[object, None, Result]) -> Result:
    while True:
        try:
            next(work)
        except StopIteration as finished:
            return finished.value
