"""Fetches models when asked to: a process of its own downloads, and a worker without a network installs."""

import contextlib
import multiprocessing
import os
import shutil
import threading
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import filelock

from engine.processes.measuring import measure_speed
from engine.processes.offline import OFFLINE_ENVIRONMENT
from engine.processes.runtimes import INSTALL_SECONDS, installer
from engine.processes.workers import end_with_parent
from models.checksums import damaged_files
from models.hardware import Hardware
from models.model import ROLES
from models.speed import measured
from models.store import catalogue
from models.store.catalogue import MEGABYTE, Entry, Source
from models.store.edition import download_switch
from models.store.installed import ModelStore
from models.store.space import require_space
from models.trouble import Refused, Trouble

_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Step:
    model: str
    message: str
    done: int = 0  # Bytes.
    total: int = 0  # 0 for news rather than progress.


class _Stopped(Exception):
    pass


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
        yield from _fetch_all(store, wishes, stop or threading.Event())


def _only_fetch(folder: Path) -> filelock.AcquireReturnProxy:
    """One at a time, because each clears away its downloads once they are installed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(folder / ".fetching", thread_local=False).acquire(timeout=0)
    except filelock.Timeout:
        raise Trouble("Models are being fetched already, by another window or command. Wait for that.") from None
    except OSError as error:
        raise Trouble(f"{folder} cannot be written to ({error.strerror}). Set STACKROOM_MODELS to another.") from None


def _fetch_all(store: ModelStore, wishes: list[list[Entry]], stop: threading.Event) -> Iterator[Step]:
    # The least it can take. Each source is checked again with its real size and the room to convert it.
    least = sum(wish[0].sources[0].megabytes for wish in wishes) * MEGABYTE
    kept = sum(file.stat().st_size for file in (store.folder / ".downloads").rglob("*"))
    require_space(store.folder, least - kept, "Fetching the models")
    refusals = []
    with contextlib.suppress(_Stopped):
        for wish in wishes:
            try:
                yield from _first_available(store, wish, stop)
            except Refused as refusal:
                refusals.append(str(refusal))
        if refusals:
            raise Trouble(f"{' '.join(refusals)} Choose another model, or add or import it from a file.")


def _named(store: ModelStore, names: Sequence[str]) -> list[list[Entry]]:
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
            spares = [] if store.chosen(entry.role) else catalogue.defaults(entry.role, measured())
            wishes[entry.name] = [entry, *(spare for spare in spares if spare in worse)]
    return list(wishes.values())


def _defaults(store: ModelStore) -> list[list[Entry]]:
    wishes = []
    for role in sorted(ROLES, key=lambda role: role == "chat"):  # The largest last, so that searching can begin.
        model = store.chosen(role)
        if model is None:
            wishes.append(catalogue.defaults(role, _hardware_for(role)))
        elif damaged_files(model) and (entry := catalogue.find(model.name)):
            wishes.append([entry])
    if store.chosen("large-entailer") is None:  # Everything works without it, so it comes last.
        wishes.append(catalogue.defaults("large-entailer", measured()))
    return list(filter(None, wishes))


def _hardware_for(role: str) -> Hardware:
    if download_allowed() and any(entry.billions for entry in catalogue.entries() if entry.role == role):
        with contextlib.suppress(Trouble):  # Then the cautious choice is made.
            return measure_speed(insist=True)
    return measured()


def _first_available(store: ModelStore, wish: list[Entry], stop: threading.Event) -> Iterator[Step]:
    options = [(entry, source) for entry in wish for source in entry.sources]
    folders = [store.folder / ".downloads" / source.repository.replace("/", "--") for _, source in options]
    for index, (entry, source) in enumerate(options):
        folder = folders[index]
        try:
            yield from _download(entry, source, folder, stop)
        except Refused as refusal:
            if index + 1 == len(options):
                raise
            yield Step(entry.name, f"{refusal} Trying {options[index + 1][1].repository} instead.")
            continue
        converting = entry.role == "chat" and not source.file
        yield Step(entry.name, "Converting, which takes a few minutes" if converting else "Installing")
        with contextlib.closing(installer(store)) as worker:
            job = ("add", folder / (source.file or ""), entry.role, entry)
            if not list(worker.stream(*job, deadline=INSTALL_SECONDS, stop=stop)):
                raise _Stopped
        for tried in folders[: index + 1]:  # Only now, because a refusal may pass and what came before it still serves.
            shutil.rmtree(tried, ignore_errors=True)
        yield Step(entry.name, "Installed")
        return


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
                yield Step(entry.name, "Downloading", *news)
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
