"""Turns a GGUF file or a model folder into a checked model, ready for the store."""

import dataclasses
import hashlib
import json
import re
import shutil
from pathlib import Path
from typing import Any

from models.checksums import sha256
from models.llama_setup import require_llama
from models.model import ALL_ROLES, GGUF, ORIGINAL, SCAN_ROLES, TESSERACT, Model, is_plain_name
from models.store import catalogue, elsewhere
from models.store.space import require_space, space_needed
from models.trouble import Trouble

_WHAT_IS_TAKEN = (
    "Give a GGUF file, the name of one that Ollama or LM Studio holds, a Hugging Face folder of the Llama family, "
    "or a sentence-transformers folder."
)
_OTHER_RUNTIMES = ("onnx", "openvino", "coreml", "runs")  # Folders that makers publish beside the weights.
_SUFFIXES = (".safetensors", ".json", ".txt", ".model", ".jinja")
NOTICES = re.compile(r"(readme|licen[cs]e|notice)(\.\w+)?", re.IGNORECASE)
_SCANNED = (("rus", "ukr", "bul", "Cyrillic"), ("ara",), ("kor",))  # Tesseract's names, for each of SCAN_ROLES.
_MANY_LANGUAGES = 3  # A model card that lists this many is taken at its word.


def is_needed(file: str) -> bool:
    """Whether a file of a model folder, by its relative path, is kept. Pickled weights and code never are."""
    parts = file.split("/")
    if len(parts) > 2 or parts[0] in _OTHER_RUNTIMES or not all(map(is_plain_name, parts)):
        return False
    return file.endswith(_SUFFIXES) or NOTICES.fullmatch(parts[-1]) is not None


def prepare(path: Path, role: str | None, entry: catalogue.Entry | None, folder: Path) -> Model:
    """Build the model in `folder`. What is at `path` is only read."""
    held = elsewhere.identify(path.expanduser())
    path = held.path if held else path.expanduser().absolute()
    if role is not None and role not in ALL_ROLES:
        raise Trouble(f"A model has no role called {role}. The roles are: {', '.join(ALL_ROLES)}.")
    if not path.exists():
        raise Trouble(f"There is nothing at {path}. {_WHAT_IS_TAKEN}")
    if path.is_dir() and not any(path.glob("*.safetensors")) and len(inside := list(path.glob("*.gguf"))) == 1:
        path = inside[0]
    name = _plain(held.name.removesuffix(":latest").rpartition("/")[2] if held else _name(path))
    entry = entry or catalogue.find(name)
    files = _files(path)
    weights = [file for file in files if file.suffix == ".safetensors"] if path.is_dir() else files
    if not weights:
        raise Trouble(f"{path} holds no weights in the safetensors format. {_WHAT_IS_TAKEN}")
    card = _card(path)
    model = Model(
        name=entry.name if entry else name,
        role=_role(path, role or (entry.role if entry else None)),
        folder=folder,
        licence=entry.licence if entry else str(card.get("license", "unknown")),
        source=entry.sources[-1].repository if entry else "",
        multilingual=entry.multilingual if entry else _is_multilingual(card),
        question_prefix=entry.question_prefix if entry else "",
        passage_prefix=entry.passage_prefix if entry else "",
    )
    folder.mkdir()
    size = sum(file.stat().st_size for file in weights)
    require_space(folder, space_needed(size, model.role, path.is_file()), f"Installing {model.name}")
    build = _chat if model.role == "chat" else _for_scans if model.role in SCAN_ROLES else _encoder
    model = build(path, files, model)
    sums = {file.relative_to(folder).as_posix(): sha256(file) for file in sorted(folder.rglob("*")) if file.is_file()}
    fingerprint = hashlib.sha256("".join(map(sha256, weights)).encode()).hexdigest()[:16]
    return dataclasses.replace(model, fingerprint=fingerprint, checksums=sums)


