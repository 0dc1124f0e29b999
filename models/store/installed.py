"""The folder of installed models, and which one is chosen for each role."""

import contextlib
import dataclasses
import errno
import gc
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from models import checksums, llama_setup
from models.hardware import Hardware
from models.model import ALL_ROLES, CHOICES, GGUF, MANIFEST, Model, parse_manifest, write_manifest
from models.speed import measured
from models.store import catalogue
from models.store.edition import portable_models
from models.store.install import prepare
from models.trouble import Trouble

_LOCK_WAIT_SECONDS = 5
_STAGING = ".workbench"  # As every release has named it, so that what any left is cleared.
_BYTES_A_BILLION = 0.67e9  # Of a 4-bit GGUF, for each billion weights in its layers.


@dataclass(frozen=True)
class Offer:
    """A model of the catalogue, or one that was added by hand."""

    name: str
    role: str
    licence: str
    download_bytes: int
    memory_bytes: int
    installed: bool
    chosen: bool
    recommended: bool
    fits: bool
    multilingual: bool
    summary: str
    wait_seconds: float | None = None  # To a chat model's first word, once this computer's speed is measured.


def default_folder() -> Path:
    if chosen := os.environ.get("STACKROOM_MODELS"):
        return Path(chosen).expanduser()
    return portable_models() or platformdirs.user_data_path("stackroom", appauthor=False) / "models"


