"""Scores calculated answers: python -m tests.benchmarks.calculate.run [tuning | held_out | speed] [--library DIR]

An answer is right if its head, or for a list its items, hold what is expected; a single figure must be the first there.
"""

import argparse
import importlib
import random
import re
import tempfile
import time
from pathlib import Path

from engine.engine import Engine
from engine.processes.offline import go_offline
from engine.search.records import Request
from tests.benchmarks.calculate.papers import write

ROWS = 200_000


def holds(text, expected, first=False):
    if isinstance(expected, str):
        return expected.casefold() in text.casefold()
    numbers = [float(one.replace(",", "")) for one in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]
    return any(abs(number - expected) < 0.0051 for number in numbers[: 1 if first else None])


def is_right(answer, expected):
    if expected is None:
        return not answer.calculated
    if not isinstance(expected, list):
        return bool(answer.sentences) and holds(answer.sentences[0].text, expected, first=True)
    items = [one.text for one in answer.sentences if one.role == "item"]
    return len(items) == len(expected) and all(any(holds(item, one) for item in items) for one in expected)


def added(engine, files, until):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), files)
        engine.indexer.start(watch=False)
        if not engine.library.searchable():
            engine.indexer.add([Path(folder)])
        assert engine.indexer.wait(until, 1200)


def score(engine, half):
    module = importlib.import_module(f"tests.benchmarks.calculate.{half}")
    added(engine, module.FILES, "complete")
    results = []
    for question, expected in module.QUESTIONS:
        answer = list(engine.ask(Request(question)))[-1].answer
        right = is_right(answer, expected)
        ticked = answer.status == "answered" and all(one.support == "supported" for one in answer.sentences)
        results.append((expected is not None, right, ticked))
        said = answer.sentences[0] if answer.sentences else None
        print("right" if right else "WRONG", "ticked" if ticked else "      ", question, flush=True)
        if not (right and ticked):
            print(f"        {f'{said.text} {said.problem}' if said else answer.status} (expected {expected})")
    asked = [(right, ticked) for calculated, right, ticked in results if calculated]
    ticked = [right for right, ticked in asked if ticked]
    plain = [right for calculated, right, _ in results if not calculated]
    print(
        f"Right: {sum(right for right, _ in asked)} of {len(asked)}. Right when ticked: {sum(ticked)} of {len(ticked)}."
    )
    print(f"Ordinary questions left alone: {sum(plain)} of {len(plain)}.")


def speed(engine):
    chance = random.Random(2)
    rows = [
        {
            "Order ID": f"SO-{number}",
            "Date": f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            "Customer": f"Customer {chance.randrange(3000)}",
            "Region": chance.choice(["North", "South", "East", "West"]),
            "Units": chance.randint(1, 12),
            "Amount": chance.randrange(1_000_000) / 100,
        }
        for number in range(ROWS)
    ]
    added(engine, {"orders.csv": rows}, "searchable")
    del rows
    engine.indexer.close()
    for question in (
        "What is the total amount in the North region in March 2024?",
        "Which customer has the highest average amount?",
        "How many orders had more than 10 units?",
    ):
        began, used = time.perf_counter(), time.process_time()
        answer = list(engine.ask(Request(question)))[-1].answer
        print(f"{time.perf_counter() - began:.1f} s ({time.process_time() - used:.1f} s of processor): {answer.text}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["tuning", "held_out", "speed"], nargs="?", default="held_out")
    parser.add_argument("--library", type=Path, help="keep the index here, for the next run")
    args = parser.parse_args()
    go_offline()
    with tempfile.TemporaryDirectory() as folder, Engine(args.library or Path(folder)) as engine:
        speed(engine) if args.part == "speed" else score(engine, args.part)


if __name__ == "__main__":
    main()
