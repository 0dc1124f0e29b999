"""Catches a damaged model file, without reading gigabytes at every start."""

import contextlib
import hashlib
import json
from pathlib import Path

from models.model import Model
from models.trouble import Trouble

_STAMPS = ".checked.json"  # The size and time of each file when it last matched its checksum.


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def damaged_files(model: Model, under: str = "", reread: bool = False) -> list[str]:
    """Files that have not changed since they last matched are read again only with `reread`."""
    try:
        stamps = dict(json.loads((model.folder / _STAMPS).read_bytes()))
    except (OSError, ValueError, TypeError):
        stamps = {}
    before, damaged = dict(stamps), []
    for file, checksum in model.checksums.items():
        if not file.startswith(under):
            continue
        known = stamps.pop(file, None)
        with contextlib.suppress(OSError):
            stamp = _stamp(model, file)
            if (known == stamp and not reread) or sha256(model.folder / file) == checksum:
                stamps[file] = stamp
        if file not in stamps:
            damaged.append(file)
    if stamps != before:
        _save(model, stamps)
    return damaged


def mark_checked(model: Model) -> None:
    """For files whose checksums were taken a moment ago."""
    _save(model, {file: _stamp(model, file) for file in model.checksums})


def damage_message(name: str, files: list[str]) -> str:
    return (
        f"The model {name} is damaged: {files[0]} is missing or has changed since it was installed. "
        "Fetch, add or import the model again."
    )


def require_intact(model: Model, under: str = "") -> None:
    if damaged := damaged_files(model, under):
        raise Trouble(damage_message(model.name, damaged))


def _stamp(model: Model, file: str) -> str:
    status = (model.folder / file).stat()
    return f"{status.st_size} {status.st_mtime_ns} {model.checksums[file]}"


def _save(model: Model, stamps: dict[str, str]) -> None:
    with contextlib.suppress(OSError):  # A read-only folder only means hashing again next time.
        (model.folder / _STAMPS).write_text(json.dumps(stamps), encoding="utf-8")
