from types import SimpleNamespace

import pytest

from models import hardware
from models.card_share import on_card, room_for_chat
from models.chat import session
from models.hardware import Hardware
from models.store import catalogue

GB = 1 << 30


def card(gigabytes, chat="CUDA"):
    return Hardware(8, 32 * GB, chat, gigabytes * GB if chat else 0, "cuda", torch_memory=gigabytes * GB)


@pytest.mark.parametrize(
    ("computer", "expected"),
    [
        (card(6), []),
        (card(8), []),
        (card(12), ["search", "indexing"]),
        (card(16), ["search", "indexing", "checking"]),
        (card(6, chat=None), ["search", "indexing"]),
        (Hardware(8, 32 * GB, "CUDA", 24 * GB), []),
    ],
)
def test_the_small_models_take_what_the_chat_model_leaves(computer, expected):
    assert list(on_card(computer)) == expected


@pytest.mark.parametrize("gigabytes", [10, 12, 16, 24])
def test_the_largest_chat_model_and_the_small_ones_fit_whichever_loads_first(gigabytes):
    computer, whole = card(gigabytes), gigabytes * GB
    small = sum(on_card(computer).values())
    assert room_for_chat(computer, free=whole) == room_for_chat(computer, free=whole - small) == whole - small
    assert whole - small >= catalogue.find("Qwen3-8B").memory_mb * catalogue.MEGABYTE
    assert room_for_chat(computer, free=GB) == GB


def test_a_chat_model_leaves_the_share_of_small_models_that_have_not_loaded_yet(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "measured", lambda: card(16))
    monkeypatch.setattr(session, "free_gpu_memory", lambda: ("Card", 16 * GB))
    monkeypatch.setattr(session, "layers_that_fit", lambda path, tokens, room: (room // GB, 99))
    assert session._place(SimpleNamespace(folder=tmp_path, max_tokens=8192)).layers == 7


def test_llama_cpp_has_every_card_and_torch_only_one(monkeypatch):
    monkeypatch.delenv("STACKROOM_DEVICE")
    monkeypatch.setattr(hardware, "libraries", lambda package, name: [name] * ("cuda" in name))
    monkeypatch.setattr(hardware, "card_memories", lambda: (8 * GB, 8 * GB))
    found = hardware.describe.__wrapped__()
    assert (found.gpu_memory, found.torch_memory, on_card(found)) == (16 * GB, 8 * GB, {})
