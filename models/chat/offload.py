"""How much of a chat model the graphics cards can hold."""

import ctypes
from pathlib import Path
from typing import NamedTuple

from models.chat.llama import BASE, REGISTRY, Weights

CARD, INTEGRATED = 1, 2  # ggml_backend_dev_type: with its own memory, and sharing the computer's.
_RESERVE = 1 << 30  # For llama.cpp's work space and the desktop; llama.cpp's own tools keep as much.


class Device(NamedTuple):
    kind: int
    name: str
    free: int


def free_gpu_memory() -> tuple[str, int]:
    """The name of the first GPU that llama.cpp will use, and the free memory of all that it will."""
    found = devices()
    # It leaves an integrated GPU alone when there is a card.
    used = [one for one in found if one.kind == CARD] or [one for one in found if one.kind == INTEGRATED]
    return (used[0].name, sum(one.free for one in used)) if used else ("", 0)


def devices() -> list[Device]:
    REGISTRY.ggml_backend_dev_get.restype = ctypes.c_void_p
    BASE.ggml_backend_dev_description.restype = ctypes.c_char_p
    found = []
    for index in range(REGISTRY.ggml_backend_dev_count()):
        device = ctypes.c_void_p(REGISTRY.ggml_backend_dev_get(ctypes.c_size_t(index)))
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        BASE.ggml_backend_dev_memory(device, ctypes.byref(free), ctypes.byref(total))
        name = BASE.ggml_backend_dev_description(device).decode(errors="replace")
        found.append(Device(BASE.ggml_backend_dev_type(device), name, free.value))
    return found


def layers_that_fit(path: Path, context_tokens: int, free: int) -> tuple[int, int]:
    """How many layers fit in `free` bytes, each with its share of the context, and how many there are."""
    facts = Weights(path, vocabulary_only=True)

    def number(key: str, otherwise: int) -> int:
        value = facts.fact("{}." + key)
        return int(value) if value.isdigit() else otherwise

    layers = number("block_count", 0) + 1  # The output counts as one.
    heads = number("attention.head_count", 1) or 1
    head_size = number("attention.key_length", number("embedding_length", 0) // heads)
    cache = context_tokens * number("attention.head_count_kv", heads) * head_size * 4  # Keys and values, 16 bits each.
    return max(0, min(layers, (free - _RESERVE) // (path.stat().st_size // layers + cache))), layers
