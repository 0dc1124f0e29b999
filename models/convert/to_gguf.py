"""Converts a Hugging Face folder of the Llama family to a 4-bit GGUF, one tensor in memory at a time."""

import ctypes
import json
import math
import os
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (It teaches numpy the bfloat16 that most weights come in.)
import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from models.chat.llama import Weights, llama_cpp
from models.encoders.probes import TEXTS
from models.hardware import describe
from models.trouble import Trouble

_READY_MADE = "Look for a ready GGUF file of it, and add that."
# These share Llama's tensors, and differ only in what llama.cpp does with them.
_ARCHITECTURES = {
    "LlamaForCausalLM": gguf.MODEL_ARCH.LLAMA,
    "MistralForCausalLM": gguf.MODEL_ARCH.LLAMA,
    "SmolLM3ForCausalLM": gguf.MODEL_ARCH.SMOLLM3,
}
# llama.cpp has its own code for each way of splitting text, and a GGUF must name the right one.
_SPLITTERS = ("smollm", "llama-bpe", "gpt-2", "qwen2", "tekken", "falcon3", "deepseek-llm")


def convert(folder: Path, out: Path) -> None:
    unquantized = out.with_name("16-bit.gguf")
    write_unquantized(folder, unquantized)
    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M
    options.nthread = describe().cores
    if llama_cpp.llama_model_quantize(os.fsencode(unquantized), os.fsencode(out), ctypes.byref(options)):
        raise Trouble(f"{folder.name} could not be compressed. Check that the disk has room. {_READY_MADE}")
    unquantized.unlink()


def write_unquantized(folder: Path, unquantized: Path) -> None:
    try:
        config = json.loads((folder / "config.json").read_bytes())
        if not _is_convertible(config):
            raise Trouble(
                f"Only plain Llama, Mistral and SmolLM3 folders can be converted, not {folder.name}. {_READY_MADE}"
            )
        splitter = _find_splitter(folder, config, unquantized)
        writer = _header(folder, config, splitter, unquantized)
        try:
            _write_tensors(writer, folder, config)
        finally:
            writer.close()
    except (KeyError, ValueError, FileNotFoundError, SafetensorError) as error:
        raise Trouble(f"{folder.name} is incomplete or damaged ({error}). Copy or download it again.") from error


def _is_convertible(config: dict[str, Any]) -> bool:
    architecture = _ARCHITECTURES.get(config["architectures"][0])
    if architecture is None or "quantization_config" in config:
        return False
    if architecture != gguf.MODEL_ARCH.SMOLLM3:
        return True
    # llama.cpp leaves the positions out of every fourth layer and has no window, whatever the file says.
    rotated = [int(layer % 4 != 3) for layer in range(config["num_hidden_layers"])]
    return config["no_rope_layers"] == rotated and not config.get("use_sliding_window")


def _find_splitter(folder: Path, config: dict[str, Any], scratch: Path) -> str:
    """The first with which llama.cpp tokenizes the probe texts exactly as the maker's tokenizer does."""
    texts = [*TEXTS, "In 1234567 we'LL pay $12,000.50;\r\n\tHelloWorld (a/b)...\n\n\nEnd  "]
    description = (folder / "tokenizer.json").read_text(encoding="utf-8")
    byte_fallback = json.loads(description)["model"].get("byte_fallback")
    tokenizer = Tokenizer.from_str(description)
    expected = [tokenizer.encode(text, add_special_tokens=False).ids for text in texts]
    for splitter in ("default",) if byte_fallback else _SPLITTERS:
        writer = _header(folder, config, splitter, scratch)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.close()
        vocabulary = Weights(scratch, vocabulary_only=True)
        found = [vocabulary.tokenize(text) for text in texts]
        vocabulary.close()
        if found == expected:
            return splitter
    raise Trouble(f"{folder.name} splits text in a way that Stackroom cannot convert. {_READY_MADE}")


