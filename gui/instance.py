"""One window for each library: a second launch hands its files to the first, over a socket private to the user."""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDir, QLockFile, QObject, QTimer, Signal

if TYPE_CHECKING:
    from PySide6.QtNetwork import QLocalServer, QLocalSocket

_PATIENCE_SECONDS = 5.0  # The first window may itself have been launched a moment ago.
_LISTEN_MILLISECONDS = 300  # QtNetwork is loaded once the window is up. A second launch waits far longer.


class Instance(QObject):
    summoned = Signal(list)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        key = hashlib.sha256(os.fsencode(Path.home()) + b"\0" + os.fsencode(folder)).hexdigest()[:20]
        place = Path(os.environ.get("XDG_RUNTIME_DIR", ""))
        stem = str((place if place.is_absolute() and place.is_dir() else Path(QDir.tempPath())) / f"stackroom-{key}")
        self._name = Path(stem).name if os.name == "nt" else stem
        self._lock = QLockFile(f"{stem}.lock")
        self._lock.setStaleLockTime(0)  # Stale only when its process has died.
        self._server: QLocalServer | None = None
        self._soon = QTimer(self, singleShot=True, interval=_LISTEN_MILLISECONDS)
        self._soon.timeout.connect(self._listen)

    def claim(self, files: Sequence[Path]) -> bool:
        """False if a window already has this library. That window is then raised and given the files."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._lock.tryLock(0):
            if self._hand_over(files):
                return False
            if time.monotonic() > deadline or self._lock.error() != QLockFile.LockError.LockFailedError:
                return True  # A second window is safe: the library lets only one of them write.
            time.sleep(0.1)
        self._soon.start()
        return True

    def release(self) -> None:
        self._soon.stop()
        if self._server:
            self._server.close()
        self._lock.unlock()

    def _listen(self) -> None:
        from PySide6.QtNetwork import QLocalServer

        QLocalServer.removeServer(self._name)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)
        self._server.listen(self._name)

    def _hand_over(self, files: Sequence[Path]) -> bool:
        from PySide6.QtNetwork import QLocalSocket

        socket = QLocalSocket()
        socket.connectToServer(self._name)
        if not socket.waitForConnected(1000):
            return False
        socket.write(json.dumps([str(file.absolute()) for file in files]).encode() + b"\n")
        while socket.bytesToWrite() and socket.waitForBytesWritten(2000):
            pass
        return not socket.bytesToWrite()

    def _accept(self) -> None:
        while self._server and (socket := self._server.nextPendingConnection()):
            socket.readyRead.connect(partial(self._read, socket))
            socket.disconnected.connect(socket.deleteLater)
            self._read(socket)

    def _read(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            self.summoned.emit([Path(name) for name in json.loads(bytes(socket.readLine().data()))])
