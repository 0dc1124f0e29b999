"""One file that carries the chosen models to a computer without a network."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

import msgspec

from models.checksums import require_intact
from models.model import ALL_ROLES, MANIFEST, Model, is_plain_name, parse_manifest
from models.saving import saving
from models.store.installed import ModelStore
from models.store.space import require_space
from models.trouble import Trouble
from models.version import VERSION

SUFFIX = ".stackroom-models"
_FORMAT = 1
_CONTENTS = "bundle.json"  # The first entry of the zip file.
_MAX_LISTING_BYTES = 1 << 20
_CHUNK_BYTES = 1 << 22
_LICENCE_TEXTS = Path(__file__).with_name("licences")
_LICENCE_PAGES = {
    "CC-BY-4.0": "https://creativecommons.org/licenses/by/4.0/",
    "MIT": "https://opensource.org/license/mit",
}


class _Contents(msgspec.Struct):
    format: int
    version: str = ""
    models: list[str] = []


def is_bundle(path: Path) -> bool:
    """By its name or by how it begins, so that one that was renamed or cut off is still known."""
    try:
        with path.open("rb") as file:
            head = file.read(64)
    except OSError:
        return False
    return path.suffix.lower() == SUFFIX or (head.startswith(b"PK") and head[30:].startswith(_CONTENTS.encode()))


def is_only_a_bundle(path: Path) -> bool:
    """Whether it is whole, and holds nothing but what an export puts there."""
    try:
        with zipfile.ZipFile(path) as bundle, bundle.open("SHA256SUMS") as sums:
            listed = {line.partition("  ")[2] for line in sums.read(_MAX_LISTING_BYTES).decode().splitlines()}
            listed |= {f"{name.partition('/')[0]}/{MANIFEST}" for name in listed}
            return set(bundle.namelist()) == listed | {_CONTENTS, "LICENCES.txt", "SHA256SUMS"}
    except Exception:  # zipfile has many ways to fail on a damaged file.
        return False


def export_bundle(store: ModelStore, file: Path, last_look: Callable[[], object] = lambda: None) -> list[Model]:
    """Returns the models written. `file` appears only when it is complete."""
    models = list(filter(None, map(store.chosen, ALL_ROLES)))
    if not models:
        raise Trouble("There are no models to export. Fetch them first, on a computer with a network.")
    for model in models:
        require_intact(model)
    paths = {f"{m.name}/{name}": m.folder / name for m in models for name in [MANIFEST, *m.checksums]}
    try:
        require_space(file.parent, sum(path.stat().st_size for path in paths.values()), "The bundle")
        # Not compressed: weights barely shrink, and this way it copies as fast as the drive allows.
        with saving(file, last_look=last_look) as out, zipfile.ZipFile(out, "w", strict_timestamps=False) as bundle:
            bundle.writestr(_CONTENTS, msgspec.json.encode(_Contents(_FORMAT, VERSION, [m.name for m in models])))
            bundle.writestr("LICENCES.txt", licences(models))
            sums = [f"{checksum}  {m.name}/{name}\n" for m in models for name, checksum in m.checksums.items()]
            bundle.writestr("SHA256SUMS", "".join(sums))
            for name, path in paths.items():
                bundle.write(path, name)
    except OSError as error:
        raise Trouble(
            f"{file} could not be written ({error.strerror}). Choose another place; "
            "a drive formatted as FAT32 takes no file over 4 GB."
        ) from None
    return models


def licences(models: list[Model]) -> str:
    parts = ["The models and their licences. Each has been converted or compressed; its maker's notes are beside it."]
    for model in models:
        origin = f", from huggingface.co/{model.source}" if model.source else ""
        parts.append(f"{model.name}{origin}: {model.licence} {_LICENCE_PAGES.get(model.licence, '')}".strip())
    used = {model.licence.casefold() for model in models}
    parts += [text.read_text(encoding="utf-8") for text in _LICENCE_TEXTS.iterdir() if text.stem.casefold() in used]
    return "\n\n".join(parts) + "\n"


def import_bundle(store: ModelStore, file: Path) -> list[Model]:
    """Returns the models installed. Nothing changes until every file of every model has matched its checksum."""
    try:
        source = file.open("rb")
    except OSError as error:
        raise Trouble(f"{file} cannot be read ({error.strerror}). Check the path and the drive.") from None
    with source, store.staging() as staging:
        try:
            with zipfile.ZipFile(source) as bundle:
                models = _listed(bundle, staging, file.name)
                size = sum(bundle.getinfo(f"{m.name}/{name}").file_size for m in models for name in m.checksums)
                require_space(store.folder, size, "Importing the models")
                for model in models:
                    _unpack(bundle, model)
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError, msgspec.MsgspecError):
            problem = "is damaged or cut off" if is_bundle(file) else "is not a bundle of models"
            raise Trouble(f"{file.name} {problem}, so nothing was installed. Copy or export it again.") from None
        return [store.admit(model) for model in models]


def _listed(bundle: zipfile.ZipFile, staging: Path, title: str) -> list[Model]:
    """Only the files that these name are ever unpacked, and their names are plain."""

    def read(name: str) -> bytes:
        with bundle.open(name) as entry:
            return entry.read(_MAX_LISTING_BYTES)

    contents = msgspec.json.decode(read(_CONTENTS), type=_Contents)
    if contents.format > _FORMAT:
        raise Trouble(f"{title} was made by a newer version of Stackroom. Upgrade this one first.")
    if not contents.models or not all(map(is_plain_name, contents.models)):
        raise ValueError("no plain list of models")
    return [parse_manifest(read(f"{name}/{MANIFEST}"), staging / name) for name in dict.fromkeys(contents.models)]


def _unpack(bundle: zipfile.ZipFile, model: Model) -> None:
    for name, checksum in model.checksums.items():
        path, digest = model.folder / name, hashlib.sha256()
        path.parent.mkdir(parents=True, exist_ok=True)
        with bundle.open(f"{model.name}/{name}") as entry, path.open("xb") as out:
            while chunk := entry.read(_CHUNK_BYTES):
                digest.update(chunk)
                out.write(chunk)
        if digest.hexdigest() != checksum:
            raise ValueError("a file does not match its checksum")
