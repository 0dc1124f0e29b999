"""Tokens read and written a second by the Stackroom on the path, of whichever release. Prints JSON."""

import json
import random
import tempfile
import time
from pathlib import Path

import psutil

_STORY = [{"role": "user", "content": "Write a long story about a lighthouse keeper."}]
_WORDS = ("the", "rent", "is", "due", "on", "each", "first", "day", "and", "paid", "by", "bank", "to", "owner")


def clocks() -> tuple[float, float]:
    """The time of day, and the processor time of the workers."""
    return time.perf_counter(), sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def rates(tokens: int, began: tuple[float, float], ended: tuple[float, float]) -> list[float]:
    return [tokens / (end - start) for start, end in zip(began, ended, strict=True)]


def main(read: int = 256, written: int = 32) -> None:
    from engine.engine import Engine

    with tempfile.TemporaryDirectory() as library, Engine(Path(library)) as engine:
        runtimes = engine.runtimes
        list(runtimes.generate(_STORY, 2))
        pieces = [(piece, clocks()) for piece in runtimes.generate(_STORY, written)]
        whole, first = runtimes.count_tokens(["".join(piece for piece, _ in pieces), pieces[0][0]])
        writing = rates(whole - first, pieces[0][1], pieces[-1][1])
        text = " ".join(random.Random(0).choices(_WORDS, k=read))
        began = clocks()
        list(runtimes.generate([{"role": "user", "content": text}], 1))
        ended = clocks()
        reading = rates(runtimes.count_tokens([text])[0], began, ended)
    names = ("reading", "reading_by_processor", "writing", "writing_by_processor")
    print(json.dumps(dict(zip(names, reading + writing, strict=True))))


if __name__ == "__main__":
    main()
