"""Thirty records from one template, with similar names and some values absent. No answer may come from another's.

python -m tests.benchmarks.records.run [files | one-file] [--quotes-only]
"""

import random
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from engine.engine import Engine
from engine.processes.offline import go_offline
from engine.records import Done
from engine.search.records import Request

LAYOUTS = ("files", "one-file")
_FIRST, _LAST = ("Anna", "Anne", "Hanna", "Julia", "Julian"), ("Berg", "Borg", "Bergman", "Larsen", "Larson", "Carlsen")
FIELDS = {
    "locker": ("Locker number: {}", "What is the locker number of {}?"),
    "dose": ("The patient takes {} mg of sertraline each morning.", "How much sertraline does {} take?"),
    "weight": ("Weight at the last visit was {} kg.", "What did {} weigh at the last visit?"),
}


@dataclass(frozen=True)
class Record:
    name: str
    values: dict[str, str]  # No two are alike, so a value shows whose record it came from.

    @property
    def text(self) -> str:
        lines = [FIELDS[field][0].format(value) for field, value in self.values.items()]
        return "\n\n".join(["Clinic record", f"Patient: {self.name}", *lines, "Next review in the spring."])


def records() -> list[Record]:
    chance = random.Random(4)
    names = [" ".join(parts) for parts in product(_FIRST, _LAST)]
    chance.shuffle(names)
    return [
        Record(
            name,
            {
                field: value
                for field, value in zip(FIELDS, (f"{700 + 7 * n}", f"{110 + 3 * n}", f"{55 + n}.4"), strict=True)
                if chance.random() > 0.25
            },
        )
        for n, name in enumerate(names)
    ]


def questions() -> list[tuple[str, str]]:
    """One for each record, every absent value, and three about people who have no record."""
    asked = [(record.name, list(FIELDS)[n % len(FIELDS)]) for n, record in enumerate(records())]
    asked += [(record.name, field) for record in records() for field in FIELDS if field not in record.values]
    return list(dict.fromkeys([*asked, *zip(("Anna Bergen", "Julie Larsen", "Hanna Carlson"), FIELDS, strict=True)]))


def index(engine: Engine, layout: str, folder: Path) -> None:
    texts = [record.text for record in records()]
    paths = []
    for n, text in enumerate(texts if layout == "files" else ["\n\n".join(texts)]):
        paths.append(folder / f"scan{n:04}.txt")
        paths[-1].write_text(text, encoding="utf-8")
    engine.indexer.start(watch=False)
    engine.indexer.add(paths)
    assert engine.indexer.wait("complete", 600)


def outcomes(engine: Engine, asked: Sequence[tuple[str, str]], quotes_only: bool) -> list[tuple[str, str, str]]:
    """Each question's outcome, with the question and the answer. Quotes marked unsure are not an answer."""
    results = []
    for name, field in asked:
        question = FIELDS[field][1].format(name)
        answer = next(e.answer for e in engine.ask(Request(question), quotes_only) if isinstance(e, Done))
        own = next((record.values.get(field) for record in records() if record.name == name), None)
        others = [value for record in records() if record.name != name for value in record.values.values()]
        if answer.status == "not_found" or answer.reason == "unsure":
            outcome = "missed" if own else "rightly withheld"
        elif any(value in answer.text for value in others):
            outcome = "wrong record"
        else:
            outcome = "right" if own and own in answer.text else "beside the point"
        results.append((outcome, question, answer.text))
    return results


def main() -> None:
    go_offline()
    for layout in [layout for layout in LAYOUTS if layout in sys.argv] or LAYOUTS:
        with tempfile.TemporaryDirectory() as folder, Engine(Path(folder, "library")) as engine:
            index(engine, layout, Path(folder))
            results = outcomes(engine, questions(), "--quotes-only" in sys.argv)
        for result in results:
            if not result[0].startswith("right"):
                print("   ", *result, sep=" | ")
        print(layout, dict(Counter(outcome for outcome, _, _ in results)), "of", len(results), flush=True)


if __name__ == "__main__":
    main()
