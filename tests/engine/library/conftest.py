import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import pytest

from engine.library.indexing import indexer, recognition, watching
from engine.library.indexing.indexer import Indexer
from engine.library.store import conversion, folder, keys
from engine.saved.library import WorkingLibrary
from engine.text.terms import terms
from tests.engine.library.stand_ins import InlineWorker, QuickRuntimes

PATIENCE = 120
PASSPHRASE = "correct hörse battery"
QUICK_COST = 1, 8192  # The least that Argon2id allows.


class Shelf:
    """A library, its indexer, and a folder of the user's files."""

    def __init__(self, root: Path, runtimes: object) -> None:
        self.folder, self.files, self.runtimes = root / "library", root / "files", runtimes
        self.files.mkdir(exist_ok=True)
        self.open()

    def open(self) -> None:
        self.key = keys.unlock(self.folder, PASSPHRASE) if folder.is_encrypted(self.folder) else None
        self.library = WorkingLibrary(self.folder, self.key)
        self.indexer = Indexer(self.library, self.runtimes)

    def close(self) -> None:
        self.indexer.close()
        self.library.close()

    def encrypt(self, recovery_key: str | None = None) -> None:
        self.close()
        with mock.patch.object(keys, "COST", QUICK_COST):
            conversion.encrypt(self.folder, PASSPHRASE, recovery_key)
        self.open()

    def decrypt(self) -> None:
        self.close()
        conversion.decrypt(self.folder, self.key)
        self.open()

    def restart(self) -> None:
        self.close()
        self.open()
        self.indexer.start()
        self.settle()

    def write(self, name: str, content: str | bytes) -> Path:
        """A file that was saved a while ago."""
        path = self.files / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, (time.time() - 60,) * 2)
        return path

    def add(self, name: str, content: str | bytes) -> str:
        (document,) = self.indexer.add([self.write(name, content)]).ids
        self.settle()
        return document

    def settle(self) -> None:
        assert self.indexer.wait("complete", PATIENCE)

    def look(self) -> None:
        """Have the watched folder looked at now."""
        self.indexer.watch(self.files)
        self.settle()

    def holding(self, word: str) -> list[str]:
        """The names of the documents in which search finds the word."""
        hits = self.library.index.keyword(terms(word, "en"), 1000, None)
        return sorted(self.library.document(document).file for document in {hit.document_id for hit in hits})

    def states(self) -> dict[str, str]:
        return {document.file: document.state for document in self.library.documents()}


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def long_text(topic: str, paragraphs: int) -> str:
    sentence = "Entry {0} of the {1} ledger records that crate {2} left the north dock on time and arrived whole. "
    return "\n\n".join("".join(sentence.format(n, topic, n * 5 + k) for k in range(5)) for n in range(paragraphs))


@pytest.fixture
def make_shelf(tmp_path: Path) -> Iterator[Callable[[object], Shelf]]:
    """With real reader processes."""
    made: list[Shelf] = []

    def make(runtimes: object) -> Shelf:
        made.append(Shelf(tmp_path, runtimes))
        return made[-1]

    yield make
    for shelf in made:
        shelf.close()


@pytest.fixture
def shelf(make_shelf: Callable[[object], Shelf], monkeypatch: pytest.MonkeyPatch) -> Shelf:
    """Quick: text files only, no processes and no model."""
    monkeypatch.setattr(indexer, "Worker", InlineWorker)
    monkeypatch.setattr(recognition, "Worker", InlineWorker)
    monkeypatch.setattr(InlineWorker, "names_read", [])
    monkeypatch.setattr(folder, "LOCK_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0.3)
    return make_shelf(QuickRuntimes())
