"""Kills a process that is writing a library, and checks what it leaves.

    python -m tests.engine.library.kills --rounds 200     at random moments

So that a kill lands among writes and not in start-up, the process is forked with its imports done, reads in threads
and embeds by hashing. The catalogue, the copies, LanceDB and the order of writes are the real ones.
"""

import argparse
import collections
import contextlib
import functools
import itertools
import multiprocessing
import os
import random
import shutil
import signal
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

from engine.library.indexing import indexer
from engine.library.store import ownership
from engine.library.store.catalogue import Catalogue
from engine.library.store.lance import Lance
from engine.library.store.originals import Originals
from engine.library.upkeep import maintenance as upkeep
from tests.engine.library.conftest import Shelf, long_text
from tests.engine.library.stand_ins import SECOND, InlineWorker, QuickRuntimes

# The fork server only imports LanceDB and never uses it, so no operation is under way when it forks.
warnings.filterwarnings("ignore", "lancedb fork support")

PARAGRAPHS = 6  # One passage each.
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [__spec__.name, "engine.parsing.passages", "engine.parsing.card", "engine.parsing.formats"]
)


def add(shelf: Shelf) -> None:
    shelf.indexer.add([shelf.write(f"{topic}.txt", long_text(topic, PARAGRAPHS)) for topic in ("salt", "tin")])


def replace(shelf: Shelf) -> None:
    shelf.indexer.add([shelf.write("tin.txt", long_text("zinc", PARAGRAPHS))])


def remove(shelf: Shelf) -> None:
    shelf.indexer.remove([document.id for document in shelf.library.documents() if document.file == "tin.txt"])


def reembed(shelf: Shelf) -> None:
    shelf.runtimes.choice = SECOND
    shelf.indexer.reembed()


def encrypt(shelf: Shelf) -> None:
    if not shelf.key:
        shelf.encrypt()


def decrypt(shelf: Shelf) -> None:
    if shelf.key:
        shelf.decrypt()


# Each job, and the topics that may be in search once it is cut short. The last is where it must end.
JOBS = {
    add: [set(), {"salt"}, {"tin"}, {"salt", "tin"}],
    replace: [{"salt", "tin"}, {"salt", "zinc"}],
    remove: [{"salt", "tin"}, {"salt"}],
    reembed: [{"salt", "tin"}],
    encrypt: [{"salt", "tin"}],
    decrypt: [{"salt", "tin"}],
}
# Each job, and whether the library is encrypted when it starts.
TRIALS = [
    (job, encrypted) for encrypted in (False, True) for job in JOBS if job is not (encrypt if encrypted else decrypt)
]


@contextlib.contextmanager
def opened(root: Path) -> Iterator[Shelf]:
    with mock.patch.object(indexer, "Worker", InlineWorker), contextlib.closing(Shelf(root, QuickRuntimes())) as shelf:
        yield shelf


class Arena:
    """Runs a job again and again from the same starting library."""

    def __init__(self, folder: Path, job: Callable[[Shelf], None], encrypted: bool) -> None:
        self._job, self._root, self._start = job, folder / "run", folder / "start"
        self._root.mkdir(parents=True)
        with opened(self._root) as shelf:
            if encrypted:
                shelf.encrypt()
            if job is not add:
                add(shelf)
                shelf.settle()
        shutil.copytree(self._root, self._start)

    def run(self, step: int | None = None, seconds: float | None = None) -> tuple[bool, float]:
        """Kill after that write or that time. Returns whether the job was cut short, and how long it ran."""
        shutil.rmtree(self._root)
        shutil.copytree(self._start, self._root)
        process = _forks.Process(target=_victim, args=(self._root, self._job, step))
        process.start()
        began = time.monotonic()
        process.join(seconds)
        if process.is_alive():
            process.kill()
            process.join()
        lasted = time.monotonic() - began
        assert process.exitcode in (0, -signal.SIGKILL)
        self._examine()
        return process.exitcode != 0, lasted

    def _examine(self) -> None:
        outcomes = JOBS[self._job]
        with opened(self._root) as shelf:
            assert _whole_topics(shelf) in outcomes
            if shelf.key and _readable(shelf.folder, b"ledger"):
                assert shelf.library.plain_remains
            shelf.indexer.start()
            shelf.settle()
            assert set(shelf.states().values()) <= {"complete"} and shelf.indexer.progress().trouble is None
            assert len(shelf.library.documents()) == len(_whole_topics(shelf))
            if _whole_topics(shelf) != outcomes[-1] or (
                self._job is reembed and shelf.library.index.embedder == "first"
            ):
                self._job(shelf)  # It had not been recorded yet.
                shelf.settle()
            if self._job in (encrypt, decrypt):
                self._job(shelf)
            assert _whole_topics(shelf) == outcomes[-1] and upkeep.check(shelf.folder, shelf.key) == []
            assert shelf.library.index.embedder == ("second" if self._job is reembed else "first")
            tables = shelf.library.catalogue.column("SELECT name FROM index_tables")
            assert (len(tables), len(list(shelf.folder.glob("index/*.lance")))) == ((2, 0) if shelf.key else (0, 2))
            assert not list(shelf.folder.glob("**/scratch/*"))
            assert _readable(shelf.folder, b"salt ledger") != bool(shelf.key)
            if self._job is remove:
                assert (
                    not _readable(shelf.folder, b"tin ledger") and len(list(shelf.folder.glob("**/originals/*"))) == 1
                )


