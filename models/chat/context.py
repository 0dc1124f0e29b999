"""What a chat model has read, and the earlier readings that it can go back to without reading them again."""

import ctypes
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

from models.chat.llama import Weights, llama_cpp  # isort: skip  (It prepares the environment that llama_cpp loads in.)

import numpy as np

from models.chat.guess import SHORT_GUESS
from models.chat.openings import Openings
from models.hardware import describe

_SLICE = 256  # Tokens read at a time. The CPU also stops within a slice; a GPU reads one in a moment.
SMALL_SLICE = 64  # When no reply is wanted yet. A slice that is stopped is lost.
_ABORTED = 2  # From llama_decode.
# A token takes 74 kB with SmolLM3 and 197 kB with SmolLM2-1.7B, so with either this holds a question's other prompts.
_KEPT_BYTES = 450_000_000
_KEPT_READINGS = 6
_WORTH_KEEPING = 100  # Tokens after an opening that is on the disk. Fewer are a question, and never come again.


@dataclass(frozen=True)
class _Reading:
    tokens: tuple[int, ...]
    state: ctypes.Array


class Context:
    """A prompt's *opening* is all that comes before its last message. The last reading of each opening is kept."""

    def __init__(
        self, weights: Weights, size: int, stopped: Callable[[], bool], threads: int, openings: Openings | None = None
    ) -> None:
        """`threads` read a prompt. Raises ValueError if there is no memory for it."""
        self._weights, self._stopped, self._threads, self._openings = weights, stopped, threads, openings
        self._abort = llama_cpp.ggml_abort_callback(lambda _: stopped())
        self._words = llama_cpp.llama_vocab_n_tokens(weights.vocabulary)
        # A recurrent layer holds one running summary, from which the last tokens cannot be taken out again.
        recurrent = llama_cpp.llama_model_is_recurrent(weights.handle) or llama_cpp.llama_model_is_hybrid(
            weights.handle
        )
        self.can_forget = not recurrent
        self.tokens: list[int] = []
        self._opening: tuple[int, ...] = ()
        self._predicts = False  # Whether the logits are those after the last of `tokens`.
        self._kept: dict[tuple[int, ...], _Reading] = {}  # By opening, the least recently used first.
        self._handle = self._open(size)

    @property
    def size(self) -> int:
        return llama_cpp.llama_n_ctx(self._handle)

    def close(self) -> None:
        llama_cpp.llama_free(self._handle)

    def grow(self, size: int) -> None:
        larger = self._open(size)
        self._keep()
        self.close()
        self._handle, self.tokens, self._predicts = larger, [], False

    def read(
        self, prompt: list[int], opening: Sequence[int], predict: bool, fixed: bool = False
    ) -> Generator[str, None, bool]:
        """Yields "" after each slice, and returns False if it was stopped. A `fixed` opening may go to the disk."""
        if self._predicts and prompt == self.tokens:
            return True
        self._return_to(prompt[:-1] if predict else prompt, tuple(opening))  # The last token gives the prediction.
        disk = self._openings if fixed and len(self.tokens) < len(opening) < len(prompt) else None
        if disk and (state := disk.get(opening)):
            self._take_up(_Reading(tuple(opening), state))
        for end in (len(prompt),) if self.can_forget and not disk else (len(opening), len(prompt)):
            while (done := len(self.tokens)) < end:
                if not self.feed(prompt[done : min(end, done + (_SLICE if predict else SMALL_SLICE))]):
                    return False
                if not self.can_forget and len(self.tokens) == len(opening):
                    self._keep()
                if disk and len(self.tokens) == len(opening) and (state := self._state()):
                    disk.put(opening, state)
                yield ""
        return True

    def feed(self, tokens: list[int], predictions: int = 1) -> bool:
        """False if it was stopped. A prediction is made after each of the last `predictions` tokens."""
        if self._stopped():
            return False
        writing = len(tokens) <= SHORT_GUESS + 1
        # llama.cpp asks at every step of the network; while writing, that would cost more than it saves.
        ask = llama_cpp.ggml_abort_callback() if writing else self._abort
        llama_cpp.llama_set_abort_callback(self._handle, ask, None)
        # Those steps are short while writing, and at each the fast cores would wait for the slow ones.
        threads = describe().fast_cores if writing else self._threads
        llama_cpp.llama_set_n_threads(self._handle, threads, threads)
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        batch = llama_cpp.llama_batch_get_one(array, len(tokens))
        batch.logits = (ctypes.c_int8 * len(tokens))(*[0] * (len(tokens) - predictions), *[1] * predictions)
        status = llama_cpp.llama_decode(self._handle, batch)
        self._predicts = status == 0
        if status == 0:
            self.tokens += tokens
        elif not self.can_forget:  # Some layers have taken the tokens in, and some have not.
            self.forget_after(0)
        if status not in (0, _ABORTED):
            raise RuntimeError(f"llama_decode returned {status}")
        return status == 0

    def logits(self, after: int = -1) -> np.ndarray:
        """Of the prediction after that token of the last feed. The next feed overwrites them."""
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._handle, after), (self._words,))

    def forget_after(self, count: int) -> None:
        memory = llama_cpp.llama_get_memory(self._handle)
        assert memory
        self._predicts = False
        if count and llama_cpp.llama_memory_seq_rm(memory, 0, count, -1):
            del self.tokens[count:]
        else:
            llama_cpp.llama_memory_clear(memory, False)
            self.tokens.clear()

    def _return_to(self, prompt: Sequence[int], opening: tuple[int, ...]) -> None:
        """Take up whichever reading has most of the prompt, and forget where it goes on differently."""
        own = len(self._opening)
        if self.can_forget and 0 < own < self._usable(self.tokens, opening):
            opening = self._opening  # A further turn of the same conversation must not push other openings out.
        best = max(self._kept.values(), key=lambda reading: self._usable(reading.tokens, prompt), default=None)
        if best and self._usable(best.tokens, prompt) <= self._usable(self.tokens, prompt):
            best = None
        if self.can_forget:
            self._kept.pop(opening, None)  # It is about to be the present reading.
        elif opening in self._kept:
            self._kept[opening] = self._kept.pop(opening)
        if opening != self._opening:
            self._keep()
        self._opening = opening
        if best:
            self._take_up(best)
        if (usable := self._usable(self.tokens, prompt)) < len(self.tokens):
            self.forget_after(usable)

    def _take_up(self, reading: _Reading) -> None:
        self.forget_after(0)
        if llama_cpp.llama_state_seq_set_data(self._handle, reading.state, len(reading.state), 0):
            self.tokens = list(reading.tokens)

    def _state(self) -> ctypes.Array | None:
        state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(self._handle, 0))()
        return state if llama_cpp.llama_state_seq_get_data(self._handle, state, len(state), 0) else None

    def _usable(self, read: Sequence[int], prompt: Sequence[int]) -> int:
        pairs = enumerate(zip(read, prompt, strict=False))
        shared = next((at for at, (old, new) in pairs if old != new), min(len(read), len(prompt)))
        return shared if self.can_forget or shared == len(read) else 0

    def _keep(self) -> None:
        if not self.tokens or not (self.can_forget or len(self.tokens) == len(self._opening)):
            return
        if (
            len(self.tokens) - len(self._opening) < _WORTH_KEEPING
            and self._openings
            and self._openings.has(self._opening)
        ):
            return
        if self.can_forget and llama_cpp.llama_state_seq_get_size(self._handle, 0) > _KEPT_BYTES // 3:
            self.forget_after(min(len(self.tokens), len(self._opening)))  # Or one long prompt would push out the rest.
        size = llama_cpp.llama_state_seq_get_size(self._handle, 0)
        if size > _KEPT_BYTES:
            return
        self._kept.pop(self._opening, None)
        while len(self._kept) >= _KEPT_READINGS or size + sum(len(r.state) for r in self._kept.values()) > _KEPT_BYTES:
            del self._kept[next(iter(self._kept))]
        if state := self._state():
            self._kept[self._opening] = _Reading(tuple(self.tokens), state)

    def _open(self, size: int) -> llama_cpp.llama_context_p:
        options = llama_cpp.llama_context_default_params()
        options.n_ctx = size
        options.n_batch = options.n_ubatch = _SLICE
        options.n_threads = options.n_threads_batch = self._threads
        options.swa_full = True  # A layer with a sliding window would otherwise drop the opening.
        if not self._weights.gpu_layers:  # With flash attention a CPU writes more slowly.
            options.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        handle = llama_cpp.llama_init_from_model(self._weights.handle, options)
        if not handle:
            raise ValueError("llama.cpp found no memory for the context")
        return handle
