from dataclasses import replace

import platformdirs
import pytest

from engine.processes import measuring
from engine.processes.measuring import measure_speed
from engine.processes.workers import WorkerLost
from models import speed
from models.hardware import Hardware, Speed
from models.store.installed import ModelStore


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")


def test_a_real_measurement_needs_no_model_and_gives_every_writer_a_wait(tmp_path):
    store = ModelStore(tmp_path / "none")
    assert not any(offer.wait_seconds for offer in store.offers())
    assert measure_speed() == speed.measured()
    waits = [offer.wait_seconds for offer in store.offers() if offer.role == "chat"]
    assert waits == sorted(waits, reverse=True) and waits[-1] > 0
    assert not store.folder.exists()


def test_only_a_disturbed_figure_is_measured_again_and_a_worse_one_does_not_replace_it(monkeypatch):
    results = [Speed(50, 1, False), Speed(30, 1, False), Speed(90, 1), Speed(80, 1)]
    monkeypatch.setattr(measuring, "_measure", lambda device: results.pop(0))
    asked = [{}, {}, {"insist": True}, {"insist": True}, {"insist": True}, {"afresh": True}]
    assert [measure_speed(**how).speed.cpu for how in asked] == [50, 50, 50, 90, 90, 80]


def test_a_figure_holds_for_one_computer_and_a_damaged_one_for_none(monkeypatch, tmp_path):
    speed.remember(Speed(50, 1))
    with monkeypatch.context() as patch:
        other = replace(speed.describe(), cores=99)
        patch.setattr(speed, "describe", lambda: other)
        assert speed.measured().speed is None
    assert speed.measured().speed.cpu == 50
    for damage in ("{", '{"cpu": 0}', '{"cpu": 5, "threads": -3}'):
        next((tmp_path / "cache").iterdir()).write_text(damage)
        assert speed.measured().speed is None


def test_vulkans_memory_comes_with_the_speed_and_a_failing_card_leaves_the_processor(monkeypatch):
    monkeypatch.setattr(speed, "describe", lambda: Hardware(4, 16 << 30, "Vulkan"))
    monkeypatch.setattr(measuring, "_measure", lambda device: Speed(100, 4, gpu=5000, gpu_memory=8 << 30))
    assert measure_speed().gpu_memory == 8 << 30

    def card_fails(device):
        if device != "cpu":
            raise WorkerLost("The driver crashed.")
        return Speed(100, 4)

    monkeypatch.setattr(measuring, "_measure", card_fails)
    assert measure_speed(afresh=True).gpu_memory == 0


def test_a_card_that_did_not_answer_is_timed_again(monkeypatch):
    monkeypatch.setattr(speed, "describe", lambda: Hardware(4, 16 << 30, "CUDA", 8 << 30))
    results = [Speed(100, 4), Speed(90, 4, False, gpu=5000), Speed(100, 4, gpu=6000), Speed(100, 4, gpu=7000)]
    monkeypatch.setattr(measuring, "_measure", lambda device: results.pop(0))
    asked = [False, False, True, True, True]
    assert [measure_speed(insist).speed.gpu for insist in asked] == [0, 0, 5000, 6000, 6000]
