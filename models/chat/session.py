"""Writes with the chat model: greedily, reusing what the last prompt shares, and ready to stop at any moment."""

import codecs
import ctypes
import pkgutil
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path

from models.chat.llama import Weights, llama_cpp  # isort: skip  (It prepares the environment that llama_cpp loads in.)

import numpy as np
from jinja2 import TemplateError

from models.chat.guess import guess_next
from models.chat.offload import free_gpu_memory, layers_that_fit
from models.chat.prompt import Messages, Template
from models.chat.thinking import ThoughtFilter, is_bracket_part
from models.checksums import require_intact
from models.hardware import Placement, describe
from models.model import GGUF, Model
from models.trouble import Trouble

# SmolLM2-1.7B keeps 0.2 MB for each token of context, so on the CPU the context starts small and grows when needed.
_FIRST_CONTEXT = 1536
_MAX_CONTEXT = 8192
_SLICE = 256  # Tokens read at a time. The CPU also stops within a slice; a GPU reads one in a moment.
_THINKING_TOKENS = 1024  # Allowed on top of the answer to a model that thinks although it was asked not to.
_ABORTED = 2  # From llama_decode.


class Session:
    """A model with its context, which holds the tokens read so far."""

    def __init__(self, path: Path, gpu_layers: int, stopped: Callable[[], bool]) -> None:
        self.weights = Weights(path, gpu_layers)
        self.template = Template(self.weights)
        self.limit = min(_MAX_CONTEXT, llama_cpp.llama_model_n_ctx_train(self.weights.handle))
        self._on_gpu, self._stopped = bool(gpu_layers), stopped
        self._abort = llama_cpp.ggml_abort_callback(lambda _: stopped())
        self._words = llama_cpp.llama_vocab_n_tokens(self.weights.vocabulary)
        handle = self.weights.handle
        self._can_forget = not (llama_cpp.llama_model_is_recurrent(handle) or llama_cpp.llama_model_is_hybrid(handle))
        self._read: list[int] = []
        self._context = self._open(self.limit if gpu_layers else min(_FIRST_CONTEXT, self.limit))

    def close(self) -> None:
        llama_cpp.llama_free(self._context)
        self.weights.close()

    def generate(self, messages: Messages, max_tokens: int, prefill: str) -> Iterator[str]:
        """Yields "" when there is progress but nothing to show."""
        if not (yield from self._read_prompt(self.template.tokens(messages, prefill), max_tokens)):
            return
        decoder, thoughts = codecs.getincrementaldecoder("utf-8")(errors="ignore"), ThoughtFilter()
        written = thought = 0
        for token in self._continuation() if max_tokens else ():
            if llama_cpp.llama_vocab_is_eog(self.weights.vocabulary, token):
                break
            text = decoder.decode(self.weights.piece(token))
            yield thoughts.feed(text) if not self.weights.is_marker(token) or is_bracket_part(text) else ""
            written, thought = (written, thought + 1) if thoughts.thinking else (written + 1, thought)
            if written == max_tokens or thought == _THINKING_TOKENS:
                break
        yield thoughts.finish()

    def chance(self, messages: Messages, word: str) -> Iterator[str | float]:
        """Yields "" while it reads, and then the probability that the reply begins with the word's first token."""
        if (yield from self._read_prompt(self.template.tokens(messages, ""), 1)):
            logits = self._logits(-1)
            weights = np.exp(logits - logits.max())
            yield float(weights[self.template.plain_tokens(word)[0]] / weights.sum())

    def _read_prompt(self, prompt: list[int], to_write: int) -> Generator[str, None, bool]:
        """False if it was stopped."""
        if len(prompt) >= self.limit:
            raise Trouble(f"That is too long for the chat model, which reads {self.limit} tokens. Ask it more briefly.")
        self._make_room(min(self.limit, len(prompt) + to_write))
        self._rewind(prompt[:-1] if to_write else prompt)  # The last token gives the first prediction.
        while len(self._read) < len(prompt):
            if not self._feed(prompt[len(self._read) : len(self._read) + _SLICE]):
                return False
            yield ""
        return True

    def _continuation(self) -> Iterator[int]:
        """The likeliest token, again and again.

        Answers mostly repeat their extracts, and reading four tokens at once costs about as much as two singly. So a
        guess at what comes next is read along with each token, and kept as far as the model would have written it.
        """
        token = self._likeliest(-1)
        yield token
        while (room := llama_cpp.llama_n_ctx(self._context) - len(self._read) - 2) >= 0:
            guess = guess_next([*self._read, token])[:room] if self._can_forget else []
            if not self._feed([token, *guess], predictions=1 + len(guess)):
                return
            own = [self._likeliest(at) for at in range(1 + len(guess))]
            right = next((at for at, guessed in enumerate(guess) if guessed != own[at]), len(guess))
            if wrong := len(guess) - right:
                self._forget_after(len(self._read) - wrong)
            yield from own[: right + 1]
            token = own[right]

    def _open(self, size: int) -> llama_cpp.llama_context_p:
        options = llama_cpp.llama_context_default_params()
        options.n_ctx = size
        options.n_batch = options.n_ubatch = _SLICE
        options.n_threads = options.n_threads_batch = describe().cores
        if not self._on_gpu:  # With flash attention a CPU writes 8% more slowly.
            options.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        context = llama_cpp.llama_init_from_model(self.weights.handle, options)
        if not context:
            raise ValueError("llama.cpp found no memory for the context")
        return context

    def _make_room(self, tokens: int) -> None:
        if tokens > llama_cpp.llama_n_ctx(self._context):
            larger = self._open(min(self.limit, tokens + tokens // 4))
            llama_cpp.llama_free(self._context)
            self._context, self._read = larger, []

    def _rewind(self, prompt: Sequence[int]) -> None:
        """Forget what was read after the beginning that it shares with `prompt`."""
        pairs = enumerate(zip(self._read, prompt, strict=False))
        shared = next((i for i, (old, new) in pairs if old != new), min(len(self._read), len(prompt)))
        memory = llama_cpp.llama_get_memory(self._context)
        assert memory
        # Recurrent models cannot forget in part, and those with a sliding window may have dropped the beginning.
        if not self._forget_after(shared) or llama_cpp.llama_memory_seq_pos_min(memory, 0) > 0:
            llama_cpp.llama_memory_clear(memory, False)
            self._read.clear()

    def _forget_after(self, count: int) -> bool:
        memory = llama_cpp.llama_get_memory(self._context)
        assert memory
        del self._read[count:]
        return llama_cpp.llama_memory_seq_rm(memory, 0, count, -1)

    def _feed(self, tokens: list[int], predictions: int = 1) -> bool:
        """False if it was stopped. A prediction is made after each of the last `predictions` tokens."""
        if self._stopped():
            return False
        # llama.cpp asks at every step of the network; while writing, that would cost more than it saves.
        ask = self._abort if len(tokens) > predictions else llama_cpp.ggml_abort_callback()
        llama_cpp.llama_set_abort_callback(self._context, ask, None)
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        batch = llama_cpp.llama_batch_get_one(array, len(tokens))
        batch.logits = (ctypes.c_int8 * len(tokens))(*[0] * (len(tokens) - predictions), *[1] * predictions)
        status = llama_cpp.llama_decode(self._context, batch)
        if status not in (0, _ABORTED):
            raise RuntimeError(f"llama_decode returned {status}")
        if status == 0:
            self._read += tokens
        return status == 0

    def _likeliest(self, after: int) -> int:
        return int(self._logits(after).argmax())

    def _logits(self, after: int) -> np.ndarray:
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._context, after), (self._words,))


