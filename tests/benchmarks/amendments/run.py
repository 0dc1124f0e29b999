"""How many of an amendment's instructions are tied to the right clause. No model is needed. A model made the labels.

    python -m tests.benchmarks.amendments.run FOLDER... [--set tuned] [--misses]

The folders hold contracts from CUAD (Hendrycks et al. 2021, CC BY 4.0). docs/amendments.md says what counts as right.
A label names the amendment (`by`), some words of the instruction (`says`), and the first and last words of the clause
(`clause`) in the file that has it (`of`). A new clause has none. `gone` says that all of the clause goes out of force.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path

from engine.engine import Engine
from engine.matter.amendments import Amendments, overlap
from engine.matter.placing import located
from engine.processes.offline import go_offline
from models.store.installed import ModelStore

HERE = Path(__file__).parent


def text_of(quotes):
    return " ".join(" ".join(one.text for one in quotes).split())


def document_of(engine, pattern):
    (document,) = (one for one in engine.library.searchable().values() if Path(one.file).match(pattern))
    return document


def clause_of(engine, label):
    document = document_of(engine, label["of"])
    quotes = [one.quote for one in located(document, engine.tools.open_documents.get(engine.library, document).outline)]
    first = next(at for at, one in enumerate(quotes) if label["clause"][0] in one.text)
    last = next(at for at, one in enumerate(quotes) if at >= first and label["clause"][-1] in one.text)
    return quotes[first : last + 1]


def is_right(change, clause, label):
    if not clause:
        return change.placed and change.kind == "insert" and not change.old
    own = [one for one in change.old if one.document.id == clause[0].document.id and not one.is_heading]
    whole = change.place.itself and all(overlap(change.old, [one]) for one in clause)
    return change.placed and own and all(overlap(clause, [one]) for one in own) and whole == label["gone"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--set", choices=["tuned", "held_out"], default="held_out")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    go_offline()
    labels = list(map(json.loads, (HERE / f"{args.set}.jsonl").read_text(encoding="utf-8").splitlines()))
    patterns = {label[key] for label in labels for key in ("by", "of")}
    files = {file for folder in (*args.folders, HERE / "invented") for one in patterns for file in folder.glob(one)}
    counts = Counter()
    with tempfile.TemporaryDirectory() as tmp, Engine(Path(tmp, "library"), ModelStore(Path(tmp, "none"))) as engine:
        engine.indexer.start(watch=False)
        engine.indexer.add(sorted(files))
        engine.indexer.wait("searchable")
        amendments, slowest = Amendments(engine.tools), 0.0
        for label in labels:
            by, began = document_of(engine, label["by"]), time.perf_counter()
            changes = [one for one in amendments.around(by.id) if one.quotes[0].document.id == by.id]
            slowest = max(slowest, time.perf_counter() - began)
            changes = [one for one in changes if label["says"] in text_of(one.quotes)]
            clause = clause_of(engine, label) if label["clause"] else []
            right = any(is_right(one, clause, label) for one in changes)
            doubted = [bool(amendments.doubt([one], None)) for one in clause]
            stale = not all(doubted) if label["gone"] else bool(clause) and not any(doubted)
            kind = "replaced or deleted" if label["gone"] else "changed in part" if clause else "new"
            marks = {"instructions": True, "placed rightly": right, "listed": changes, "could be ticked": stale}
            counts.update((group, mark) for group in (kind, "all") for mark in marks if marks[mark])
            if args.misses and (stale or not right):
                print(f"{label['says']}: {[one.does for one in changes]}{', could be ticked' * stale}")
    for group in dict.fromkeys(group for group, _ in sorted(counts)):
        print(f"{group}: " + ", ".join(f"{counts[group, mark]} {mark}" for mark in marks))
    print(f"The slowest family took {slowest:.2f} s.")


if __name__ == "__main__":
    main()
