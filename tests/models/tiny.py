"""Real model files with random weights, small enough to convert and install in a moment."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

from models.encoders.probes import TEXTS

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
WIDTH = 256  # The least that llama.cpp's 4-bit blocks divide.


def byte_level_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    steps = [pre_tokenizers.Digits(individual_digits=True), pre_tokenizers.ByteLevel(add_prefix_space=False)]
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Sequence(steps), decoders.ByteLevel()
    markers, alphabet = ["<|im_start|>", "<|im_end|>"], pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=400, special_tokens=markers, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator(TEXTS, trainer)
    tokenizer.add_tokens(["<think>", "</think>"])
    return tokenizer


def sentencepiece_tokenizer() -> Tokenizer:
    merges = [("▁", "t"), ("h", "e"), ("▁t", "he"), ("i", "n"), ("▁", "in"), ("e", "n")]
    pieces = ["<|im_start|>", "<|im_end|>", "<unk>", *(f"<0x{byte:02X}>" for byte in range(256))]
    pieces += [*map("".join, merges), *"▁abcdefghijklmnopqrstuvwxyz"]
    tokenizer = Tokenizer(models.BPE({piece: i for i, piece in enumerate(pieces)}, merges, byte_fallback=True))
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    tokenizer.add_special_tokens(pieces[:3])
    return tokenizer


def llama_folder(folder: Path, template=CHATML, seed=0, tokenizer=None, says=(), **settings) -> Path:
    """`says`: tokens that the model gives one after the other, whatever it has read, once it has read the first."""
    folder.mkdir(parents=True)
    tokenizer = tokenizer or byte_level_tokenizer()
    tokenizer.save(str(folder / "tokenizer.json"))
    words = tokenizer.get_vocab_size()
    config = {
        "architectures": ["LlamaForCausalLM"],
        "model_type": "llama",
        "vocab_size": words,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "max_position_embeddings": 4096,
        "rms_norm_eps": 1e-5,
        "rope_theta": 10000.0,
        "bos_token_id": 0,
        "eos_token_id": 1,
    }
    (folder / "config.json").write_text(json.dumps(config | settings))
    (folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": template} if template else {}))
    random = np.random.default_rng(seed)

    def matrix(rows, size=WIDTH**-0.5):
        return random.normal(0, size, (rows, WIDTH)).astype(np.float32)

    ones = np.ones(WIDTH, np.float32)
    table, head = matrix(words, 100 if says else 1), matrix(words)
    chain = [tokenizer.token_to_id(token) for token in says]
    head[chain[1:]] = table[chain[:-1]] / 100
    tensors = {"model.embed_tokens.weight": table, "lm_head.weight": head, "model.norm.weight": ones}
    for layer in range((config | settings)["num_hidden_layers"]):
        parts = {f"mlp.{name}_proj": matrix(WIDTH) for name in ("gate", "up", "down")}
        parts |= {f"self_attn.{name}_proj": matrix(WIDTH, 0.1) for name in "qo"}
        parts |= {f"self_attn.{name}_proj": matrix(WIDTH // 2, 0.1) for name in "kv"}
        parts |= {"input_layernorm": ones, "post_attention_layernorm": ones}
        tensors |= {f"model.layers.{layer}.{name}.weight": value for name, value in parts.items()}
    if settings.get("tie_word_embeddings"):
        del tensors["lm_head.weight"]
    save_file(tensors, folder / "model.safetensors")
    return folder


def gguf_file(path: Path, **options) -> Path:
    from models.convert.to_gguf import convert

    folder = llama_folder(path.with_name(f"{path.stem}-source"), **options)
    convert(folder, path)
    shutil.rmtree(folder)
    return path


def recurrent_gguf(path: Path) -> Path:
    """One Mamba layer, which cannot take tokens back out of its state."""
    import gguf

    from models.convert.to_gguf import _add_vocabulary

    source = llama_folder(path.with_name(f"{path.stem}-source"))
    words, inner, state, rank = json.loads((source / "config.json").read_text())["vocab_size"], 2 * WIDTH, 16, 16
    writer = gguf.GGUFWriter(path, "mamba")
    _add_vocabulary(writer, source, words, "smollm")
    sizes = {"context_length": 4096, "embedding_length": WIDTH, "block_count": 1, "ssm.conv_kernel": 4}
    sizes |= {"ssm.inner_size": inner, "ssm.state_size": state, "ssm.time_step_rank": rank}
    for key, value in sizes.items():
        writer.add_uint32(f"mamba.{key}", value)
    writer.add_layer_norm_rms_eps(1e-5)
    shapes = {"in.weight": (2 * inner, WIDTH), "conv1d.weight": (inner, 4), "conv1d.bias": (inner,), "d": (inner,)}
    shapes |= {"x.weight": (rank + 2 * state, inner), "dt.weight": (inner, rank), "dt.bias": (inner,)}
    shapes |= {"out.weight": (WIDTH, inner)}
    random = np.random.default_rng(0)
    tensors = {f"blk.0.ssm_{name}": random.normal(0, 0.1, shape) for name, shape in shapes.items()}
    tensors |= {
        "blk.0.ssm_a": np.full((inner, state), -0.001),
        "token_embd.weight": random.normal(0, 0.1, (words, WIDTH)),
    }
    tensors |= {"blk.0.attn_norm.weight": np.ones(WIDTH), "output_norm.weight": np.ones(WIDTH)}
    for name, tensor in tensors.items():
        writer.add_tensor(name, tensor.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def ollama_holds(folder: Path, name: str, file: Path, family: str = "llama") -> Path:
    """Lays a file out as Ollama does, and returns its blob."""
    (folder / "blobs").mkdir(parents=True, exist_ok=True)
    digests = []
    for data in (json.dumps({"model_family": family}).encode(), file.read_bytes()):
        digests.append(f"sha256:{hashlib.sha256(data).hexdigest()}")
        (blob := folder / "blobs" / digests[-1].replace(":", "-")).write_bytes(data)
    layer = {"mediaType": "application/vnd.ollama.image.model", "digest": digests[1]}
    (manifest := folder / "manifests" / name).parent.mkdir(parents=True, exist_ok=True)
    manifest.write_text(json.dumps({"config": {"digest": digests[0]}, "layers": [layer]}))
    return blob


def link_model(source: Path, store: Path) -> None:
    """Into another store. Its large files are shared with the first, so replace them rather than write to them."""

    def link(old, new):
        try:
            return os.link(old, new) if os.path.getsize(old) > 1 << 20 else shutil.copy2(old, new)
        except OSError:
            return shutil.copy2(old, new)

    shutil.copytree(source, store / source.name, copy_function=link)


def flip_a_byte(path: Path, at: float = 0.5) -> None:
    data = bytearray(path.read_bytes())
    data[int(len(data) * at)] ^= 0xFF
    path.unlink()
    path.write_bytes(data)


def snapshot(folder: Path) -> dict[str, bytes]:
    """Every file but the store's own bookkeeping."""
    files = [file for file in folder.rglob("*") if file.is_file() and not file.name.startswith(".")]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
