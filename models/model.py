"""An installed model: a folder of files, and the manifest that describes them."""

import dataclasses
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

ROLES = ("chat", "embedder", "reranker", "multilingual-reranker", "entailer", "extractor")
SCAN_ROLES = ("cyrillic-scans", "arabic-scans", "korean-scans")
ALL_ROLES = (*ROLES, "large-entailer", "multilingual-entailer", *SCAN_ROLES)  # With those filled only on request.
CHOICES = "choices.json"  # Beside the models' folders.
MANIFEST = "manifest.json"
TESSERACT = ".traineddata"
GGUF = "model.gguf"
ORIGINAL = "original"  # An encoder as its maker published it.
ONNX = "onnx"  # The copy of it that runs on the CPU, and its tokenizer.

# Safe as a file name everywhere: no separators, drives or streams, no leading dot, and none of Windows' devices.
_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w(?:[\w.+ -]{0,118}[\w+-])?", re.IGNORECASE)


@dataclass(frozen=True)
class Model:
    name: str
    role: str
    folder: Path
    fingerprint: str = ""  # Of the weights as they were given, so the same on every computer.
    runtime: Literal["gguf", "int8", "fp32", "torch", "tesseract"] = "gguf"
    licence: str = "unknown"
    source: str = ""
    multilingual: bool = False
    max_tokens: int = 0
    dimensions: int = 0
    question_prefix: str = ""
    passage_prefix: str = ""
    labels: tuple[str, ...] = ()
    checksums: dict[str, str] = field(default_factory=dict, compare=False)  # SHA-256 by relative path.

    @property
    def job(self) -> str:
        """Its role, whatever the language or size."""
        return self.role.rpartition("-")[2]

    @property
    def has_original(self) -> bool:
        """One that came in a bundle may have only its ONNX copy."""
        return any(name.startswith(f"{ORIGINAL}/") and name.endswith(".safetensors") for name in self.checksums)

    @property
    def scan_files(self) -> list[Path]:
        return [self.folder / name for name in self.checksums if name.endswith(TESSERACT)]

    @property
    def tokenizer(self) -> Path | None:
        """Neither pads nor truncates."""
        return None if self.role == "chat" else self.folder / ONNX / "tokenizer.json"


def is_plain_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None and name.casefold() != CHOICES


def manifest_of(model: Model) -> bytes:
    facts = dataclasses.asdict(model)
    del facts["folder"]
    return msgspec.json.format(msgspec.json.encode(facts))


def write_manifest(model: Model) -> None:
    (model.folder / MANIFEST).write_bytes(manifest_of(model))


def parse_manifest(text: bytes, folder: Path) -> Model:
    """Raises ValueError unless it describes the model of that folder and names only files inside it."""
    try:
        facts = msgspec.json.decode(text, type=dict)
        model = msgspec.convert(facts | {"folder": folder}, Model)
    except msgspec.MsgspecError as error:
        raise ValueError(str(error)) from None
    parts = [model.name, model.fingerprint, *(part for file in model.checksums for part in file.split("/"))]
    if model.name != folder.name or model.role not in ALL_ROLES or not all(map(is_plain_name, parts)):
        raise ValueError("not a manifest of this folder")
    essential = GGUF if model.role == "chat" else f"{ONNX}/tokenizer.json"
    usable = model.scan_files if model.role in SCAN_ROLES else essential in model.checksums
    if not usable or MANIFEST in model.checksums:
        raise ValueError("not a manifest of a usable model")
    return model
