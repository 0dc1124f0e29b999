"""How many of an amendment's instructions are tied to the right clause. No model is needed. A model made the labels.

    python -m tests.benchmarks.amendments.run FOLDER... [--set first] [--misses]

The folders hold contracts from CUAD (Hendrycks et al. 2021, CC BY 4.0). docs/amendments.md says what counts as right.
A label names the amendment (`by`), the contract (`of`) and some words of the instruction (`says`). `clause` gives the
first and last words of the clause that it names, and `gone` those of what it takes out of force. Its `kind` is
"replaced", "changed", "new", "elsewhere" for a clause of another contract, or "free" if it names no clause.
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


def stretch(engine, label, key):
    if not (ends := label[key]):
        return []
    document = document_of(engine, label["of"])
    outline = engine.tools.open_documents.get(engine.library, document).outline
    quotes = [one.quote for one in located(document, outline)]
    first = next(at for at, one in enumerate(quotes) if ends[0] in one.text)
    last = next(at for at, one in enumerate(quotes) if at >= first and ends[-1] in one.text)
    return quotes[first : last + 1]


def is_right(changes, kind, clause, gone):
    if kind in ("free", "elsewhere"):
        return changes and not any(one.placed and one.old for one in changes)
    if kind == "new":
        return any(one.placed and one.kind == "insert" and not one.old for one in changes)
    for change in (one for one in changes if one.placed):
        own = [one for one in change.old if one.document.id == clause[0].document.id and not one.is_heading]
        if own and all(overlap(gone if change.place.itself else clause, [one]) for one in own):
            return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--set", choices=["first", "second"], default="second")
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
            kind, clause, gone = label["kind"], stretch(engine, label, "clause"), stretch(engine, label, "gone")
            right = is_right(changes, kind, clause, gone)
            stale = not all(amendments.doubt([one], None) for one in gone) or (
                clause and not amendments.doubt(clause, None)
            )
            marks = {"instructions": True, "listed": changes, "right": right, "could be ticked": stale}
            marks["read as current"] = not all(map(amendments.gone, gone))
            counts.update((group, mark) for group in (kind, "all") for mark in marks if marks[mark])
            if args.misses and (stale or not right):
                print(f"{label['says']}: {[one.does for one in changes]}{', could be ticked' * bool(stale)}")
    for group in dict.fromkeys(group for group, _ in sorted(counts)):
        print(f"{group}: " + ", ".join(f"{counts[group, mark]} {mark}" for mark in marks))
    print(f"The slowest family took {slowest:.2f} s.")


if __name__ == "__main__":
    main()
