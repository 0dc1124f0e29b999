"""The engine process's hold on one library, and the base of the services that work on it. No Qt here."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from engine.engine import Engine
from engine.library.store.keys import Key
from models.store.installed import ModelStore


class Host:
    def __init__(self, folder: Path, key: Key | None = None) -> None:
        self.folder, self.key = folder, key
        self.store = ModelStore()
        self.store.clear_remains()
        self._engine: Engine | None = None
        self._opening = threading.Lock()
        self._thorough = False

    @property
    def engine(self) -> Engine:
        """Opened on first use, so that a library which does not open can still be repaired."""
        with self._opening:
            if self._engine is None:
                self._engine = Engine(self.folder, self.store, self.key)
                self._engine.set_thorough(self._thorough)
            return self._engine

    def set_thorough(self, thorough: bool) -> None:
        with self._opening:
            self._thorough = thorough
            if self._engine:
                self._engine.set_thorough(thorough)

    @contextlib.contextmanager
    def closed(self) -> Iterator[None]:
        """For work on the library's files. Calls that need the engine wait, and then open it afresh."""
        with self._opening:
            self.close()
            self._engine = None
            yield

    def close(self) -> None:
        if self._engine:
            self._engine.close()


class Service:
    """Made afresh for each call, which runs on a thread of its own. What must outlast a call belongs to the host."""

    def __init__(self, host: Host) -> None:
        self.host = host

    @property
    def engine(self) -> Engine:
        return self.host.engine
