"""The engine process: takes calls from the window and runs each on a thread. No Qt here."""

import contextlib
import os
import pkgutil
import threading
from functools import reduce
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.processes.dumps import forbid_dumps
from engine.processes.offline import give_up_network
from engine.processes.workers import end_with_parent
from gui.link import log
from gui.link.remote import Address
from models.trouble import Trouble

if TYPE_CHECKING:
    from engine.library.store.keys import Key
    from gui.link.host import Host


def serve(pipe: Connection, folder: Path, key: "Key | None") -> None:
    forbid_dumps()
    give_up_network()
    end_with_parent()
    from gui.link.host import Host  # Not above: the window imports this module, and must never load the engine.

    host = Host(folder, key)
    try:
        _Server(pipe, host).run()
        host.close()
    finally:
        os._exit(0)  # Calls still under way must not keep the process; workers end with it.


class _Server:
    def __init__(self, pipe: Connection, host: "Host") -> None:
        self._pipe = pipe
        self._host = host
        self._importing = threading.Lock()
        self._sending = threading.Lock()
        self._stops: dict[int, threading.Event] = {}

    def run(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while message := self._pipe.recv():
                kind, number, *_ = message
                if kind != "stop":
                    self._stops[number] = threading.Event()
                    threading.Thread(target=self._work, args=message, daemon=True).start()
                elif stop := self._stops.get(number):
                    stop.set()
        for stop in list(self._stops.values()):
            stop.set()

    def _work(self, kind: str, number: int, address: Address, args: tuple[object, ...]) -> None:
        try:
            with self._importing:  # Two threads that import the same packages can each see them half made.
                service = pkgutil.resolve_name(address.service)
            method: Any = reduce(getattr, address.path, service(self._host))
            if kind == "stream":
                for item in method(*args, self._stops[number]):
                    self._send(number, "item", item)
                self._send(number, "end", None)
            else:
                self._send(number, "end", method(*args))
        except Trouble as trouble:
            self._send(number, "trouble", str(trouble))
        except Exception as error:
            self._send(number, "bug", f"{'.'.join(address.path)}: {log.describe(error)}")
        finally:
            del self._stops[number]

    def _send(self, number: int, kind: str, value: object) -> None:
        with self._sending, contextlib.suppress(OSError):  # The window has gone, and this process follows.
            self._pipe.send((number, kind, value))
