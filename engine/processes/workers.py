"""Objects that live in a process of their own, so that a crash or a hang costs one job and never the app."""

import contextlib
import multiprocessing
import os
import pkgutil
import signal
import threading
import traceback
from collections.abc import Generator, Iterator
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from engine.processes.offline import give_up_network
from models.trouble import Trouble

_POLL_SECONDS = 0.05
_WIND_DOWN_SECONDS = 5.0  # A stopped job that has not ended by then loses its process.
_stop_flag: Any = None


class WorkerLost(Trouble):
    """The process died or missed its deadline. The next job starts a new one."""


def stop_requested() -> bool:
    """Inside a worker: whether the caller no longer wants the current job's results."""
    return _stop_flag is not None and bool(_stop_flag.value)


class Worker:
    """Builds `"module:Class"(*args)` in a spawned process on first use, and runs its methods one at a time."""

    def __init__(self, title: str, factory: str, *args: object, background: bool = False) -> None:
        self.title = title
        self._recipe = (factory, args, background)
        self._context = multiprocessing.get_context("spawn")
        self._stop_flag = self._context.RawValue("b", 0)
        self._lock = threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None

    @property
    def pid(self) -> int | None:
        running = self._running
        return running[0].pid if running else None

    def call(self, method: str, *args: object, deadline: float = 120) -> Any:
        """The method's result."""
        (result,) = self.stream(method, *args, deadline=deadline)
        return result

    def stream(
        self, method: str, *args: object, deadline: float = 120, stop: threading.Event | None = None
    ) -> Generator[Any, None, None]:
        """The items of a generator method, each within `deadline` seconds. Setting `stop` or closing ends the job."""
        with self._lock:
            process, pipe = self._running = self._alive() or self._start()
            self._stop_flag.value = 0
            finished = False
            try:
                with contextlib.suppress(OSError):  # A dead process is reported by the wait below.
                    pipe.send((method, args))
                while message := self._receive(process, pipe, deadline, stop):
                    kind, value = message
                    finished = kind != "item"
                    if kind == "error":
                        raise value
                    if finished:
                        return
                    yield value
            finally:
                if not finished and self._running:
                    self._wind_down(process, pipe)

    def close(self) -> None:
        """End the process now. A job under way raises WorkerLost; a later one starts a new process."""
        running, self._running = self._running, None
        if running:
            running[0].kill()
            running[0].join()

    def _alive(self) -> tuple[BaseProcess, Connection] | None:
        running = self._running
        return running if running and running[0].is_alive() else None

    def _start(self) -> tuple[BaseProcess, Connection]:
        ours, theirs = self._context.Pipe()
        process = self._context.Process(target=_serve, args=(theirs, self._stop_flag, *self._recipe), daemon=True)
        process.start()
        theirs.close()
        return process, ours

    def _receive(
        self, process: BaseProcess, pipe: Connection, deadline: float, stop: threading.Event | None
    ) -> tuple[str, Any] | None:
        # Polls are counted rather than the clock read, so that a laptop's sleep is not taken for a hang.
        for _ in range(max(1, int(deadline / _POLL_SECONDS))):
            if stop and stop.is_set():
                return None
            try:
                if pipe.poll(_POLL_SECONDS):
                    return pipe.recv()
            except (EOFError, OSError):
                self.close()
                raise WorkerLost(f"The {self.title} stopped unexpectedly (exit status {process.exitcode}).") from None
        self.close()
        raise WorkerLost(f"The {self.title} did not respond within {deadline:.0f} seconds and was stopped.")

    def _wind_down(self, process: BaseProcess, pipe: Connection) -> None:
        self._stop_flag.value = 1
        with contextlib.suppress(WorkerLost):
            while (message := self._receive(process, pipe, _WIND_DOWN_SECONDS, None)) and message[0] == "item":
                pass


def end_with_parent() -> None:
    """Call at the start of a child process. Ctrl-C is left to the parent."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _serve(pipe: Connection, stop_flag: Any, factory: str, args: tuple[object, ...], background: bool) -> None:
    global _stop_flag
    _stop_flag = stop_flag
    give_up_network()
    end_with_parent()
    if background:
        import psutil

        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", None) or min(19, os.nice(0) + 10))
    target = None
    with contextlib.suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            method, method_args = pipe.recv()
            try:
                if target is None:
                    target = pkgutil.resolve_name(factory)(*args)
                result = getattr(target, method)(*method_args)
                for item in result if isinstance(result, Iterator) else [result]:
                    pipe.send(("item", item))
                    if stop_requested():
                        break
                pipe.send(("end", None))
            except Trouble as trouble:
                pipe.send(("error", trouble))
            except Exception as error:
                # Without the message, which may hold document text and would reach the log.
                frames = "".join(traceback.format_tb(error.__traceback__))
                pipe.send(("error", RuntimeError(f"{type(error).__name__} in a worker:\n{frames}")))
