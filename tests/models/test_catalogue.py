import pytest

from models.hardware import Hardware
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


def test_every_role_has_a_default_and_every_entry_can_be_found():
    assert all(catalogue.defaults(role, Hardware(1, GB)) for role in ROLES)
    for entry in catalogue.entries():
        assert entry.role in ALL_ROLES
        assert is_plain_name(entry.name)
        assert catalogue.find(entry.name.upper()) == catalogue.find(entry.sources[-1].repository) == entry
    assert catalogue.find("no such model") is None
