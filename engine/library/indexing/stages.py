"""The indexer's background threads: when they work, when they hold off, and when all are done."""

import contextlib
import logging
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterator

from models.trouble import Trouble

_LOOK_SECONDS = 1.0  # How often an idle thread looks for work that nobody announced, such as a new model.
_REST_SECONDS = 5.0  # Idle for this long, a stage gives back its worker's memory.
_RETRY_SECONDS = 30.0  # After trouble such as a full disk, which people fix without telling the app.


class Closing(Exception):
    """Unwinds a stage when the indexer closes."""


class Stages:
    """Each stage is a function that does one piece of work and says whether there was any."""

    def __init__(self) -> None:
        self.closing = threading.Event()
        self.intake = threading.RLock()  # Over the originals. Taken before `writes` where both are needed.
        self.writes = threading.RLock()  # Over LanceDB and the catalogue entries that describe it.
        self._changed = threading.Condition()
        self._threads: dict[str, threading.Thread] = {}
        self._round = 0  # Rises whenever there may be new work.
        self._idle: dict[str, int] = {}  # The last round in which each stage found none.
        self._troubles: dict[str, tuple[str, float]] = {}
        self._questions = 0
        self.paused = False

    @property
    def trouble(self) -> str | None:
        with self._changed:
            return next((message for message, _ in self._troubles.values()), None)

    def add(self, name: str, step: Callable[[], bool], rest: Callable[[], None] = lambda: None) -> None:
        self._threads[name] = threading.Thread(target=self._work, args=(name, step, rest), name=name, daemon=True)

    def start(self) -> None:
        for thread in self._threads.values():
            thread.start()

    def wake(self, retry: bool = False) -> None:
        """There may be new work. With `retry`, stages in trouble try again at once."""
        with self._changed:
            if retry:
                self._troubles.clear()
            self._round += 1
            self._changed.notify_all()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self.wake(retry=not paused)

    @contextlib.contextmanager
    def yielding(self) -> Iterator[None]:
        with self._changed:
            self._questions += 1
        try:
            yield
        finally:
            with self._changed:
                self._questions -= 1
                self._changed.notify_all()

    def give_way(self) -> None:
        """Stages call this between small pieces of work, holding no lock."""
        with self._changed:
            self._changed.wait_for(lambda: self.closing.is_set() or not (self.paused or self._questions))
        if self.closing.is_set():
            raise Closing

    def wait(self, timeout: float | None, ignoring: Collection[str] = ()) -> bool:
        """Until every stage has run out of work, or is stopped by trouble."""

        def settled() -> bool:
            return all(self._idle.get(name) == self._round for name in self._threads if name not in ignoring)

        with self._changed:
            return self._changed.wait_for(lambda: self.closing.is_set() or settled(), timeout)

    def stop(self, interrupt: Callable[[], None]) -> None:
        """End every thread. `interrupt` is called until they have noticed."""
        self.closing.set()
        self.wake()
        for thread in self._threads.values():
            while thread.is_alive():
                interrupt()
                thread.join(0.05)
        interrupt()

    def _work(self, name: str, step: Callable[[], bool], rest: Callable[[], None]) -> None:
        busy, worked = time.monotonic(), False
        while not self.closing.is_set():
            with self._changed:
                seen, (_, retry_at) = self._round, self._troubles.get(name, ("", 0.0))
            if time.monotonic() >= retry_at and self._attempt(name, step):
                busy, worked = time.monotonic(), True
                self._idle.pop(name, None)
                continue
            if worked:  # Once after a run of work and not after each piece, since every thread looks up.
                worked = False
                self.wake()
                continue
            if time.monotonic() - busy > _REST_SECONDS:
                rest()
            with self._changed:
                if self._idle.get(name) != seen:
                    self._idle[name] = seen
                    self._changed.notify_all()
                self._changed.wait_for(lambda seen=seen: self._round != seen, _LOOK_SECONDS)  # type: ignore[misc]

    def _attempt(self, name: str, step: Callable[[], bool]) -> bool:
        try:
            worked = step()
        except Closing:
            return False
        except Trouble as trouble:
            message = str(trouble)
        except Exception as error:
            log_fault(error)
            message = f"Indexing stopped on a fault in Stackroom ({type(error).__name__}). Restart it to go on."
        else:
            with self._changed:
                self._troubles.pop(name, None)
            return worked
        with self._changed:
            self._troubles[name] = (message, time.monotonic() + _RETRY_SECONDS)
        return False


def log_fault(error: Exception) -> None:
    """Where it happened, without the message, which may hold document text. A worker's report is already so."""
    place = str(error) if " in a worker:\n" in str(error) else "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__name__).error("%s while indexing:\n%s", type(error).__name__, place)
