"""The chat models that Ollama and LM Studio keep on this computer, found by reading their folders and nothing else."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SPLIT_PART = re.compile(r"-\d{5}-of-\d{5}$")
_OLLAMA_SERVICE = Path("/usr/share/ollama/.ollama/models")  # Where its Linux installer has it keep them.
_DIGEST = re.compile("sha256:[0-9a-f]{64}")
_MAX_LISTING_BYTES = 1 << 20
_UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)  # Its files may hold anything.


@dataclass(frozen=True)
class Found:
    name: str  # As its program lists it.
    program: str
    path: Path  # The GGUF file.
    size: int


def find_all() -> list[Found]:
    """Each file once, however many names it has."""
    return list({found.path: found for found in reversed(_every_name())}.values())[::-1]


def identify(given: Path) -> Found | None:
    """The model that this is the file of, or, where there is no such file, the name of."""
    for found in _every_name():
        with contextlib.suppress(OSError):
            if given.samefile(found.path):
                return found
        if not os.path.exists(given) and given.as_posix() in (found.name, found.name.removesuffix(":latest")):
            return found
    return None


def _every_name() -> list[Found]:
    return [*_ollama(), *_lm_studio()]


def _ollama() -> Iterator[Found]:
    usual = Path.home() / ".ollama/models"
    for folder in dict.fromkeys((Path(os.environ.get("OLLAMA_MODELS") or usual).absolute(), usual, _OLLAMA_SERVICE)):
        for manifest in _glob(folder, "manifests/*/*/*/*"):
            with contextlib.suppress(*_UNREADABLE):
                listing = _json(manifest)
                layers = {layer["mediaType"]: layer["digest"] for layer in listing["layers"]}
                file = _blob(folder, layers["application/vnd.ollama.image.model"])
                family = _json(_blob(folder, listing["config"]["digest"])).get("model_family", "")
                if "bert" not in family:  # Those are embedders.
                    name = "/".join(manifest.parts[-4:-1]).removeprefix("registry.ollama.ai/").removeprefix("library/")
                    yield Found(f"{name}:{manifest.name}", "Ollama", file, file.stat().st_size)


def _lm_studio() -> Iterator[Found]:
    homes = [Path.home() / ".lmstudio", Path.home() / ".cache/lm-studio"]
    folders = [home / "models" for home in homes]
    for home in homes:
        with contextlib.suppress(*_UNREADABLE):
            folders.append(Path(_json(home / "settings.json")["downloadsFolder"]))
    for folder in dict.fromkeys(folders):
        for file in _glob(folder, "*/*/*.gguf"):
            if "mmproj" not in file.stem.lower() and not SPLIT_PART.search(file.stem):  # The former only sees pictures.
                with contextlib.suppress(OSError):
                    yield Found(file.stem, "LM Studio", file, file.stat().st_size)


def _glob(folder: Path, pattern: str) -> list[Path]:
    try:
        return sorted(file for file in folder.glob(pattern) if file.is_file())
    except (OSError, ValueError):
        return []


def _blob(folder: Path, digest: str) -> Path:
    if not _DIGEST.fullmatch(digest):
        raise ValueError("not a digest")
    return folder / "blobs" / digest.replace(":", "-")


def _json(file: Path) -> dict:
    with file.open("rb") as listing:
        return json.loads(listing.read(_MAX_LISTING_BYTES))