def _chat(path: Path, files: list[Path], model: Model) -> Model:
    require_llama()
    from models.chat.session import inspect

    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise Trouble(f"{path.name} is not a GGUF file. {_WHAT_IS_TAKEN}")
        if elsewhere.SPLIT_PART.search(path.stem):
            raise Trouble(f"{path.name} is one part of a split model. Join the parts with llama-gguf-split --merge.")
        shutil.copyfile(path, model.folder / GGUF)
    else:
        from models.convert.to_gguf import convert

        convert(path, model.folder / GGUF)
        for notice in files:
            if NOTICES.fullmatch(notice.name):
                shutil.copyfile(notice, model.folder / notice.name)
    max_tokens, licence = inspect(model.folder / GGUF, model.name if path.name.startswith("sha256-") else path.name)
    if model.licence == "unknown" and licence:
        model = dataclasses.replace(model, licence=licence)
    return dataclasses.replace(model, max_tokens=max_tokens)


def _for_scans(path: Path, files: list[Path], model: Model) -> Model:
    import pymupdf

    shutil.copyfile(path, model.folder / path.name)
    blank = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 64, 64))
    blank.clear_with(255)
    try:
        blank.pdfocr_tobytes(language=path.stem, tessdata=str(model.folder))
    except (RuntimeError, pymupdf.mupdf.FzErrorBase):
        raise Trouble(f"{path.name} is damaged, or is no model of Tesseract's. Copy or download it again.") from None
    return dataclasses.replace(model, runtime="tesseract")


def _encoder(path: Path, files: list[Path], model: Model) -> Model:
    from models.convert.to_onnx import add_onnx_copy

    for file in files:
        copy = model.folder / ORIGINAL / file.relative_to(path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return add_onnx_copy(model)


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    candidates = sorted([*path.glob("*"), *path.glob("*/*")]) if (path / "config.json").is_file() else []
    return [file for file in candidates if file.is_file() and is_needed(file.relative_to(path).as_posix())]


def _name(path: Path) -> str:
    name = path.stem if path.is_file() else path.resolve().name
    if path.parent.name == "snapshots":  # The Hugging Face cache: models--maker--name/snapshots/revision.
        name = path.parent.parent.name.rpartition("--")[2]
    return name


def _plain(name: str) -> str:
    name = re.sub(r"[^\w.+-]+", "-", name)[:100].strip(".+-")
    return name if is_plain_name(name) else "model"


def _role(path: Path, wanted: str | None) -> str:
    possible = _possible_roles(path)
    if wanted and wanted not in possible:
        raise Trouble(f"{path.name} cannot be the {wanted}: it is built to be a {possible[0]} model.")
    return wanted or possible[0]


def _possible_roles(path: Path) -> tuple[str, ...]:
    if path.suffix == TESSERACT:
        if roles := tuple(role for role, names in zip(SCAN_ROLES, _SCANNED, strict=True) if path.stem in names):
            return roles
        known = ", ".join(name for names in _SCANNED for name in names)
        raise Trouble(f"Stackroom cannot use {path.name}. Of Tesseract's models it takes these: {known}.")
    if path.is_file():
        return ("chat",)
    try:
        config = json.loads((path / "config.json").read_bytes())
        architecture = " ".join(config.get("architectures") or [])
        labels = " ".join(config.get("id2label", {}).values()).lower()
        settings = path / "config_sentence_transformers.json"
        kind = json.loads(settings.read_bytes()).get("model_type") if settings.exists() else None
    except (ValueError, TypeError, AttributeError):
        raise Trouble(f"The settings in {path} are damaged. Copy or download the model again.") from None
    if "ForSequenceClassification" in architecture or kind == "CrossEncoder":
        if "entail" in labels:
            return "entailer", "large-entailer", "multilingual-entailer"
        return "reranker", "multilingual-reranker"
    if "ForQuestionAnswering" in architecture:
        return ("extractor",)
    if "ForCausalLM" in architecture and not (path / "modules.json").exists():
        return ("chat",)
    return ("embedder",)


def _card(path: Path) -> dict[str, Any]:
    """The facts at the head of a model's README."""
    from huggingface_hub.repocard import metadata_load
    from yaml import YAMLError

    try:
        return metadata_load(path / "README.md") or {}
    except (OSError, ValueError, YAMLError):
        return {}


def _is_multilingual(card: dict[str, Any]) -> bool:
    languages = card.get("language") or []
    return "multilingual" in str(languages) or (isinstance(languages, list) and len(languages) >= _MANY_LANGUAGES)
