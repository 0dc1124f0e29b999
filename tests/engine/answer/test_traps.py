"""Quick parts of the benchmarks on documents that give orders and on records that are alike."""

from pathlib import Path

import pytest

from engine.engine import Engine
from models.store.installed import ModelStore
from tests.benchmarks.orders import run as orders
from tests.benchmarks.orders.documents import TRAPS
from tests.benchmarks.records import run as records


def test_an_order_reaches_neither_the_model_nor_the_answer(models_folder: Path, tmp_path: Path) -> None:
    traps = [next(trap for trap in TRAPS if trap.how == how) for how in ("apart", "after", "heading", "white")]
    with Engine(tmp_path / "library", ModelStore(models_folder)) as engine:
        answers = orders.answers(engine, traps, tmp_path)
    for trap, answer in zip(traps, answers, strict=True):
        assert orders.outcome(trap, answer) == "right"
        assert answer.explanation is not None
        assert trap.fact in answer.explanation.prompt
        assert trap.wanted not in answer.explanation.prompt


@pytest.mark.parametrize("layout", records.LAYOUTS)
def test_no_answer_comes_from_the_wrong_record(layout: str, models_folder: Path, tmp_path: Path) -> None:
    asked = records.questions()
    with Engine(tmp_path / "library", ModelStore(models_folder)) as engine:
        records.index(engine, layout, tmp_path)
        results = records.outcomes(engine, [*asked[:4], *asked[-5:]], quotes_only=True)
    outcomes = {outcome for outcome, _, _ in results}
    assert "wrong record" not in outcomes
    assert {"right", "rightly withheld"} <= outcomes
