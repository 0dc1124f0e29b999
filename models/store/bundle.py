"""Carries the chosen models to a computer without a network."""

import contextlib
import dataclasses
import hashlib
import shutil
import zipfile
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path

import msgspec

from models.checksums import damaged_files, require_intact
from models.generators import silently
from models.model import ALL_ROLES, MANIFEST, ORIGINAL, Model, manifest_of, parse_manifest
from models.saving import saving, sync
from models.store.bundle_parts import (
    CONTENTS,
    FORMAT,
    MAX_LISTING_BYTES,
    Contents,
    Part,
    Piece,
    all_parts,
    blaming,
    divide,
    part_file,
)
from models.store.install import NOTICES
from models.store.installed import ModelStore
from models.store.space import require_space
from models.trouble import Trouble
from models.version import VERSION

_CHUNK_BYTES = 1 << 22
_LICENCE_TEXTS = Path(__file__).with_name("licences")
_LICENCE_PAGES = {
    "CC-BY-4.0": "https://creativecommons.org/licenses/by/4.0/",
    "MIT": "https://opensource.org/license/mit",
}


def is_only_a_bundle(path: Path) -> bool:
    """Whether it is a whole part of one, and holds nothing but what an export puts there."""
    try:
        with zipfile.ZipFile(path) as bundle, bundle.open("SHA256SUMS") as sums:
            listed = {line.partition("  ")[2] for line in sums.read(MAX_LISTING_BYTES).decode().splitlines()}
            manifests = {f"{name}/{MANIFEST}" for name in msgspec.json.decode(bundle.read(CONTENTS))["models"]}
            return set(bundle.namelist()) == listed | manifests | {CONTENTS, "LICENCES.txt", "SHA256SUMS"}
    except Exception:  # zipfile has many ways to fail on a damaged file.
        return False


def files_of_export(store: ModelStore, file: Path) -> list[Path]:
    """The parts that an export would write, of which `file` is the first."""
    return [part_file(file, number) for number, _ in enumerate(divide(_sizes(_exported(store))), 1)]


def export_bundle(store: ModelStore, file: Path, last_looks: Sequence[Callable[[], object]] = ()) -> list[Path]:
    """Returns the parts. None appears until all are complete, nor if one of `last_looks` then raises."""
    models = _exported(store)
    sizes = _sizes(models)
    parts = divide(sizes)
    files = [part_file(file, number) for number, _ in enumerate(parts, 1)]
    # By content, so that a part of a second export of the same models can stand in for a damaged one.
    identity = hashlib.sha256(repr((list(map(manifest_of, models)), parts)).encode()).hexdigest()[:16]
    try:
        require_space(file.parent, sum(sizes.values()), "The bundle")
        with contextlib.ExitStack() as unfinished:
            for number, (target, pieces) in enumerate(zip(files, parts, strict=True), 1):
                out = unfinished.enter_context(saving(target, kind=f".{number}" * (number > 1)))
                contents = Contents(FORMAT, VERSION, tuple(m.name for m in models), identity, number, len(parts))
                # Not compressed: weights barely shrink, and this way it copies as fast as the drive allows.
                with zipfile.ZipFile(out, "w", strict_timestamps=False) as archive:
                    _write_part(archive, contents, models, pieces)
                out.flush()
                sync(out.fileno())  # A full drive must show now, before any part has replaced an older one.
            for last_look in last_looks:
                last_look()
    except OSError as error:
        raise Trouble(f"{file} could not be written ({error.strerror}). Choose another place.") from None
    return files


def _exported(store: ModelStore) -> list[Model]:
    models = [_what_runs(model) for model in map(store.choice, ALL_ROLES) if model]
    if not models:
        raise Trouble("There are no models to export. Fetch them first, on a computer with a network.")
    for model in models:
        require_intact(model)
    return models


def _sizes(models: list[Model]) -> dict[str, int]:
    return {f"{m.name}/{name}": (m.folder / name).stat().st_size for m in models for name in m.checksums}


def _what_runs(model: Model) -> Model:
    """Of the original of a model that runs as its ONNX copy, only the maker's notes."""
    if model.runtime == "torch":
        return model
    spare = {name for name in _originals(model) if not NOTICES.fullmatch(name.rpartition("/")[2])}
    return dataclasses.replace(model, checksums={k: v for k, v in model.checksums.items() if k not in spare})


