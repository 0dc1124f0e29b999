"""How much of a chat model the graphics cards can hold."""

import ctypes
import sys
from pathlib import Path

import llama_cpp

from models.chat.llama import Weights

_GPU_KINDS = (1, 2)  # ggml_backend_dev_type: a card with its own memory, and one that shares the computer's.
_RESERVE = 1 << 30  # For llama.cpp's work space, the small models and the desktop; llama.cpp's own tools keep as much.


def free_gpu_memory() -> tuple[str, int]:
    """The name of the first GPU that llama.cpp can use, and the free memory of them all."""
    folder = Path(llama_cpp.__file__).with_name("lib")
    # Elsewhere a library lends the symbols of those it links to, and opening ggml by name would load a second copy.
    names = ("ggml", "ggml-base") if sys.platform == "win32" else ("llama", "llama")
    registry, base = (llama_cpp.llama_cpp.load_shared_library(name, folder) for name in names)
    registry.ggml_backend_dev_get.restype = ctypes.c_void_p
    base.ggml_backend_dev_description.restype = ctypes.c_char_p
    name, memory = "", 0
    for index in range(registry.ggml_backend_dev_count()):
        device = ctypes.c_void_p(registry.ggml_backend_dev_get(ctypes.c_size_t(index)))
        if base.ggml_backend_dev_type(device) in _GPU_KINDS:
            free, total = ctypes.c_size_t(), ctypes.c_size_t()
            base.ggml_backend_dev_memory(device, ctypes.byref(free), ctypes.byref(total))
            name = name or base.ggml_backend_dev_description(device).decode(errors="replace")
            memory += free.value
    return name, memory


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
