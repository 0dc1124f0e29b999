"""Fetches models when asked to: a process of its own downloads, and a worker without a network installs."""

import contextlib
import multiprocessing
import os
import shutil
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path

import filelock

from engine.processes.measuring import measure_speed
from engine.processes.offline import OFFLINE_ENVIRONMENT
from engine.processes.runtimes import INSTALL_SECONDS, installer
from engine.processes.workers import end_with_parent
from models import llama_setup
from models.checksums import damaged_files
from models.hardware import Hardware
from models.speed import measured
from models.store import catalogue
from models.store.catalogue import MEGABYTE, Entry, Source
from models.store.edition import download_switch
from models.store.installed import ModelStore
from models.store.space import require_space
from models.store.stages import ROLES, SEARCH
from models.trouble import Refused, Trouble

_POLL_SECONDS = 0.1
_COMPILER_POLL_SECONDS = 1.0
# Of a model's part of the bar: for waiting on the compiler, if it must, and of the rest for the download.
_COMPILING_SHARE, _DOWNLOAD_SHARE = 0.5, 0.7


@dataclass(frozen=True)
class Step:
    model: str
    message: str
    done: int = 0  # Bytes.
    total: int = 0  # 0 for news rather than progress.
    role: str = ""
    fraction: float = 0.0  # Of the whole fetch.
    installed: bool = False  # The model can be used from now on.
    compiling: bool = False  # Progress too, though not in bytes.


@dataclass(frozen=True)
class _Wish:
    entries: list[Entry]  # The model wanted, then what would do in its place.
    by_speed: bool = False  # A guess, until llama.cpp is there to time the computer.

    @property
    def role(self) -> str:
        return self.entries[0].role

    @property
    def size(self) -> int:
        """The least that it can take."""
        return self.entries[0].sources[0].megabytes * MEGABYTE


class _Stopped(Exception):
    pass


class _NoLlama(Trouble):
    """The compiler has failed, which keeps only the chat model from being installed."""


def download_allowed() -> bool:
    return download_switch() is None


def fetch(names: Sequence[str] = (), stop: threading.Event | None = None) -> Generator[Step, None, None]:
    """The named models, or a default for each role that has none. What is installed and whole is left alone.

    Call it from a process that has not given up the network. What was downloaded before a stop is kept for next time.
    """
    store = ModelStore()
    wishes = _named(store, names) if names else _defaults(store)
    if not wishes:
        return
    if switch := download_switch():
        raise Trouble(f"Downloading is switched off on this computer (by {switch}). Import a bundle of models instead.")
    with _only_fetch(store.folder):
        yield from _Fetch(store, wishes, stop or threading.Event()).steps()


