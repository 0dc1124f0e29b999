import random
from types import SimpleNamespace

import pytest

from engine.evaluation.fitting import Example, fit, held_out_chances
from engine.evidence import decisions
from engine.evidence.decisions import Decision, Fit


def examples(bias):
    draw = random.Random(3)
    values = [(draw.gauss(0, 2), draw.gauss(0, 2)) for _ in range(600)]
    chances = [1 / (1 + 2.718 ** -(bias + telling)) for telling, _ in values]
    return [
        Example({"telling": telling, "noise": noise}, draw.random() < chance, str(at % 20))
        for at, ((telling, noise), chance) in enumerate(zip(values, chances, strict=True))
    ]


def test_a_fit_finds_the_signal_that_tells():
    fitted = fit(examples(2.0))
    assert fitted.weights == pytest.approx({"telling": 1.0, "noise": 0.0}, abs=0.25)
    assert fitted.bias == pytest.approx(2.0, abs=0.4)


def test_what_only_its_own_document_knows_does_not_pass_for_skill():
    leaking = [Example({str(group): 1.0}, group % 2 == 0, str(group)) for group in range(40) for _ in range(20)]
    passed = [(chance > 0.5) == one.label for chance, one in zip(held_out_chances(leaking), leaking, strict=True)]
    assert sum(passed) <= 0.6 * len(passed)


def test_a_model_without_a_fit_is_trusted_less(monkeypatch):
    monkeypatch.setattr(decisions, "fits", lambda: {"sure": {"known": Fit(0.0, {"score": 1.0})}})
    known, new = (SimpleNamespace(chosen=lambda _, name=name: SimpleNamespace(name=name)) for name in ("known", "new"))
    sure = Decision("sure", ("reranker",))
    assert 0.5 < sure.chance(new, {"score": 3.0}) < sure.chance(known, {"score": 3.0})