def _header(folder: Path, config: dict[str, Any], splitter: str, out: Path) -> gguf.GGUFWriter:
    writer = gguf.GGUFWriter(out, gguf.MODEL_ARCH_NAMES[_ARCHITECTURES[config["architectures"][0]]])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    rope = _rope(config)
    writer.add_rope_freq_base(rope["rope_theta"])
    if rope["rope_type"] == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(rope["factor"])
    elif rope["rope_type"] not in ("default", "llama3"):
        raise Trouble(f"{folder.name} counts positions in a way that Stackroom cannot convert. {_READY_MADE}")
    _add_vocabulary(writer, folder, config["vocab_size"], splitter)
    return writer


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int, splitter: str) -> None:
    description = json.loads((folder / "tokenizer.json").read_bytes())
    sentencepiece = splitter == "default"
    tokens = {i: (f"[PAD{i}]", gguf.TokenType.UNUSED) for i in range(size)}
    for text, i in description["model"]["vocab"].items():
        is_byte = sentencepiece and len(text) == len("<0x00>") and text.startswith("<0x")
        tokens[i] = text, gguf.TokenType.BYTE if is_byte else gguf.TokenType.NORMAL
    for added in description["added_tokens"]:
        tokens[added["id"]] = added["content"], gguf.TokenType["CONTROL" if added["special"] else "USER_DEFINED"]
    writer.add_tokenizer_model("llama" if sentencepiece else "gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list([tokens[i][0] for i in range(size)])
    writer.add_token_types([tokens[i][1] for i in range(size)])
    if sentencepiece:
        # Its pieces are numbered in the order in which they merge, but for runs of spaces, which go last.
        writer.add_token_scores([-float(i if tokens[i][0].strip("▁") else size + i) for i in range(size)])
    special = gguf.SpecialVocab(folder, load_merges=not sentencepiece, n_vocab=size)
    # Left unsaid, llama.cpp goes by the splitter, and would open every prompt with a token that SmolLM3 never saw.
    special.add_special_token.setdefault("bos", False)
    special.add_to_gguf(writer, quiet=True)


def _write_tensors(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(_ARCHITECTURES[config["architectures"][0]], config["num_hidden_layers"])
    plan = []
    for file in sorted(folder.glob("model*.safetensors")):
        with safe_open(file, "numpy") as tensors:
            for key in tensors.keys():  # noqa: SIM118  (Not a dict.)
                if key.endswith("inv_freq"):
                    continue
                name = names.get_name(key, try_suffixes=(".weight", ".bias"))
                if name is None:
                    raise Trouble(f"{folder.name} has a part that Llama models do not ({key}). {_READY_MADE}")
                shape = tensors.get_slice(key).get_shape()
                kind = np.dtype(np.float16 if len(shape) == 2 else np.float32)
                writer.add_tensor_info(name, shape, kind, math.prod(shape) * kind.itemsize)
                plan.append((file, key, kind))
    factors = _rope_factors(config)
    if factors is not None:
        writer.add_tensor_info("rope_freqs.weight", factors.shape, factors.dtype, factors.nbytes)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for file, key, kind in plan:
        with safe_open(file, "numpy") as tensors:
            tensor = tensors.get_tensor(key).astype(kind)
        if ".q_proj." in key or ".k_proj." in key:
            # transformers rotates the two halves of each head against each other; llama.cpp rotates neighbours.
            halves = tensor.reshape(-1, 2, _head_size(config) // 2, *tensor.shape[1:])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        writer.write_tensor_data(tensor)
    if factors is not None:
        writer.write_tensor_data(factors)


def _head_size(config: dict[str, Any]) -> int:
    return config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    given = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10000.0), "rope_type": given.get("type", "default")} | given


def _rope_factors(config: dict[str, Any]) -> np.ndarray | None:
    """Llama 3 slows its long waves by `factor`, leaves the short ones, and blends those between."""
    rope, size = _rope(config), _head_size(config)
    if rope["rope_type"] != "llama3":
        return None
    wavelengths = 2 * np.pi * rope["rope_theta"] ** (np.arange(0, size, 2) / size)
    low, high = rope["low_freq_factor"], rope["high_freq_factor"]
    blend = np.clip((rope["original_max_position_embeddings"] / wavelengths - low) / (high - low), 0, 1)
    return (1 / ((1 - blend) / rope["factor"] + blend)).astype(np.float32)
