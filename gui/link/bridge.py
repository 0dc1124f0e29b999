"""The window's one way to the engine. Nothing here blocks: results come back on the window's thread."""

import contextlib
import itertools
import multiprocessing
import queue
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple, overload

from PySide6.QtCore import QObject, Qt, Signal

from gui.link import log
from gui.link.remote import address_of, remote
from gui.link.server import serve

if TYPE_CHECKING:
    from engine.library.store.keys import Key

UNEXPECTED = "Something went wrong that should not have. Your documents are safe."
_INTERRUPTED = "This was interrupted because Stackroom's engine stopped. Please try again."
_CLOSE_SECONDS = 5.0  # The library survives a kill, so a slow close is not waited for.
_MAX_DEATHS, _DEATH_SECONDS = 3, 60  # More often than this is a crash loop, which a restart will not cure.

Args = TypeVarTuple("Args")
Result = TypeVar("Result")
Handler = Callable[[Any], object]
Failed = Callable[[str], object]


@dataclass
class Call:
    """A call under way. `failed` gets a sentence for people; without it, the window shows that sentence."""

    bridge: "Bridge"
    number: int
    each: Handler | None
    then: Handler | None
    failed: Failed | None

    def stop(self) -> None:
        """Ask a stream to end early. What it still sends is delivered."""
        self.bridge._outbox.put(("stop", self.number, "", ()))

    def cancel(self) -> None:
        """Stop, and hear no more of it."""
        self.stop()
        self.bridge._calls.pop(self.number, None)


class Bridge(QObject):
    """Runs methods of the stand-ins that `gui.link.remote` makes."""

    trouble = Signal(str)
    bug = Signal()
    restarted = Signal()
    gave_up = Signal()
    _arrived = Signal(object, object)

    def __init__(self, folder: Path, parent: QObject | None = None, key: "Key | None" = None) -> None:
        super().__init__(parent)
        self.folder, self.key = folder, key
        self._numbers = itertools.count(1)
        self._calls: dict[int, Call] = {}
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._process: BaseProcess | None = None
        self._deaths: list[float] = []
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    @property
    def under_way(self) -> int:
        return len(self._calls)

    def start(self) -> None:
        """Start the engine process unless it runs. Calls made earlier are sent now."""
        if self._process:
            return
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        # Not a daemon, because a daemon may not have workers of its own.
        handed = theirs, self.folder, self.key  # They travel through a pipe, not on the command line.
        self._process = process = context.Process(target=serve, args=handed, name="stackroom-engine")
        process.start()
        theirs.close()
        threading.Thread(target=self._write, args=(ours, self._outbox), daemon=True).start()
        threading.Thread(target=self._read, args=(ours, process), daemon=True).start()

    @overload
    def call(
        self,
        method: Callable[[*Args], Result],
        *args: *Args,
        then: Callable[[Result], object] | None = None,
        failed: Failed | None = None,
    ) -> Call: ...

    @overload
    def call(self, method: str, *args: object, then: Handler | None = None, failed: Failed | None = None) -> Call: ...

    def call(  # type: ignore[misc]
        self, method: Any, *args: Any, then: Handler | None = None, failed: Failed | None = None
    ) -> Call:
        return self._send("call", method, args, Call(self, next(self._numbers), None, then, failed))

    @overload
    def stream(
        self,
        method: Callable[[*Args, threading.Event], Iterator[Result]],
        *args: *Args,
        each: Callable[[Result], object],
        then: Callable[[None], object] | None = None,
        failed: Failed | None = None,
    ) -> Call: ...

    @overload
    def stream(
        self, method: str, *args: object, each: Handler, then: Handler | None = None, failed: Failed | None = None
    ) -> Call: ...

    def stream(  # type: ignore[misc]
        self, method: Any, *args: Any, each: Handler, then: Handler | None = None, failed: Failed | None = None
    ) -> Call:
        """For a generator. After `args` it is given the event that `Call.stop` sets."""
        return self._send("stream", method, args, Call(self, next(self._numbers), each, then, failed))

    def close(self) -> None:
        """Let the engine finish in the background; the interpreter waits for it on its way out."""
        self._calls.clear()
        if process := self._release():
            threading.Thread(target=_reap, args=(process,)).start()

    def _send(self, kind: str, method: object, args: tuple[object, ...], call: Call) -> Call:
        if isinstance(method, str):
            method, args = remote("gui.link.service:NamedCalls").call, (method, *args)
        self._outbox.put((kind, call.number, address_of(method), args))
        self._calls[call.number] = call
        return call

    def _release(self) -> BaseProcess | None:
        process, self._process = self._process, None
        self._outbox.put(None)
        self._outbox = queue.SimpleQueue()
        return process

    @staticmethod
    def _write(pipe: Connection, outbox: "queue.SimpleQueue[object]") -> None:
        with contextlib.suppress(OSError):
            while message := outbox.get():
                pipe.send(message)
            pipe.send(None)

    def _read(self, pipe: Connection, process: BaseProcess) -> None:
        with contextlib.suppress(RuntimeError):  # The bridge was deleted with its window.
            with contextlib.suppress(EOFError, OSError):
                while True:
                    self._arrived.emit(process, pipe.recv())
            process.join(_CLOSE_SECONDS)
            self._arrived.emit(process, None)

    def _deliver(self, process: BaseProcess, message: tuple[int, str, Any] | None) -> None:
        if process is not self._process:
            return
        if message is None:
            self._recover(process)
            return
        number, kind, value = message
        call = self._calls.get(number) if kind == "item" else self._calls.pop(number, None)
        if call is None:
            return
        if kind == "trouble":
            (call.failed or self.trouble.emit)(value)
        elif kind == "bug":
            log.write(value)
            if call.failed:
                call.failed(UNEXPECTED)
            self.bug.emit()
        elif handler := call.each if kind == "item" else call.then:
            handler(value)

    def _recover(self, process: BaseProcess) -> None:
        log.write(f"The engine process ended with status {process.exitcode}.")
        self._release()
        lost, self._calls = self._calls, {}
        for call in lost.values():
            if call.failed:
                call.failed(_INTERRUPTED)
        now = time.monotonic()
        self._deaths = [moment for moment in self._deaths if now - moment < _DEATH_SECONDS] + [now]
        if len(self._deaths) >= _MAX_DEATHS:
            self.gave_up.emit()
        else:
            self.start()
            self.restarted.emit()


def _reap(process: BaseProcess) -> None:
    process.join(_CLOSE_SECONDS)
    process.kill()