def _only_fetch(folder: Path) -> filelock.AcquireReturnProxy:
    """One at a time, because each clears away its downloads once they are installed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(folder / ".fetching", thread_local=False).acquire(timeout=0)
    except filelock.Timeout:
        raise Trouble("Models are being fetched already, by another window or command. Wait for that.") from None
    except OSError as error:
        raise Trouble(f"{folder} cannot be written to ({error.strerror}). Set STACKROOM_MODELS to another.") from None


def _named(store: ModelStore, names: Sequence[str]) -> list[_Wish]:
    """For each model wanted: itself, then what would do in its place if its role would otherwise stay empty."""
    whole = {model.name for model in store.installed() if not damaged_files(model)}
    wishes = {}
    for name in names:
        entry = catalogue.find(name)
        if entry is None:
            known = ", ".join(entry.name for entry in catalogue.entries())
            raise Trouble(f"There is no model called {name} in the catalogue. It has: {known}.")
        if entry.name not in whole:
            worse = catalogue.entries()[catalogue.entries().index(entry) + 1 :]
            spares = [] if store.choice(entry.role) else catalogue.defaults(entry.role, measured())
            wishes[entry.name] = _Wish([entry, *(spare for spare in spares if spare in worse)])
    return list(wishes.values())


def _defaults(store: ModelStore) -> list[_Wish]:
    wishes = []
    for role in ROLES:
        model = store.choice(role)
        if model is None:
            wishes.append(_Wish(catalogue.defaults(role, measured()), by_speed=role == "chat"))
        elif damaged_files(model) and (entry := catalogue.find(model.name)):
            wishes.append(_Wish([entry]))
    return [wish for wish in wishes if wish.entries]


def _timed() -> Hardware:
    if any(entry.billions for entry in catalogue.entries()):
        with contextlib.suppress(Trouble):  # Then the cautious choice is made.
            return measure_speed(insist=True)
    return measured()


class _Fetch:
    """One model after the other, so that each is in use before the next takes the line or the processor."""

    def __init__(self, store: ModelStore, wishes: list[_Wish], stop: threading.Event) -> None:
        self._store, self._wishes, self._stop = store, wishes, stop
        self._downloads = store.folder / ".downloads"
        # Someone is waiting to search. The other models give way to the questions that are being asked by then.
        self._urgent, self._patient = installer(store), installer(store, background=True)

    def steps(self) -> Iterator[Step]:
        # Each source is checked again with its real size and the room to convert it.
        least = sum(wish.size for wish in self._wishes)
        kept = sum(file.stat().st_size for file in self._downloads.rglob("*"))
        require_space(self._store.folder, least - kept, "Fetching the models")
        refusals, problems, before, fraction = [], [], 0, 0.0
        with contextlib.suppress(_Stopped), contextlib.closing(self._urgent), contextlib.closing(self._patient):
            for index, wish in enumerate(self._wishes):
                try:
                    for step in self._get(wish, self._wishes[index + 1 :]):
                        fraction = max(fraction, (before + step.fraction * wish.size) / least)
                        yield replace(step, role=wish.role, fraction=fraction)
                except Refused as refusal:
                    refusals.append(str(refusal))
                except _NoLlama as failure:
                    problems.append(str(failure))
                before += wish.size
            if refusals:
                problems += [*refusals, "Choose another model, or add or import it from a file."]
            if problems:
                raise Trouble(" ".join(dict.fromkeys(problems)))

    def _get(self, wish: _Wish, later: list[_Wish]) -> Iterator[Step]:
        """Its steps' fractions are of this model alone."""
        if wish.role not in SEARCH.roles:
            self._urgent.close()
        waited = _COMPILING_SHARE * (wish.role == "chat" and llama_setup.is_pending())
        if waited:
            yield from self._await_llama(later if wish.by_speed else [wish, *later])
        for step in self._first_available(catalogue.defaults("chat", _timed()) if wish.by_speed else wish.entries):
            yield replace(step, fraction=waited + (1 - waited) * step.fraction)

    def _await_llama(self, coming: list[_Wish]) -> Iterator[Step]:
        """Meanwhile the line is put to use. Converting would take the processor from the compiler, and so waits."""
        looked = -_COMPILER_POLL_SECONDS
        with contextlib.closing(self._download_ahead(coming)) as ahead:
            while llama_setup.is_pending():
                if time.monotonic() - looked >= _COMPILER_POLL_SECONDS and (state := llama_setup.pending()):
                    if state.failure:
                        raise _NoLlama(state.failure)
                    looked, far = time.monotonic(), f", {state.fraction:.0%}" * bool(state.fraction)
                    message, fraction = f"Compiling for this computer{far}", _COMPILING_SHARE * state.fraction
                    yield Step("llama.cpp", message, fraction=fraction, compiling=True)
                if next(ahead, None) is None and self._stop.wait(_POLL_SECONDS):
                    raise _Stopped

    def _download_ahead(self, wishes: list[_Wish]) -> Generator[Step, None, None]:
        for entry in (wish.entries[0] for wish in wishes):
            for source in entry.sources:
                try:
                    yield from _download(entry, source, self._folder(source), self._stop)
                except Refused:
                    continue
                except Trouble:  # It is met again, and told, when that model's turn comes.
                    return
                break

    def _first_available(self, entries: list[Entry]) -> Iterator[Step]:
        options = [(entry, source) for entry in entries for source in entry.sources]
        for index, (entry, source) in enumerate(options):
            try:
                yield from _download(entry, source, self._folder(source), self._stop)
            except Refused as refusal:
                if index + 1 == len(options):
                    raise
                yield Step(entry.name, f"{refusal} Trying {options[index + 1][1].repository} instead.")
                continue
            slow = (entry.role == "chat" and not source.file) or entry.role == "large-entailer"
            message = "Converting, which takes a few minutes" if slow else "Installing"
            yield Step(entry.name, message, fraction=_DOWNLOAD_SHARE)
            self._install(entry, self._folder(source) / (source.file or ""))
            for _, tried in options[: index + 1]:  # Only now: a refusal may pass, and what came before it still serves.
                shutil.rmtree(self._folder(tried), ignore_errors=True)
            yield Step(entry.name, "Installed", fraction=1.0, installed=True)
            return

    def _install(self, entry: Entry, path: Path) -> None:
        # The urgent one is kept from model to model, as it takes longer to start than to convert a small one.
        worker = self._urgent if entry.role in SEARCH.roles else self._patient
        with contextlib.closing(self._patient):
            if not list(worker.stream("add", path, entry.role, entry, deadline=INSTALL_SECONDS, stop=self._stop)):
                raise _Stopped

    def _folder(self, source: Source) -> Path:
        return self._downloads / source.repository.replace("/", "--")


def _download(entry: Entry, source: Source, folder: Path, stop: threading.Event) -> Iterator[Step]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_download_process, args=(theirs, source, entry.role, folder), daemon=True)
    process.start()
    theirs.close()
    try:
        while not stop.is_set():
            if ours.poll(_POLL_SECONDS):
                news = ours.recv()
                if news is None:
                    return
                if isinstance(news, Trouble):
                    raise news
                done, total = news
                yield Step(entry.name, "Downloading", done, total, fraction=_DOWNLOAD_SHARE * done / max(total, 1))
        raise _Stopped
    except EOFError:
        raise Trouble("The download stopped unexpectedly. Fetch again to carry on from where it stopped.") from None
    finally:
        process.kill()
        process.join()
        ours.close()


def _download_process(pipe: Connection, source: Source, role: str, folder: Path) -> None:
    end_with_parent()
    os.environ.update(OFFLINE_ENVIRONMENT, HF_HUB_OFFLINE="0")
    from models.store.hub import download

    try:
        download(source, role, folder, lambda done, total: pipe.send((done, total)))
        pipe.send(None)
    except Trouble as trouble:
        pipe.send(trouble)
