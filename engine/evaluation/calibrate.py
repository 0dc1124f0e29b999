"""Refits the decisions for the chosen models from folders of labelled questions (docs/quality.md)."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from engine.engine import Engine
from engine.evaluation.fitting import Example, fit, report, save
from engine.evaluation.scoring import Labelled, read_questions
from engine.evidence.decisions import observing
from engine.search.records import Request

_FEWEST_EXAMPLES = 20


def _on_topic(labelled: Labelled) -> bool | None:
    return {None: True, "off-topic": False}.get(labelled.unanswerable or None)  # type: ignore[arg-type]


# For each decision, up to any colon in its name: whether it should have said yes. None if unknown.
_LABELS: dict[str, Callable[[Labelled], bool | None]] = {
    "on topic": _on_topic,
    "answerable": lambda labelled: not labelled.unanswerable,
}


def _examples(engine: Engine, folder: Path) -> Iterator[tuple[str, str, Example]]:
    questions = read_questions(folder)
    engine.indexer.start(watch=False)
    engine.indexer.add([folder / "docs"])
    engine.indexer.wait("complete")
    for line, labelled in questions:
        scope = tuple(engine.library.resolve(name).id for name in labelled.names) if labelled.names else None
        request = Request(labelled.question, scope, labelled.history or ())
        with observing() as seen:
            list(engine.ask(request, quotes_only=True))
        document = next(iter((*(labelled.names or ()), *(place.file for place in labelled.evidence))), str(line))
        for one in seen:
            if (label := _LABELS[one.decision.partition(":")[0]](labelled)) is not None:
                yield one.decision, one.models, Example(one.signals, label, f"{folder.name}/{document}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each with docs/ and questions.jsonl")
    parser.add_argument("--only", action="append", help="refit just this decision; may be repeated")
    parser.add_argument("--libraries", type=Path, help="keep each folder's library here, for the next run")
    args = parser.parse_args()
    found: dict[tuple[str, str], list[Example]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for folder in args.folders:
            with Engine(Path(args.libraries or scratch) / folder.resolve().name) as engine:
                for decision, models, example in _examples(engine, folder):
                    found[decision, models].append(example)
    for (decision, models), examples in sorted(found.items()):
        if args.only and decision not in args.only:
            continue
        varied = len({one.label for one in examples}) > 1 < len({one.group for one in examples})
        if len(examples) < _FEWEST_EXAMPLES or not varied:
            print(f"{decision} ({models}): needs {_FEWEST_EXAMPLES} examples, of both kinds, from several documents.")
            continue
        print(f"{decision} ({models}): {report(examples)}")
        save(decision, models, fit(examples))


if __name__ == "__main__":
    main()