def _readable(folder: Path, words: bytes) -> bool:
    return any(words in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def _whole_topics(shelf: Shelf) -> set[str]:
    """What search shows, having checked that each document in it has all its entries once, and its vectors."""
    library, topics = shelf.library, set()
    hits = library.index.keyword(["ledger"], 999, None)
    assert {hit.document_id for hit in hits} == set(library.searchable())
    for document in library.searchable().values():
        text = library.original(document.id).read_bytes().decode()
        found = sorted((hit for hit in hits if hit.document_id == document.id), key=lambda hit: hit.ordinal)
        assert " ".join(hit.passage.text for hit in found).split() == text.split()
        assert library.page_texts(document.id)[0].split() == text.split()
        assert document.state == "searchable" or len(library.index.vectors(document.id)) == len(found)
        topics.add(text.split()[4])
    return topics


def _victim(root: Path, job: Callable[[Shelf], None], step: int | None) -> None:
    writes = itertools.count(1)

    def wrote() -> None:
        if next(writes) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def counted(function: Callable) -> Callable:
        return functools.wraps(function)(lambda *args, **named: (function(*args, **named), wrote())[0])

    writing = Catalogue.writing

    @contextlib.contextmanager
    def counted_writing(catalogue: Catalogue) -> Iterator[object]:
        with writing(catalogue) as db:
            before = db.total_changes
            yield db
            changed = db.total_changes > before
        if changed:
            wrote()

    with opened(root) as shelf:
        shelf.indexer.start()
        shelf.settle()
        Catalogue.writing, Catalogue.scrub = counted_writing, counted(Catalogue.scrub)
        for name in ("create", "add_passages", "add_vectors", "delete", "copy"):
            setattr(Lance, name, counted(getattr(Lance, name)))
        Originals.keep, Originals.drop_all_but = counted(Originals.keep), counted(Originals.drop_all_but)
        shutil.rmtree = counted(shutil.rmtree)
        if job in (encrypt, decrypt):
            Catalogue.export, Lance.append = counted(Catalogue.export), counted(Lance.append)
            os.rename, os.replace, ownership.delete = map(counted, (os.rename, os.replace, ownership.delete))
        job(shelf)
        if shelf.indexer.started:
            shelf.settle()


def at_each_step(folder: Path, job: Callable[[Shelf], None], encrypted: bool) -> int:
    arena = Arena(folder, job, encrypted)
    return next(step for step in itertools.count(1) if not arena.run(step=step)[0]) - 1


def at_random(folder: Path, rounds: int, seed: int) -> collections.Counter[str]:
    """Goes on until `rounds` kills have hit a process that was still at work."""
    chance, kills = random.Random(seed), collections.Counter[str]()
    arenas: dict[str, tuple[Arena, float]] = {}
    while kills.total() < rounds:
        job, encrypted = chance.choice(TRIALS)
        name = f"{job.__name__}, {'encrypted' if encrypted else 'plain'}"
        if name not in arenas:
            arena = Arena(folder / name, job, encrypted)
            arenas[name] = arena, arena.run()[1]
        arena, seconds = arenas[name]
        kills[name] += arena.run(seconds=chance.uniform(0, seconds))[0]
        print(f"{kills.total()} kills survived: {dict(kills)}", flush=True)
    return kills


if __name__ == "__main__":
    from tests.engine.library import kills as importable  # So that the forked process finds the jobs by name.

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        importable.at_random(Path(name), options.rounds, options.seed)
