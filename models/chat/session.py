"""Writes with the chat model: greedily, reusing what earlier prompts share, and ready to stop at any moment."""

import codecs
import math
import pkgutil
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import islice
from pathlib import Path

from models.chat.llama import Weights, llama_cpp  # isort: skip  (It prepares the environment that llama_cpp loads in.)

import numpy as np
from jinja2 import TemplateError

from models.card_share import room_for_chat
from models.chat.context import SMALL_SLICE, Context
from models.chat.grammar import Grammar
from models.chat.guess import Guesser
from models.chat.offload import free_gpu_memory, layers_that_fit
from models.chat.openings import FIXED, Openings, default_folder
from models.chat.prompt import Messages, Template
from models.chat.thinking import ThoughtFilter, is_bracket_part
from models.checksums import require_intact
from models.hardware import Placement
from models.model import GGUF, Model
from models.speed import measured
from models.store.catalogue import gpu_gain
from models.trouble import Trouble

# SmolLM2-1.7B keeps 0.2 MB for each token of context, so on the CPU the context starts small and grows when needed.
_FIRST_CONTEXT = 2048
_MAX_CONTEXT = 8192
_THINKING_TOKENS = 1024  # Allowed on top of the answer to a model that thinks although it was asked not to.


class Session:
    """A model with its context. Its generators yield "" when there is progress but nothing to show."""

    def __init__(
        self, path: Path, gpu_layers: int, stopped: Callable[[], bool], openings: Openings | None = None
    ) -> None:
        self.weights = Weights(path, gpu_layers)
        self.template = Template(self.weights)
        self.limit = min(_MAX_CONTEXT, llama_cpp.llama_model_n_ctx_train(self.weights.handle))
        hardware, size = measured(), self.limit if gpu_layers else min(_FIRST_CONTEXT, self.limit)
        threads = hardware.speed.threads if hardware.speed else hardware.fast_cores
        self.context = Context(self.weights, size, stopped, threads, openings)
        self._guesser = Guesser.paying_at(None if gpu_layers else hardware.speed)

    def close(self) -> None:
        self.context.close()
        self.weights.close()

    def generate(self, messages: Messages, max_tokens: int, prefill: str, grammar: str = "") -> Iterator[str]:
        choose = Grammar(self.weights, grammar).choose if grammar else _likeliest
        if not (yield from self._read(messages, self.template.tokens(messages, prefill), max_tokens)):
            return
        decoder, thoughts = codecs.getincrementaldecoder("utf-8")(errors="ignore"), ThoughtFilter()
        written = thought = 0
        for token in self._continuation(choose) if max_tokens else ():
            if llama_cpp.llama_vocab_is_eog(self.weights.vocabulary, token):
                break
            text = decoder.decode(self.weights.piece(token))
            if grammar:
                yield text
            else:
                yield thoughts.feed(text) if not self.weights.is_marker(token) or is_bracket_part(text) else ""
            written, thought = (written, thought + 1) if thoughts.thinking else (written + 1, thought)
            if written == max_tokens or thought == _THINKING_TOKENS:
                break
        yield thoughts.finish()

    def chances(self, messages: Messages, words: Sequence[str], prefill: str) -> Iterator[str | list[float]]:
        """Ends with the probability of each word's first token as the next one."""
        if (yield from self._read(messages, self.template.tokens(messages, prefill), 1)):
            logits = self.context.logits().astype(np.float64)
            odds = np.exp(logits - logits.max())
            yield (odds[[self.template.plain_tokens(word)[0] for word in words]] / odds.sum()).tolist()

    def read_ahead(self, messages: Messages, tokens: int) -> Iterator[str | bool]:
        """Reads so many more tokens of a prompt whose last message is yet to go on. Ends with whether that was all."""
        prompt = self.template.beginning(messages)
        yield from islice(self._read(messages, prompt, 0), math.ceil(tokens / SMALL_SLICE))
        yield self.context.tokens == prompt

    def _read(self, messages: Messages, prompt: list[int], to_write: int) -> Generator[str, None, bool]:
        """False if it was stopped."""
        if len(prompt) >= self.limit:
            raise Trouble(f"That is too long for the chat model, which reads {self.limit} tokens. Ask it more briefly.")
        needed = min(self.limit, len(prompt) + to_write)
        if needed > self.context.size:
            self.context.grow(min(self.limit, needed + needed // 4))
        fixed = len(messages) > 1 and FIXED in messages[-2]
        return (yield from self.context.read(prompt, self.template.opening(messages), to_write > 0, fixed))

    def _continuation(self, choose: Callable[[np.ndarray], int]) -> Iterator[int]:
        """The chosen token, again and again.

        Answers mostly repeat their extracts, and most computers read several tokens at once faster than singly. So
        a guess at what comes next is read along with each token, and kept as far as the model would have written it.
        """
        context = self.context
        token = choose(context.logits())
        yield token
        while (room := context.size - len(context.tokens) - 2) >= 0:
            guess = self._guesser.next_after([*context.tokens, token])[:room] if context.can_forget else []
            if not context.feed([token, *guess], predictions=1 + len(guess)):
                return
            for at in range(1 + len(guess)):
                token = choose(context.logits(at))
                wrong = at < len(guess) and token != guess[at]
                if wrong:
                    context.forget_after(len(context.tokens) - len(guess) + at)
                yield token
                if wrong:
                    break


def _likeliest(logits: np.ndarray) -> int:
    return int(logits.argmax())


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

    def generate(self, model: Model, messages: Messages, max_tokens: int, prefill: str, grammar: str) -> Iterator[str]:
        return self._session(model).generate(messages, max_tokens, prefill, grammar)

    def chances(self, model: Model, messages: Messages, words: list[str], prefill: str) -> Iterator[str | list[float]]:
        return self._session(model).chances(messages, words, prefill)

    def read_ahead(self, model: Model, messages: Messages, tokens: int) -> Iterator[str | bool]:
        return self._session(model).read_ahead(messages, tokens)

    def count_tokens(self, model: Model, texts: Sequence[str]) -> list[int]:
        return [len(self._session(model).template.plain_tokens(text)) for text in texts]

    def _session(self, model: Model) -> Session:
        if self._loaded and self._loaded[0] != model:
            self._loaded[1].close()
            self._loaded = None
        if not self._loaded:
            require_intact(model)
            path = model.folder / GGUF
            if self._gpu:
                self._place = _place(model)
            try:
                openings = Openings(default_folder(), model.checksums[GGUF], llama_cpp.__version__, self._place.layers)
                self._loaded = model, Session(path, self._place.layers, self._stopped, openings)
            except ValueError:
                if self._place.layers:
                    raise  # The caller tries the CPU.
                raise Trouble(
                    f"The model {model.name} could not be loaded. Close other programs to free memory, "
                    "or choose a smaller chat model."
                ) from None
        return self._loaded[1]


def _place(model: Model) -> Placement:
    hardware, (card, free) = measured(), free_gpu_memory()
    gain = gpu_gain(hardware)
    room = room_for_chat(hardware, free) if gain > 1 else 0  # Integrated graphics can be slower than the CPU.
    return Placement(card, *layers_that_fit(model.folder / GGUF, min(_MAX_CONTEXT, model.max_tokens), room), gain)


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
