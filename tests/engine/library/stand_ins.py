"""Stand-ins for what is slow (starting processes, embedding) and for faults. SQLite, LanceDB and parsing stay real."""

import os
import pkgutil
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.library.indexing.jobs import Jobs
from engine.parsing.pages import Block, Page


@dataclass(frozen=True)
class QuickModel:
    name: str
    dimensions: int
    max_tokens: int = 256
    tokenizer: None = None

    @property
    def fingerprint(self) -> str:
        return self.name


FIRST, SECOND = QuickModel("first", 64), QuickModel("second", 48, max_tokens=64)


class QuickRuntimes:
    """Embeds by hashing words, remembers what it was asked, and is its own model store."""

    indexes_on_gpu = False

    def __init__(self, choice: QuickModel | None = FIRST) -> None:
        self.store, self.choice = self, choice
        self.models = [FIRST, SECOND] if choice else []
        self.embedded: list[str] = []
        self.before_batch: Callable[[], object] = lambda: None

    def installed(self) -> list[QuickModel]:
        return self.models

    def chosen(self, role: str) -> QuickModel | None:
        return self.choice if role == "embedder" else None

    def embed_question(self, text: str, model: str) -> np.ndarray:
        vector = np.full({"first": FIRST, "second": SECOND}[model].dimensions, 1e-3, np.float32)
        for word in text.lower().replace(".", " ").split():
            vector[zlib.crc32(word.encode()) % len(vector)] += 1
        return vector / np.linalg.norm(vector)

    def embed_passages(self, texts: list[str], model: str) -> np.ndarray:
        self.before_batch()
        self.embedded += texts
        return np.stack([self.embed_question(text, model) for text in texts])


class InlineWorker:
    """Runs the real reader in the calling thread. Not for PDFs, since PyMuPDF is not thread-safe."""

    names_read: list[str] = []  # noqa: RUF012

    def __init__(self, title: str, factory: str, background: bool) -> None:
        self._target = pkgutil.resolve_name(factory)()

    def call(self, method: str, *args: object, deadline: float) -> object:
        return getattr(self._target, method)(*args)

    def stream(self, method: str, path: Path, name: str, *args: object, deadline: float, stop: object) -> Iterator:
        self.names_read.append(name)
        return getattr(self._target, method)(path, name, *args)

    def close(self) -> None:
        pass


class FatalJobs(Jobs):
    """Dies on files called crash and never returns from those called hang."""

    def read(self, path: Path, name: str, *args: object) -> Iterator:
        if name.startswith("crash"):
            os._exit(9)
        yield 1
        if name.startswith("hang"):
            time.sleep(600)
        yield from super().read(path, name, *args)


def pages_with_bad_characters(path: Path, name: str, password: None) -> Iterator[Page]:
    text = "The walrus\0 sleeps \ud83d on the ice."
    yield Page(1, text, (Block("paragraph", 0, len(text), place="\udc80"),), label="\ud800")
