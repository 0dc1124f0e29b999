"""The local log of unexpected errors. It holds code locations only: a message could quote a document."""

import contextlib
import os
import traceback
from datetime import datetime
from pathlib import Path

_MAX_BYTES = 500_000  # Some hundreds of errors; a longer log starts afresh.


def log_file() -> Path:
    from platformdirs import user_log_path

    return user_log_path("stackroom", appauthor=False) / "window.log"


def describe(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    # A worker's error has already been reduced to its frames, which say more than ours.
    from_worker = type(error) is RuntimeError and str(error).partition("\n")[0].endswith(" in a worker:")
    return f"{type(error).__name__}\n{frames}{error if from_worker else ''}"


def write(entry: str) -> None:
    file = log_file()
    with contextlib.suppress(OSError):  # A full disk must not turn one error into two.
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        mode = "w" if file.exists() and file.stat().st_size > _MAX_BYTES else "a"
        with open(file, mode, encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            log.write(f"{datetime.now().astimezone().isoformat(timespec='seconds')} {entry}\n")
