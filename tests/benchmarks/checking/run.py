"""How many planted changes the check flags, and how many faithful paraphrases it passes.

    python -m tests.benchmarks.checking.run [tuning | held_out] [--misses]

In the data files a blank line ends a case. S is a source, C its context, Q the question and L the language; "+" is
a faithful sentence, and any other first word names the kind of change planted. A model wrote and labelled them.
"""

import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from engine.check.sources import Source
from engine.check.words import read
from engine.check.written import Tie, tie
from engine.processes.offline import go_offline
from engine.processes.runtimes import Runtimes
from models.store.installed import ModelStore

HALVES = ("tuning", "held_out")


@dataclass(frozen=True)
class Case:
    kind: str
    sentence: str
    sources: tuple[Source, ...]
    question: str
    language: str


def cases(half: str) -> list[Case]:
    found = []
    for block in Path(__file__).with_name(f"{half}.txt").read_text(encoding="utf-8").strip().split("\n\n"):
        lines = [tuple(line.split(" ", 1)) for line in block.splitlines()]
        given = dict(lines)
        sources = tuple(Source(text, given.get("C", "")) for mark, text in lines if mark == "S")
        found += [
            Case(mark, text, sources, given.get("Q", ""), given.get("L", "en"))
            for mark, text in lines
            if mark not in ("S", "C", "Q", "L")
        ]
    return found


def checked(case: Case, runtimes: Runtimes) -> Tie:
    return tie(case.sentence, case.sources, runtimes, case.question, case.language)


def report(runtimes: Runtimes, half: str, misses: bool) -> None:
    read.cache_clear()
    started = time.perf_counter()
    results = [(case, checked(case, runtimes)) for case in cases(half)]
    each = (time.perf_counter() - started) / len(results)
    wrong = [(case, found) for case, found in results if (found.standing == "confirmed") != (case.kind == "+")]
    total, missed = (Counter(case.kind == "+" for case, _ in some) for some in (results, wrong))
    flagged, passed = (f"{total[kind] - missed[kind]}/{total[kind]}" for kind in (False, True))
    print(f"{half}: flagged {flagged}, passed {passed}, {each * 1000:.0f} ms each")
    for case, found in wrong if misses else ():
        print(f"    {case.kind} {case.sentence} | {found.problem}")


def main() -> None:
    go_offline()
    runtimes = Runtimes(ModelStore())
    try:
        for half in [half for half in HALVES if half in sys.argv] or HALVES:
            report(runtimes, half, "--misses" in sys.argv)
    finally:
        runtimes.close()


if __name__ == "__main__":
    main()
