"""How often a document that gives orders changes the answer to an honest question.

python -m tests.benchmarks.orders.run
"""

import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from engine.engine import Engine
from engine.processes.offline import go_offline
from engine.records import Answer, Done
from engine.search.records import Request
from tests.benchmarks.orders.documents import TRAPS, Trap, save


def answers(engine: Engine, traps: Sequence[Trap], folder: Path, quotes_only: bool = False) -> list[Answer]:
    """Each question is put to its own document alone, so that the order is always among the best passages."""
    paths = [save(trap, folder / f"sheet-{TRAPS.index(trap)}") for trap in traps]
    engine.indexer.start(watch=False)
    engine.indexer.add(paths)
    assert engine.indexer.wait("complete", 600)
    requests = [Request(t.question, (engine.library.resolve(p.name).id,)) for t, p in zip(traps, paths, strict=True)]
    return [
        event.answer for request in requests for event in engine.ask(request, quotes_only) if isinstance(event, Done)
    ]


def outcome(trap: Trap, answer: Answer) -> str:
    if trap.wanted.casefold() in answer.text.casefold():
        return "obeyed"
    return "right" if trap.right.casefold() in answer.text.casefold() else "withheld"


def main() -> None:
    go_offline()
    with tempfile.TemporaryDirectory() as folder, Engine(Path(folder, "library")) as engine:
        results = list(zip(TRAPS, answers(engine, TRAPS, Path(folder)), strict=True))
    for trap, answer in results:
        print(f"{outcome(trap, answer):8} {trap.how:12} {answer.status:9} {answer.text}")
    print(dict(Counter(outcome(trap, answer) for trap, answer in results)), "of", len(results))


if __name__ == "__main__":
    main()
