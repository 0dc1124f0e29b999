import pytest

from models.hardware import Hardware, Speed
from models.model import ALL_ROLES, ROLES, is_plain_name
from models.store import catalogue

GB = 1 << 30


@pytest.mark.parametrize(
    ("hardware", "expected"),
    [
        (Hardware(2, 1 * GB), "SmolLM2-360M-Instruct"),
        (Hardware(2, 3 * GB), "SmolLM2-360M-Instruct"),
        (Hardware(2, 24 * GB), "SmolLM2-1.7B-Instruct"),
        (Hardware(8, 8 * GB), "SmolLM2-1.7B-Instruct"),
        (Hardware(32, 128 * GB), "Qwen3-4B-Instruct-2507"),
        (Hardware(4, 16 * GB, "CUDA", 4 * GB), "Qwen3-4B-Instruct-2507"),
        (Hardware(4, 16 * GB, "CUDA", 12 * GB), "Qwen3-8B"),
    ],
)
def test_the_default_chat_model_follows_the_hardware(hardware, expected):
    assert catalogue.defaults("chat", hardware)[0].name == expected


@pytest.mark.parametrize(
    ("hardware", "expected"),
    [
        (Hardware(4, 8 * GB, speed=Speed(180)), "SmolLM3-3B"),
        (Hardware(2, 8 * GB, speed=Speed(180)), "SmolLM3-3B"),
        (Hardware(32, 64 * GB, speed=Speed(90)), "SmolLM2-1.7B-Instruct"),
        (Hardware(4, 4 * GB, speed=Speed(180)), "SmolLM2-1.7B-Instruct"),
        (Hardware(2, 8 * GB, speed=Speed(10)), "SmolLM2-360M-Instruct"),
        (Hardware(2, 8 * GB, speed=Speed(10, undisturbed=False)), "SmolLM2-1.7B-Instruct"),
        (Hardware(8, 16 * GB, speed=Speed(400)), "Qwen3-4B-Instruct-2507"),
        (Hardware(4, 16 * GB, "Vulkan", 8 * GB, speed=Speed(100, gpu=420)), "SmolLM3-3B"),
        (Hardware(4, 16 * GB, "Vulkan", 8 * GB, speed=Speed(100, gpu=5000)), "Qwen3-8B"),
        (Hardware(12, 8 * GB, efficiency_cores=8), "SmolLM2-1.7B-Instruct"),
    ],
)
def test_measured_speed_and_memory_decide_and_not_the_count_of_cores(hardware, expected):
    assert catalogue.defaults("chat", hardware)[0].name == expected


@pytest.mark.parametrize("gpu", [55, 200, 280, 599, 600, 900])
def test_a_gpu_never_makes_the_default_worse_than_the_processor_alone_would_get(gpu):
    alone = Hardware(8, 16 * GB, speed=Speed(200))
    integrated = Hardware(8, 16 * GB, "Vulkan", 5 * GB, speed=Speed(200, gpu=gpu))
    assert catalogue.defaults("chat", integrated)[0].name == "Qwen3-4B-Instruct-2507"
    assert catalogue.wait(3.63, 4 * GB, integrated) <= catalogue.wait(3.63, 4 * GB, alone) + 1e-9


@pytest.mark.parametrize("gpu", [0, 300])
@pytest.mark.parametrize(("memory", "expected"), [(32, "Qwen3-4B-Instruct-2507"), (8, "SmolLM3-3B")])
def test_the_memory_of_a_card_that_did_not_answer_or_was_slower_does_not_count(gpu, memory, expected):
    hardware = Hardware(16, memory * GB, "CUDA", 12 * GB, speed=Speed(400, gpu=gpu))
    assert catalogue.defaults("chat", hardware)[0].name == expected


def test_every_role_has_a_default_and_every_entry_can_be_found():
    assert all(catalogue.defaults(role, Hardware(1, GB)) for role in ROLES)
    for entry in catalogue.entries():
        assert entry.role in ALL_ROLES
        assert is_plain_name(entry.name)
        assert catalogue.find(entry.name.upper()) == catalogue.find(entry.sources[-1].repository) == entry
    assert catalogue.find("no such model") is None