class Chat:
    """Lives in a worker, and keeps the model last used. `stopped` names a function that says when to stop."""

    def __init__(self, device: str, stopped: str) -> None:
        self._gpu = device != "cpu"
        self._stopped = pkgutil.resolve_name(stopped)
        self._loaded: tuple[Model, Session] | None = None
        self._place = Placement()

    def load(self, model: Model) -> Placement:
        self._session(model)
        return self._place

    def generate(self, model: Model, messages: Messages, max_tokens: int, prefill: str) -> Iterator[str]:
        return self._session(model).generate(messages, max_tokens, prefill)

    def chance(self, model: Model, messages: Messages, word: str) -> Iterator[str | float]:
        return self._session(model).chance(messages, word)

    def count_tokens(self, model: Model, texts: Sequence[str]) -> list[int]:
        return [len(self._session(model).template.plain_tokens(text)) for text in texts]

    def prompt_text(self, model: Model, messages: Messages, prefill: str) -> str:
        return self._session(model).template.text(messages, prefill)

    def _session(self, model: Model) -> Session:
        if self._loaded and self._loaded[0] != model:
            self._loaded[1].close()
            self._loaded = None
        if not self._loaded:
            require_intact(model)
            path = model.folder / GGUF
            if self._gpu:
                card, free = free_gpu_memory()
                self._place = Placement(card, *layers_that_fit(path, min(_MAX_CONTEXT, model.max_tokens), free))
            try:
                self._loaded = model, Session(path, self._place.layers, self._stopped)
            except ValueError:
                if self._place.layers:
                    raise  # The caller tries the CPU.
                raise Trouble(
                    f"The model {model.name} could not be loaded. Close other programs to free memory, "
                    "or choose a smaller chat model."
                ) from None
        return self._loaded[1]


def inspect(path: Path, name: str) -> tuple[int, str]:
    """Refuse a GGUF that cannot hold a conversation. Returns the tokens it can read, and its licence if it says."""
    try:
        weights = Weights(path)
    except ValueError:
        raise Trouble(
            f"{name} cannot be loaded: it is cut short or damaged, too large for this computer's memory, or of a kind "
            "newer than this version of Stackroom. Copy it again, or choose another model."
        ) from None
    try:
        if not weights.fact("tokenizer.chat_template"):
            raise Trouble(f'{name} has no chat template, so it cannot follow instructions. Use its "Instruct" version.')
        Template(weights).tokens([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello."}])
        return llama_cpp.llama_model_n_ctx_train(weights.handle), weights.fact("general.license")
    except TemplateError:
        raise Trouble(f"The chat template of {name} cannot be read. Choose another model.") from None
    finally:
        weights.close()
