"""How many planted changes the check flags, and how many faithful paraphrases it passes.

    python -m tests.benchmarks.checking.run [tuning | held_out] [--misses]

In the data files a blank line ends a case. S is a source, C its context, Q the question and L the language; "+" is
a faithful sentence, and any other first word names the kind of change planted. A model wrote and labelled them.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engine.check.verdict import ENTAILED, Entailer, Source, Verdict, check_sentence, entailment

from engine.check.sources import choose, witnesses
from engine.check.words import read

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


def checked(case: Case, runtimes: Entailer | None) -> Verdict:
    return check_sentence(case.sentence, case.sources, runtimes, case.question, case.language)


def entailed(case: Case, runtimes: Entailer) -> Verdict:
    claim, question = read(case.sentence, case.language), read(case.question, case.language)
    chosen = choose(claim, question, witnesses(case.sources, case.language))
    return Verdict(entailment(read(case.sentence, "en"), chosen, runtimes)[0] >= ENTAILED)


def report(name: str, judge: Callable[[Case], Verdict], half: str, misses: bool) -> None:
    read.cache_clear()
    started = time.perf_counter()
    results = [(case, judge(case)) for case in cases(half)]
    each = (time.perf_counter() - started) / len(results)
    total = Counter(case.kind for case, _ in results)
    right = Counter(case.kind for case, verdict in results if verdict.supported == (case.kind == "+"))
    flagged, planted = right.total() - right["+"], total.total() - total["+"]
    print(f"{half} {name}: flagged {flagged}/{planted}, passed {right['+']}/{total['+']}, {each * 1000:.0f} ms each")
    if misses:
        for case, verdict in results:
            if verdict.supported != (case.kind == "+"):
                print(f"    {case.kind} {case.sentence} | {verdict.problem}")


def main() -> None:
    from engine.processes.offline import go_offline
    from engine.processes.runtimes import Runtimes
    from models.store.installed import ModelStore

    go_offline()
    runtimes = Runtimes(ModelStore())
    try:
        runtimes.warm(["entailer"])
        for half in [half for half in HALVES if half in sys.argv] or HALVES:
            report("alignment alone", lambda case: checked(case, None), half, misses=False)
            report("entailment alone", lambda case: entailed(case, runtimes), half, misses=False)
            report("both", lambda case: checked(case, runtimes), half, "--misses" in sys.argv)
    finally:
        runtimes.close()


if __name__ == "__main__":
    main()
