"""A GGUF model loaded by llama.cpp: its vocabulary and its facts. Only for workers, as llama.cpp can abort."""

import ctypes
import logging
import os
import sys
import weakref
from pathlib import Path

from models.chat.toolkits import forget_missing_toolkits

# OpenMP's threads spin for milliseconds at each of a token's hundreds of barriers, which stalls the model as soon as
# another program takes a core. It reads this when it is loaded.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
forget_missing_toolkits()

import llama_cpp  # noqa: E402

from models.chat.pages import prefer_huge_pages  # noqa: E402

logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)


def load_kernels(folder: Path) -> tuple[ctypes.CDLL, ctypes.CDLL]:
    """ggml's registry of devices and its base. Of a build with kernels for many processors, it loads the best."""
    # Elsewhere a library lends the symbols of those it links to, and opening ggml by name would load a second copy.
    names = ("ggml", "ggml-base") if sys.platform == "win32" else ("llama", "llama")
    registry, base = (llama_cpp.llama_cpp.load_shared_library(name, folder) for name in names)
    if not registry.ggml_backend_reg_count():  # Left to itself, llama.cpp would look in the current folder.
        registry.ggml_backend_load_all_from_path(os.fsencode(folder))
    return registry, base


REGISTRY, BASE = load_kernels(Path(llama_cpp.__file__).with_name("lib"))
llama_cpp.llama_backend_init()

_CONTROL, _USER_DEFINED = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL, llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED
# On Intel and AMD, llama.cpp reads a prompt faster with these as they lie in the file than rearranged, and only so does
# it use VNNI. docs/performance.md has the figures, and what it costs in writing.
_TILED = {str(kind) for kind in range(llama_cpp.LLAMA_FTYPE_MOSTLY_Q2_K, llama_cpp.LLAMA_FTYPE_MOSTLY_Q6_K + 1)}


def _is_tiled(path: Path) -> bool:
    features = llama_cpp.llama_print_system_info()
    if b"AVX2 = 1" not in features or b"AMX_INT8 = 1" in features:  # AMX works only on rearranged weights.
        return False
    return Weights(path, vocabulary_only=True).fact("general.file_type") in _TILED


@llama_cpp.llama_progress_callback
def _loading(share: float, _: object) -> bool:
    if share == 0:  # The room for the weights has been made, and nothing is in it yet.
        prefer_huge_pages()
    return True


class Weights:
    def __init__(self, path: Path, gpu_layers: int = 0, vocabulary_only: bool = False) -> None:
        """Raises ValueError if llama.cpp refuses the file or cannot find the memory."""
        self.gpu_layers = gpu_layers
        options = llama_cpp.llama_model_default_params()
        options.vocab_only = vocabulary_only
        options.n_gpu_layers = gpu_layers
        if not (gpu_layers or vocabulary_only):
            self._no_devices = (ctypes.c_void_p * 1)()  # Or a GPU build would still send long prompts to the GPU.
            options.devices = ctypes.cast(self._no_devices, ctypes.c_void_p)
            options.use_extra_bufts = not _is_tiled(path)
            # From a mapped file the model writes more slowly, and beside rearranged weights it would stay in memory.
            options.load_mode, options.progress_callback = llama_cpp.LLAMA_LOAD_MODE_NONE, _loading
        handle = llama_cpp.llama_model_load_from_file(os.fsencode(path), options)
        if not handle:
            raise ValueError("llama.cpp refused the model")
        self.handle = handle
        self.close = weakref.finalize(self, llama_cpp.llama_model_free, handle)
        vocabulary = llama_cpp.llama_model_get_vocab(handle)
        assert vocabulary
        self.vocabulary = vocabulary

    def fact(self, key: str) -> str:
        """A value of the GGUF's header, or "". `{}` in the key stands for the architecture."""
        name = (key.format(self.fact("general.architecture")) if "{}" in key else key).encode()
        size = llama_cpp.llama_model_meta_val_str(self.handle, name, None, 0)
        if size < 0:
            return ""
        value = ctypes.create_string_buffer(size + 1)
        llama_cpp.llama_model_meta_val_str(self.handle, name, value, size + 1)
        return value.value.decode(errors="replace")

    def tokenize(self, text: str, special: bool = False) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (llama_cpp.llama_token * (3 * len(data) + 8))()  # SentencePiece spells a space with three bytes.
        count = llama_cpp.llama_tokenize(self.vocabulary, data, len(data), tokens, len(tokens), False, special)
        return tokens[:count]

    def piece(self, token: int) -> bytes:
        """A token's bytes, which may be part of a character."""
        if token < 0:
            return b""
        buffer = ctypes.create_string_buffer(-llama_cpp.llama_token_to_piece(self.vocabulary, token, None, 0, 0, True))
        llama_cpp.llama_token_to_piece(self.vocabulary, token, buffer, len(buffer), 0, True)
        return buffer.raw

    def is_marker(self, token: int) -> bool:
        """Whether a token gives a conversation its structure, like <|im_start|> and <think>, and is not a word."""
        kind = llama_cpp.llama_vocab_get_attr(self.vocabulary, token)
        return bool(kind & _CONTROL or (kind & _USER_DEFINED and self.piece(token)[:1] in (b"<", b"[")))

    def swallows_space(self, marker: int) -> bool:
        """Phi's tokenizer drops the whitespace after a marker, so the model has never seen any there."""
        return bool(llama_cpp.llama_vocab_get_attr(self.vocabulary, marker) & llama_cpp.LLAMA_TOKEN_ATTR_RSTRIP)
