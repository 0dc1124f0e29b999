"""Scores the choice of operation on a file of requests, and prints each miss.

    python -m tests.benchmarks.requests.run FILE [--no-chat]

Each line of FILE is a JSON object with "request", "follows" (there is an earlier answer), "operation" and "language".
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import msgspec

from engine.plan.operations import guessed, settled
from engine.processes.offline import go_offline
from engine.processes.runtimes import Runtimes
from engine.reader.read import Reader
from engine.records import Operation
from models.store.installed import ModelStore


class Case(msgspec.Struct):
    request: str
    operation: Operation
    follows: bool = False
    language: str = "en"


def score(cases: list[Case], runtimes: Runtimes, chat: bool) -> dict[str, Counter]:
    counts: dict[str, Counter] = defaultdict(Counter)
    for case in cases:
        guess = first = guessed(case.request, case.follows, runtimes)
        if chat and not first.sure:
            guess = settled(first, case.request, case.follows, Reader(runtimes))
        right = guess.operation == case.operation
        if not right:
            print(f"{case.operation} taken for {guess.operation}, sure={guess.sure}: {case.request!r}")
        marks = {
            "requests": True,
            "right": right,
            "right and sure": right and guess.sure,
            "wrong and sure": not right and guess.sure,
            "right at first": first.operation == case.operation,
            "in doubt at first": not first.sure,
        }
        for group in ("all", case.language):
            counts[group].update({name: int(mark) for name, mark in marks.items()})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--no-chat", action="store_true", help="score the classifier alone")
    arguments = parser.parse_args()
    try:
        cases = msgspec.json.Decoder(Case).decode_lines(arguments.file.read_bytes())
    except (OSError, msgspec.MsgspecError) as error:
        parser.error(f"{arguments.file} cannot be read: {error}. See --help for its form.")
    go_offline()
    runtimes = Runtimes(ModelStore())
    try:
        for group, count in score(cases, runtimes, runtimes.has("chat") and not arguments.no_chat).items():
            print(f"{group}: " + ", ".join(f"{number} {name}" for name, number in count.items()))
    finally:
        runtimes.close()


if __name__ == "__main__":
    main()
