"""Comparisons, questions about every document, notes and summaries, on real contracts. A model labelled them.

    python -m tests.benchmarks.plans.run CONTRACTS [--half first|second] [--kind KIND] [--library DIR] [--misses]

CONTRACTS is a folder with 24 contracts from CUAD (Hendrycks et al. 2021, CC BY 4.0), as contract-00.pdf and so on.
The second half was written after the work was done. docs/tables.md says what counts as right.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from engine.engine import Engine
from engine.processes.offline import go_offline
from engine.records import Done
from engine.search.records import Request


def file_of(number):
    return f"contract-{number:02}.pdf"


def holds(text, expected):
    """`expected` has its alternatives between bars."""
    return any(one in " ".join(text.split()).casefold() for one in expected.casefold().split("|"))


def is_right(case, answer):
    lines = answer.text.splitlines()
    if case["kind"] == "compare":
        said = {
            key: [line.partition(", from “")[0] for line in lines if file_of(int(key)) in line]
            for key in case["values"]
        }
        return all(holds(" ".join(said[key]), value) for key, values in case["values"].items() for value in values)
    if case["kind"] == "every":
        yes = {
            n
            for n in case["in"]
            for line in lines
            if line.startswith((f"- {file_of(n)}: Yes", f"- {file_of(n)}: Probably yes"))
        }
        return yes == set(case["yes"]) and all(file_of(n) in answer.text for n in case["in"])
    cited = answer.sentences and all(sentence.citations for sentence in answer.sentences)
    return bool(cited) and all(holds(answer.text, part) for part in case["parts"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contracts", type=Path)
    parser.add_argument("--half", choices=["first", "second"], default="second")
    parser.add_argument("--kind", choices=["compare", "every", "note", "summary"], action="append")
    parser.add_argument("--library", type=Path)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    go_offline()
    cases = map(json.loads, Path(__file__).with_name(f"{args.half}.jsonl").read_text(encoding="utf-8").splitlines())
    counts = Counter()
    with tempfile.TemporaryDirectory() as scratch, Engine(args.library or Path(scratch)) as engine:
        engine.indexer.start(watch=False)
        engine.indexer.add([args.contracts])
        engine.indexer.wait("complete")
        for case in (case for case in cases if not args.kind or case["kind"] in args.kind):
            scope = tuple(engine.library.resolve(file_of(n)).id for n in case["in"]) if "in" in case else None
            (answer,) = (one.answer for one in engine.ask(Request(case["question"], scope)) if isinstance(one, Done))
            right = is_right(case, answer)
            ticked = bool(answer.sentences) and all(one.support == "supported" for one in answer.sentences)
            marks = {"asked": True, "right": right, "ticked": ticked, "ticked and right": ticked and right}
            counts.update((kind, mark) for kind in (case["kind"], "all") for mark in marks if marks[mark])
            if args.misses and not right:
                print(
                    case["question"], *(f"    {line[:200]}" for line in answer.text.splitlines()), sep="\n", flush=True
                )
    for kind in sorted({kind for kind, _ in counts}, key=lambda kind: kind == "all"):
        print(
            f"{kind}: {counts[kind, 'right']} of {counts[kind, 'asked']} right; "
            f"{counts[kind, 'ticked and right']} of {counts[kind, 'ticked']} ticked answers right"
        )


if __name__ == "__main__":
    main()
