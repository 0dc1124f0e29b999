"""Questions that need more than one look-up, on real contracts and filings. A model wrote and labelled them.

    python -m tests.benchmarks.plans.run CONTRACTS FILINGS [--half first] [--kind KIND] [--libraries DIR] [--misses]

CONTRACTS is a folder with 24 contracts from CUAD (Hendrycks et al. 2021, CC BY 4.0), as contract-00.pdf and so on.
FILINGS has the companies' annual reports, named as in FinanceBench (Islam et al. 2023). The amendments are invented.
The second half was written after the work was done. docs/tables.md says what counts as right.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

from engine.engine import Engine
from engine.processes.offline import go_offline
from engine.records import Done
from engine.search.records import Request

HERE = Path(__file__).parent
KINDS = ("compare", "every", "amendment", "rows", "sum", "library", "note", "summary")


def file_of(number):
    return f"contract-{number:02}.pdf"


def holds(text, expected):
    """`expected` has its alternatives between bars. A number is not found inside a longer one."""
    wanted = "|".join(map(re.escape, expected.split("|")))
    return bool(re.search(rf"(?<!\d)(?<!\d[.,])(?:{wanted})(?!,?\d)", " ".join(text.split()), re.I))


def is_right(case, answer):
    lines = answer.text.splitlines()
    if "head" in case:
        return bool(answer.sentences) and all(holds(answer.sentences[0].text, part) for part in case["head"])
    if "values" in case:
        said = {
            key: [line.partition(", from “")[0] for line in lines if file_of(int(key)) in line]
            for key in case["values"]
        }
        return all(holds(" ".join(said[key]), value) for key, values in case["values"].items() for value in values)
    if "yes" in case:
        yes = {
            n
            for n in case["in"]
            for line in lines
            if line.startswith((f"- {file_of(n)}: Yes", f"- {file_of(n)}: Probably yes"))
        }
        return yes == set(case["yes"]) and all(file_of(n) in answer.text for n in case["in"])
    drafted = case["kind"] in ("note", "summary")
    cited = not drafted or (answer.sentences and all(sentence.citations for sentence in answer.sentences))
    return bool(cited) and all(holds(answer.text, part) for part in case["parts"])


def answers(cases, args, scratch):
    filings = [args.filings / case["filing"] for case in cases if "filing" in case]
    libraries = {
        "contracts": [args.contracts],
        "amended": [args.contracts, HERE.parent / "amendments" / "invented"],
        "filings": filings,
    }
    for name, paths in libraries.items():
        if not (own := [case for case in cases if library_of(case) == name]):
            continue
        with Engine((args.libraries or scratch) / name) as engine:
            engine.indexer.start(watch=False)
            engine.indexer.add(list(dict.fromkeys(paths)))
            engine.indexer.wait("complete")
            for case in own:
                files = [case["filing"]] if "filing" in case else map(file_of, case.get("in", ()))
                scope = tuple(engine.library.resolve(file).id for file in files) or None
                events = engine.ask(Request(case["question"], scope))
                yield from ((case, one.answer) for one in events if isinstance(one, Done))


def library_of(case):
    return "filings" if "filing" in case else "amended" if case["kind"] == "amendment" else "contracts"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contracts", type=Path)
    parser.add_argument("filings", type=Path)
    parser.add_argument("--half", choices=["first", "second"], default="second")
    parser.add_argument("--kind", choices=KINDS, action="append")
    parser.add_argument("--libraries", type=Path, help="keep the libraries here, for the next run")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    go_offline()
    cases = map(json.loads, (HERE / f"{args.half}.jsonl").read_text(encoding="utf-8").splitlines())
    cases, counts = [case for case in cases if case["kind"] in (args.kind or KINDS)], Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for case, answer in answers(cases, args, Path(scratch)):
            right = is_right(case, answer)
            ticked = bool(answer.sentences) and all(one.support == "supported" for one in answer.sentences)
            marks = {"asked": True, "right": right, "ticked": ticked, "ticked and right": ticked and right}
            counts.update((kind, mark) for kind in (case["kind"], "all") for mark in marks if marks[mark])
            if args.misses and not right:
                said = (f"    {line[:240]}" for line in answer.text.splitlines())
                print(f"{case['question']} ({'ticked' if ticked else 'no tick'})", *said, sep="\n", flush=True)
    for kind in (kind for kind in (*KINDS, "all") if counts[kind, "asked"]):
        print(
            f"{kind}: {counts[kind, 'right']} of {counts[kind, 'asked']} right; "
            f"{counts[kind, 'ticked and right']} of {counts[kind, 'ticked']} ticked answers right"
        )


if __name__ == "__main__":
    main()
