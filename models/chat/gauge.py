"""Measures how fast this computer reads a prompt, on one made-up layer, so that no model need be downloaded first."""

import contextlib
import math
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np

from models.chat.context import Context
from models.chat.guess import LONG_GUESS, SHORT_GUESS
from models.chat.llama import Weights
from models.chat.offload import free_gpu_memory
from models.hardware import Speed, describe
from models.trouble import Trouble

_WIDTH, _INNER, _HEADS, _SHARED_HEADS, _WORDS = 2048, 11008, 16, 4, 256  # SmolLM3's layer, and next to no vocabulary.
_MATRICES = {
    "attn_q": (_WIDTH, _WIDTH),
    "attn_k": (_WIDTH // _HEADS * _SHARED_HEADS, _WIDTH),
    "attn_v": (_WIDTH // _HEADS * _SHARED_HEADS, _WIDTH),
    "attn_output": (_WIDTH, _WIDTH),
    "ffn_gate": (_INNER, _WIDTH),
    "ffn_up": (_INNER, _WIDTH),
    "ffn_down": (_WIDTH, _INNER),
}
_TOKENS = 256  # Read once as the opening, and as many again in each round.
_ROUNDS, _SECONDS = 6, 1.5  # Whichever comes first. The best round counts, since other programs only ever slow one.
_STEPS = 12  # Of writing, each a few milliseconds.
_PROMPT_TOKENS = 4 * _TOKENS  # Before them. The longer the prompt, the dearer a guess.
_UNDISTURBED = 0.75  # The share of its threads' time that a round gets when the computer has nothing else to do.


class Gauge:
    """Lives in a worker."""

    def __init__(self, device: str) -> None:
        self._gpu = device != "cpu"

    def measure(self) -> Speed:
        hardware, gpu_memory = describe(), free_gpu_memory()[1] if self._gpu else 0
        try:
            with tempfile.TemporaryDirectory() as folder:
                layer = Path(folder, "layer.gguf")
                write_layer(layer)
                # Efficiency cores help one processor to read and hold another up, so both ways are tried.
                runs = [(*_run(layer, 0, threads), threads) for threads in {hardware.fast_cores, hardware.cores}]
                gpu = _run(layer, 2, hardware.fast_cores)[0] if gpu_memory else 0.0
                steps = _steps_with_guesses(layer)
        except (OSError, ValueError):
            raise Trouble(
                "This computer's speed could not be measured. Free some memory, and 50 MB for temporary files."
            ) from None
        cpu, _, threads = max(runs)
        undisturbed = any(alone for _, alone, _ in runs)
        return Speed(cpu, threads, undisturbed, gpu, gpu_memory, *(steps if undisturbed else ()))


def _run(layer: Path, gpu_layers: int, threads: int) -> tuple[float, bool]:
    """Billions of weights times tokens a second, and whether the best round had the processor to itself."""
    rounds: list[tuple[float, float]] = []
    with _opened(layer, gpu_layers, threads, _TOKENS) as context:
        while len(rounds) < _ROUNDS and sum(seconds for seconds, _ in rounds) < _SECONDS:
            rounds.append(_time(context, _TOKENS))
    seconds, used = min(rounds)
    return sum(map(math.prod, _MATRICES.values())) * _TOKENS / seconds / 1e9, used >= _UNDISTURBED * threads * seconds


def _steps_with_guesses(layer: Path) -> tuple[float, float]:
    with _opened(layer, 0, describe().fast_cores, _PROMPT_TOKENS) as context:
        steps = [[_time(context, 1 + more)[0] for more in (0, SHORT_GUESS, LONG_GUESS)] for _ in range(_STEPS)]
    alone, short, long = map(min, zip(*steps, strict=True))
    return short / alone, long / alone


@contextlib.contextmanager
def _opened(layer: Path, gpu_layers: int, threads: int, opening: int) -> Iterator[Context]:
    with (
        contextlib.closing(Weights(layer, gpu_layers)) as weights,
        contextlib.closing(Context(weights, opening + _TOKENS, lambda: False, threads)) as context,
    ):
        while len(context.tokens) < opening:
            context.feed(list(range(_TOKENS)))
        yield context


def _time(context: Context, count: int) -> tuple[float, float]:
    """The seconds, and the processor's seconds, that so many tokens take after the opening."""
    opening, began, used = len(context.tokens), time.perf_counter(), time.process_time()
    # A last layer is worked out only for the tokens that predict, and a GPU only when its result is wanted.
    context.feed(list(range(count)), predictions=count)
    context.logits()
    taken = time.perf_counter() - began, time.process_time() - used
    context.forget_after(opening)
    return taken


def write_layer(path: Path) -> None:
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_K_M)
    writer.add_vocab_size(_WORDS)
    writer.add_context_length(_PROMPT_TOKENS + _TOKENS)
    writer.add_embedding_length(_WIDTH)
    writer.add_block_count(1)
    writer.add_feed_forward_length(_INNER)
    writer.add_head_count(_HEADS)
    writer.add_head_count_kv(_SHARED_HEADS)
    writer.add_layer_norm_rms_eps(1e-6)
    random, kind = np.random.default_rng(0), gguf.GGMLQuantizationType.Q4_K
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", np.ones(_WIDTH, np.float32))
    for name, shape in [("token_embd", (_WORDS, _WIDTH)), *((f"blk.0.{n}", shape) for n, shape in _MATRICES.items())]:
        # Any two of these bytes are a small, normal 16-bit float, wherever the format keeps its scales.
        blocks = random.integers(4, 16, gguf.quant_shape_to_byte_shape(shape, kind), np.uint8)
        writer.add_tensor(f"{name}.weight", blocks, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
