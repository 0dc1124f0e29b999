"""Objects that live in a process of their own, so that a crash or a hang costs one job and never the app."""

import contextlib
import ctypes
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

from engine import progress
from engine.processes.dumps import forbid_dumps
from engine.processes.offline import give_up_network
from models.trouble import Trouble

_POLL_SECONDS = 0.05
_WIND_DOWN_SECONDS = 5.0  # A stopped job that has not ended by then loses its process.
_POLLS_A_LOOK = 10  # The worker's processor time is asked for this rarely, so a quick call never pays for it.
_stop_flag: Any = None


class WorkerLost(Trouble):
    """The process died or missed its deadline. The next job starts a new one."""


class WorkerStuck(WorkerLost):
    """It was stopped for making no progress."""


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
        self._steps = self._context.RawValue(ctypes.c_uint32, 0)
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
        """The items of a generator method. Setting `stop` or closing ends the job.

        It may go `deadline` seconds without an item or a `progress.advance()`. Waiting for a busy processor is free.
        """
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
        shared = self._stop_flag, self._steps
        process = self._context.Process(target=_serve, args=(theirs, *shared, *self._recipe), daemon=True)
        process.start()
        theirs.close()
        return process, ours

    def _receive(
        self, process: BaseProcess, pipe: Connection, deadline: float, stop: threading.Event | None
    ) -> tuple[str, Any] | None:
        for _ in self._polls(process, deadline):
            if stop and stop.is_set():
                return None
            try:
                if pipe.poll(_POLL_SECONDS):
                    return pipe.recv()
            except (EOFError, OSError):
                self.close()
                raise WorkerLost(f"The {self.title} stopped unexpectedly (exit status {process.exitcode}).") from None
        self.close()
        raise WorkerStuck(f"The {self.title} did not respond within {deadline:.0f} seconds and was stopped.")

    def _polls(self, process: BaseProcess, deadline: float) -> Iterator[None]:
        """Goes on until the worker has computed for `deadline` seconds, or not run for as long, with no progress.

        Polls are counted rather than the clock read, so that a laptop's sleep is not taken for a hang.
        """
        look, computing, still = _POLLS_A_LOOK * _POLL_SECONDS, 0.0, 0.0
        steps, used = self._steps.value, None
        while max(computing, still) < deadline:
            yield from [None] * _POLLS_A_LOOK
            before, used = used, _processor_seconds(process)
            spent = 0.0 if before is None else used - before
            computing, still = (computing + min(spent, look), 0.0) if spent > 0 else (computing, still + look)
            if self._steps.value != steps:
                steps, computing, still = self._steps.value, 0.0, 0.0

    def _wind_down(self, process: BaseProcess, pipe: Connection) -> None:
        self._stop_flag.value = 1
        with contextlib.suppress(WorkerLost):
            while (message := self._receive(process, pipe, _WIND_DOWN_SECONDS, None)) and message[0] == "item":
                pass


def _processor_seconds(process: BaseProcess) -> float:
    import psutil

    try:
        return sum(psutil.Process(process.pid).cpu_times()[:2])
    except psutil.Error:  # It has died, which the pipe reports.
        return 0.0


def end_with_parent() -> None:
    """Call at the start of a child process. Ctrl-C is left to the parent."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _serve(
    pipe: Connection, stop_flag: Any, steps: Any, factory: str, args: tuple[object, ...], background: bool
) -> None:
    global _stop_flag
    _stop_flag, progress.steps = stop_flag, steps
    forbid_dumps()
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
