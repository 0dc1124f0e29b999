import pytest

from engine.reader import probes
from engine.reader.read import Reading

EVERY = (*probes.FACTS, *probes.VERDICTS, *probes.HARD)


class Examinee:
    def __init__(self, missed):
        self._missed = {probe.question for probe in missed}

    def is_closed(self, question):
        return False

    def read(self, extracts, question, closed):
        probe = next(one for one in EVERY if one.question == question)
        wrong = "no" if probe.stance == "yes" else "yes"
        yield ""
        return Reading(wrong, 1.0) if question in self._missed else Reading(probe.stance, 1.0, (probe.wanted,))


@pytest.mark.parametrize(
    ("missed", "shown"),
    [
        (probes.FACTS[:2], (False, False, False, False)),
        (probes.VERDICTS[:2], (True, False, False, False)),
        (probes.VERDICTS[:1], (True, True, False, False)),
        (probes.HARD[:1], (True, True, True, False)),
        ((), (True, True, True, True)),
    ],
)
def test_each_stage_earns_its_own_trust(missed, shown):
    trust = probes.examined(Examinee(missed), "Any")
    assert (trust.reads, trust.judges, trust.ticks, trust.reach > 1) == shown


def test_the_smallest_model_may_write_but_not_judge_and_is_tested_once(runtimes, monkeypatch):
    trust = probes.trust(runtimes)
    assert (trust.reads, trust.ticks) == (True, False)
    monkeypatch.setattr(probes, "_known", {})
    monkeypatch.setattr(probes, "examined", None)
    assert probes.trust(runtimes) == trust