def _originals(model: Model) -> dict[str, str]:
    return {name: checksum for name, checksum in model.checksums.items() if name.startswith(f"{ORIGINAL}/")}


def _write_part(archive: zipfile.ZipFile, contents: Contents, models: list[Model], pieces: list[Piece]) -> None:
    archive.writestr(CONTENTS, msgspec.json.encode(contents))
    archive.writestr("LICENCES.txt", licences(models))
    for model in models:
        archive.writestr(f"{model.name}/{MANIFEST}", manifest_of(model))
    files = {f"{m.name}/{name}": (m.folder / name, checksum) for m in models for name, checksum in m.checksums.items()}
    archive.writestr("SHA256SUMS", "".join(f"{files[piece.name][1]}  {piece.name}\n" for piece in pieces))
    for piece in pieces:
        path = files[piece.name][0]
        entry = zipfile.ZipInfo.from_file(path, piece.name, strict_timestamps=False)
        with path.open("rb") as source, archive.open(entry, "w") as out:
            source.seek(piece.start)
            for done in range(0, piece.size, _CHUNK_BYTES):
                out.write(source.read(min(_CHUNK_BYTES, piece.size - done)))


def licences(models: list[Model]) -> str:
    parts = ["The models and their licences. Each has been converted or compressed; its maker's notes are beside it."]
    for model in models:
        origin = f", from huggingface.co/{model.source}" if model.source else ""
        parts.append(f"{model.name}{origin}: {model.licence} {_LICENCE_PAGES.get(model.licence, '')}".strip())
    used = {model.licence.casefold() for model in models}
    parts += [text.read_text(encoding="utf-8") for text in _LICENCE_TEXTS.iterdir() if text.stem.casefold() in used]
    return "\n\n".join(parts) + "\n"


def import_bundle(store: ModelStore, file: Path) -> list[Model]:
    """Returns the models installed."""
    return silently(importing(store, file))


def importing(store: ModelStore, file: Path) -> Generator[tuple[int, int], None, list[Model]]:
    """Takes any part, and yields the bytes done and in all.

    Nothing changes until every file has matched its checksum, so closing it early leaves the store as it was.
    """
    with all_parts(file) as parts, store.staging() as staging:
        with blaming(parts[0].file):  # Only the files that the manifests name are unpacked, and their names are plain.
            names = dict.fromkeys(parts[0].contents.models)
            models = [parse_manifest(parts[0].listing(f"{name}/{MANIFEST}"), staging / name) for name in names]
        wanted = {f"{model.name}/{name}" for model in models for name in model.checksums}
        size = sum(entry.file_size for part in parts for entry in part.archive.infolist() if entry.filename in wanted)
        require_space(store.folder, size, "Importing the models")
        done = 0
        for model in models:
            with contextlib.closing(_unpack(parts, model)) as counts:  # Windows deletes no file that is open.
                for count in counts:
                    done += count
                    yield done, size
        return [store.admit(model) for model in [_keeping_original(store, model) for model in models]]


def _unpack(parts: list[Part], model: Model) -> Generator[int, None, None]:
    for name, checksum in model.checksums.items():
        entry, path, digest = f"{model.name}/{name}", model.folder / name, hashlib.sha256()
        holders = [part for part in parts if entry in part.archive.namelist()]
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as out:
            for chunk in _chunks(holders, entry):
                digest.update(chunk)
                yield out.write(chunk)
        if digest.hexdigest() != checksum:
            suspects = " or ".join(part.file.name for part in holders or parts)
            raise Trouble(f"{suspects} is damaged, so nothing was installed. Copy or export it again.")


def _chunks(parts: list[Part], name: str) -> Iterator[bytes]:
    for part in parts:
        with blaming(part.file), part.archive.open(name) as entry:
            while chunk := entry.read(_CHUNK_BYTES):
                yield chunk


def _keeping_original(store: ModelStore, model: Model) -> Model:
    """The model replaces the installed one of the same weights, whose original a GPU may be using."""
    same = model.name, model.role, model.fingerprint
    old = next((one for one in store.installed() if (one.name, one.role, one.fingerprint) == same), None)
    if old is None or model.has_original or damaged_files(old, f"{ORIGINAL}/"):
        return model
    kept = {name: checksum for name, checksum in _originals(old).items() if name not in model.checksums}
    for name in kept:
        (model.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(old.folder / name, model.folder / name)
    return dataclasses.replace(model, checksums=model.checksums | kept)