class ModelStore:
    """Keeps nothing in memory, so a change made by another process shows at once."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or default_folder()).absolute()

    def installed(self) -> list[Model]:
        models = [self._read(manifest.parent) for manifest in self.folder.glob(f"*/{MANIFEST}")]
        return sorted(filter(None, models), key=lambda model: (ALL_ROLES.index(model.role), model.name))

    def named(self, name: str) -> Model:
        entry = catalogue.find(name)
        wanted = (entry.name if entry else name).casefold()
        for model in self.installed():
            if model.name.casefold() == wanted:
                return model
        raise Trouble(f"The model {name} is not installed. Fetch, add or import it, or choose another one.")

    def chosen(self, role: str) -> Model | None:
        """The model that does this job now. No chat model does until llama.cpp has been compiled."""
        return None if role == "chat" and llama_setup.is_pending() else self.choice(role)

    def choice(self, role: str) -> Model | None:
        name = self._choices().get(role)
        model = self._read(self.folder / name) if name else None
        if model and model.role == role:
            return model
        return next((model for model in self.installed() if model.role == role), None)

    def reading_pace(self) -> float:
        """Tokens a second of the chosen chat model, by this computer's measured speed."""
        model = self.chosen("chat")
        size = max(1, (model.folder / GGUF).stat().st_size if model else 0)
        return catalogue.tokens_a_second(size / _BYTES_A_BILLION, size, measured())

    def use(self, name: str) -> Model:
        model = self.named(name)
        with self._disk_trouble():
            with tempfile.NamedTemporaryFile("w", dir=self.folder, prefix=".choices", delete=False) as draft:
                json.dump(self._choices() | {model.role: model.name}, draft, indent=2)
            shutil.copymode(model.folder / MANIFEST, draft.name)  # One models folder can serve several users.
            os.replace(draft.name, self.folder / CHOICES)
        return model

    def add(self, path: Path, role: str | None = None, entry: catalogue.Entry | None = None) -> Model:
        """Install a copy of a GGUF file or a model folder. Loads the model, so call it in a worker."""
        with self.staging() as staging:
            ready = prepare(Path(path), role, entry, staging / "model")
            gc.collect()  # The networks that were tried map its files, and Windows moves no folder with a mapped file.
            return self.admit(ready)

    def remove(self, name: str) -> None:
        model = self.named(name)
        with self.staging() as staging:
            model.folder.rename(staging / "removed")

    def verify(self) -> list[str]:
        """Reads every file of every model. Returns the problems."""
        problems = []
        for folder in sorted(self.folder.glob("[!.]*/")):
            model = self._read(folder)
            if model and (damaged := checksums.damaged_files(model, reread=True)):
                problems.append(checksums.damage_message(model.name, damaged))
            elif not model and (folder / MANIFEST).exists():
                problems.append(checksums.damage_message(folder.name, [MANIFEST]))
        return problems

    def offers(self, hardware: Hardware | None = None) -> list[Offer]:
        hardware = hardware or measured()

        def wait(role: str, billions: float, memory: int) -> float | None:
            return round(catalogue.wait(billions, memory, hardware), 1) if role == "chat" and hardware.speed else None

        installed = {model.name: model for model in self.installed()}
        chosen = {model.name for model in map(self.choice, ALL_ROLES) if model}
        offers = [
            Offer(
                name=entry.name,
                role=entry.role,
                licence=entry.licence,
                download_bytes=entry.sources[0].megabytes * catalogue.MEGABYTE,
                memory_bytes=entry.memory_mb * catalogue.MEGABYTE,
                installed=installed.pop(entry.name, None) is not None,
                chosen=entry.name in chosen,
                recommended=entry in catalogue.defaults(entry.role, hardware)[:1],
                fits=entry.fits(hardware),
                multilingual=entry.multilingual,
                summary=entry.summary,
                wait_seconds=wait(entry.role, entry.billions, entry.memory_mb * catalogue.MEGABYTE),
            )
            for entry in catalogue.entries()
        ]
        for model in installed.values():
            size = max((file.stat().st_size for file in model.folder.rglob("*")), default=0)
            offers.append(
                Offer(
                    name=model.name,
                    role=model.role,
                    licence=model.licence,
                    download_bytes=0,
                    memory_bytes=size,
                    installed=True,
                    chosen=model.name in chosen,
                    recommended=False,
                    fits=size < hardware.memory,
                    multilingual=model.multilingual,
                    summary="Added from a file or folder.",
                    wait_seconds=wait(model.role, size / _BYTES_A_BILLION, size),
                )
            )
        return sorted(offers, key=lambda offer: ALL_ROLES.index(offer.role))

    @contextlib.contextmanager
    def staging(self, wait_seconds: float = _LOCK_WAIT_SECONDS) -> Iterator[Path]:
        """An empty folder on the store's disk, for one change at a time. What a crash leaves there goes next time."""
        import filelock

        staging = self.folder / _STAGING
        with self._disk_trouble():
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                lock = filelock.FileLock(self.folder / ".lock").acquire(timeout=wait_seconds)
            except filelock.Timeout:
                raise Trouble("Another model is being installed. Try again when that has finished.") from None
            with lock:
                shutil.rmtree(staging, ignore_errors=True)
                staging.mkdir(exist_ok=True)
                try:
                    yield staging
                finally:
                    shutil.rmtree(staging, ignore_errors=True)

    def clear_remains(self) -> None:
        """Of an installation that was killed, which can be gigabytes. One that is under way is left alone."""
        if os.path.exists(self.folder / _STAGING):
            with contextlib.suppress(Trouble), self.staging(wait_seconds=0):
                pass

    def admit(self, ready: Model) -> Model:
        """Move a finished model from the staging folder into the store, in one step."""
        name = ready.name
        # Libraries know an embedder by its name, so other weights never take over a name that is in use.
        taken = next((model for model in self.installed() if model.name.casefold() == name.casefold()), None)
        if taken and (taken.fingerprint, taken.role) != (ready.fingerprint, ready.role):
            name = f"{name[:100]}-{ready.fingerprint[:8]}"
        elif taken:
            name = taken.name
        ready = dataclasses.replace(ready, name=name)
        write_manifest(ready)
        checksums.mark_checked(ready)
        for file in [*ready.checksums, MANIFEST]:
            with (ready.folder / file).open("rb+") as written:
                os.fsync(written.fileno())
        model = dataclasses.replace(ready, folder=self.folder / name)
        in_use = self.choice(model.role) or model
        if model.folder.exists():
            if not (model.folder / MANIFEST).exists():
                raise Trouble(f"{model.folder} is in the way. Move it out of the models folder, then add it.")
            model.folder.rename(tempfile.mkdtemp(dir=ready.folder.parent) + "/replaced")
        ready.folder.rename(model.folder)
        self.use(in_use.name)
        return model

    def _read(self, folder: Path) -> Model | None:
        try:
            return parse_manifest((folder / MANIFEST).read_bytes(), folder)
        except (OSError, ValueError):
            return None

    def _choices(self) -> dict[str, str]:
        try:
            return {role: str(name) for role, name in json.loads((self.folder / CHOICES).read_bytes()).items()}
        except (OSError, ValueError, AttributeError):
            return {}

    @contextlib.contextmanager
    def _disk_trouble(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remedy = "Free some space" if error.errno == errno.ENOSPC else "Check the drive and its permissions"
            where = error.filename or self.folder
            raise Trouble(f"The models could not be changed ({where}: {error.strerror}). {remedy}.") from error
