"""The chosen chat model's speed beside an earlier release, another program and llama-bench. See docs/performance.md."""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path
from statistics import median

from models.hardware import describe
from models.model import GGUF
from models.store.installed import ModelStore
from tests.benchmarks.speed.inputs import answerable
from tests.benchmarks.speed.processes import ROOT, watch

_RATES = {
    "reading": "Prompt tokens read a second",
    "writing": "Tokens written a second",
    "reading_by_processor": "Read, a second of processor time",
    "writing_by_processor": "Written, a second of processor time",
}
_LAYOUTS = {"llama-bench": [], "llama-bench, weights as in the file": ["--repack", "0"]}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.speed.beside", description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="folder for the libraries, which are reused")
    parser.add_argument("--questions", type=Path, required=True, help="folder with docs/ and questions.jsonl")
    parser.add_argument("--ask", type=int, default=30, metavar="N", help="questions put to each program; 0 for none")
    parser.add_argument("--turns", type=int, default=3, metavar="N", help="timings of reading and writing; 0 for none")
    parser.add_argument("--earlier", type=Path, metavar="CHECKOUT", help="of an earlier release")
    parser.add_argument("--earlier-llama", type=Path, metavar="FOLDER", help="llama.cpp's libraries as it built them")
    parser.add_argument("--peer", type=shlex.split, metavar="COMMAND", help="a program with our add and ask --batch")
    parser.add_argument("--llama-bench", type=Path, metavar="PROGRAM")
    return parser.parse_args()


def main() -> None:
    args, model = parse(), ModelStore().chosen("chat")
    if model is None:
        sys.exit("No chat model is installed.")
    checkouts = {"Stackroom": (ROOT, {})}
    if args.earlier:
        built = {"LLAMA_CPP_LIB_PATH": str(args.earlier_llama.resolve())} if args.earlier_llama else {}
        checkouts["Earlier"] = (args.earlier.resolve(), built)
    print(f"{model.name} on {describe().cores} cores; medians.", flush=True)

    turns: dict[str, list[dict]] = {}
    for _ in range(args.turns):  # They take turns, because a computer's speed drifts.
        for name, (checkout, environment) in checkouts.items():
            command = [sys.executable, Path(__file__).with_name("rates.py")]
            output, _ = watch(command, os.environ | environment | {"PYTHONPATH": str(checkout)})
            turns.setdefault(name, []).append(json.loads(output))
        for name, layout in _LAYOUTS.items() if args.llama_bench else ():
            turns.setdefault(name, []).append(bare(args.llama_bench.resolve(), model.folder / GGUF, layout))
    for key, title in _RATES.items() if turns else ():
        figures = {name: [turn.get(key) for turn in taken] for name, taken in turns.items()}
        print(compared(title, figures), flush=True)

    programs = {name: ([sys.executable, checkout / "main.py"], own) for name, (checkout, own) in checkouts.items()}
    if args.peer:
        programs["Peer"] = (args.peer, {})
    if args.ask:
        runs = {name: ask(command, os.environ | own, args, name) for name, (command, own) in programs.items()}
        print(compared("Seconds to the first word", {name: waits for name, (waits, _) in runs.items()}))
        print(compared("Peak memory in GB", {name: [peak / 1e9] for name, (_, peak) in runs.items()}))


def bare(program: Path, gguf: Path, layout: list[str]) -> dict[str, float]:
    """At its own defaults, but for the threads and the layout of the weights."""
    options = ["-m", gguf, "-p", "256", "-n", "32", "-r", "1", "-t", str(describe().cores), "-o", "json"]
    reading, writing = json.loads(watch([program, *options, *layout])[0])
    return {"reading": reading["avg_ts"], "writing": writing["avg_ts"]}


def ask(command: list, environment: dict, args: argparse.Namespace, name: str) -> tuple[list[float | None], int]:
    """Each question's wait, and the peak memory."""
    command = [*command, "--library", args.work.resolve() / name.lower()]
    watch([*command, "add", args.questions.resolve() / "docs"], environment)
    batch = "".join(json.dumps({"question": text}) + "\n" for text in answerable(args.questions, args.ask))
    output, peak = watch([*command, "ask", "--batch", "-", "--json"], environment, batch)
    return [json.loads(line)["seconds"].get("first_word") for line in output.splitlines()], peak


def compared(title: str, figures: dict[str, list]) -> str:
    """The first against each of the others, over the places where both have a figure."""
    (_, ours), *others = figures.items()
    known = [figure for figure in ours if figure is not None]
    lines = [f"{title}: {median(known):.3g} (n={len(known)})" if known else f"{title}: none"]
    for name, theirs in others:
        if pairs := [pair for pair in zip(ours, theirs, strict=True) if None not in pair]:
            own, other = map(median, zip(*pairs, strict=True))
            lines.append(f"  {name}: {other:.3g}; Stackroom's is {own / other:.2f} times that (n={len(pairs)})")
    return "\n".join(lines)


if __name__ == "__main__":
    main()
