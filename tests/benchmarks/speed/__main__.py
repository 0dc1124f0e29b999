"""Stackroom beside LlamaIndex and a plain pipeline. docs/performance.md gives the method."""

import argparse
import json
import sys
import time
from dataclasses import asdict
from pathlib import Path

from engine.processes.offline import go_offline
from models.hardware import describe
from models.model import ROLES
from models.store.installed import ModelStore
from models.version import VERSION
from tests.benchmarks.speed import indexing, latency, million, processes, table, window

GROUPS = {
    "index": indexing.stackroom,
    "peers": indexing.peers,
    "tenth": indexing.tenth,
    "files": indexing.small_files,
    "latency": latency.questions,
    "start": latency.after_starting,
    "cells": latency.cells,
    "busy": latency.while_indexing,
    "summary": latency.summary,
    "tokens": latency.tokens,
    "launch": window.launch,
    "window": window.under_load,
    "million": million.passages,
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.speed", description=__doc__)
    parser.add_argument(
        "steps",
        nargs="+",
        choices=["setup", *GROUPS, "all", "table"],
        help="setup installs LlamaIndex; table prints the result; the others each measure a group of rows",
    )
    parser.add_argument("--work", type=Path, required=True, help="folder for libraries, the peer and result.json")
    parser.add_argument("--documents", type=Path, help="folder of documents to index")
    parser.add_argument("--questions", type=Path, help="folder with docs/ and questions.jsonl, as for eval")
    parser.add_argument("--ask", type=int, default=30, metavar="N", help="questions for the latency rows")
    parser.add_argument("--column", action="append", dest="columns", metavar="HEADING", help="of the table; give six")
    parser.add_argument("--llama-bench", type=Path, metavar="PROGRAM")
    parser.add_argument("--fraction", type=float, default=1.0, help="peers index this share of the pages")
    parser.add_argument("--files", type=int, default=10_000, help="small files, against a tenth as many")
    parser.add_argument("--passages", type=int, default=1_000_000, help="against a fiftieth as many")
    parser.add_argument("--seconds", type=float, default=60, help="the least time that the window is watched")
    args = parser.parse_args()
    if not 0 < args.fraction <= 1:
        parser.error("--fraction must be above 0 and at most 1")
    args.steps = [name for step in args.steps for name in ([*GROUPS, "table"] if step == "all" else [step])]
    needs = {
        "documents": {"index", "peers", "tenth", "busy", "summary", "window", "million"},
        "questions": {"latency", "start", "cells", "busy", "launch", "window", "million"},
        "llama_bench": {"tokens"},
    }
    for flag, steps in needs.items():
        if getattr(args, flag):
            setattr(args, flag, getattr(args, flag).resolve())
        elif wanting := steps.intersection(args.steps):
            parser.error(f"--{flag.replace('_', '-')} is needed for {', '.join(sorted(wanting))}")
    if "cells" in args.steps and not args.columns:
        parser.error("--column is needed for cells")
    args.work = args.work.resolve()
    return args


def main() -> None:
    args = parse()
    args.work.mkdir(parents=True, exist_ok=True)
    go_offline()
    file = args.work / "result.json"
    for step in args.steps:
        result = json.loads(file.read_text()) if file.exists() else {}
        if step == "setup":
            processes.install_llamaindex(args.work)
        elif step == "table":
            print(table.markdown(result))
        else:
            began = time.perf_counter()
            figures = GROUPS[step](args)
            print(f"{step} ({time.perf_counter() - began:.0f} s): {json.dumps(figures)}", file=sys.stderr)
            models = [model.name for model in map(ModelStore().chosen, ROLES) if model]
            result[step] = figures | {"setting": {"version": VERSION, "models": models, **asdict(describe())}}
            file.write_text(json.dumps(result, indent=1))


if __name__ == "__main__":
    main()
