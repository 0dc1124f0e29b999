"""How far a checkout's set-up has come with llama.cpp, which it may be compiling while Stackroom runs.

scripts/llama_build.py writes what is read here, before any library is installed: use only the standard library.
"""

import contextlib
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from models.trouble import Trouble

# Files in the environment's folder.
RECORD = "llama-backend"  # The backend and the kernels that are installed, or on their way.
PENDING = "llama-pending"  # There until llama.cpp is. If the compiler has failed, it says what to do.
LOCK = "llama.lock"  # Held while it is compiled. The system lets go of it after a kill or a power cut.
LOG = "llama.log"
_POLL_SECONDS = 0.2
_INTERRUPTED = "The compiling of llama.cpp was interrupted. Start scripts/run again, and it is taken up."


class Pending(NamedTuple):
    failure: str = ""  # Empty while the compiler is at work.
    fraction: float = 0.0


def folder() -> Path:
    return Path(sys.prefix)


def recorded_backend() -> str:
    """The one that scripts/llama_build.py has recorded with its kernels, or ""."""
    try:
        backend, named, _ = (folder() / RECORD).read_text().partition("\n")
    except OSError:
        return ""
    return backend if named else ""


def is_pending() -> bool:
    return (folder() / PENDING).exists()


def pending(environment: Path | None = None) -> Pending | None:
    """None once llama.cpp is installed."""
    environment = environment or folder()
    # The lock first: a job that ends between the two looks must not seem interrupted.
    at_work = is_held(environment / LOCK)
    try:
        failure = (environment / PENDING).read_text(encoding="utf-8")
    except FileNotFoundError:
        return None
    return Pending(fraction=_fraction(environment / LOG)) if at_work else Pending(failure or _INTERRUPTED)


def require_llama() -> None:
    if state := pending():
        raise Trouble(state.failure or "llama.cpp, which runs chat models, is still being compiled. Try again then.")


def _fraction(log: Path) -> float:
    """Ninja counts its steps as [12/345], and make as [ 3%]."""
    try:
        counts = re.findall(rb"^\s*\[ *(\d+)(?:/([1-9]\d*)|%)\] ", log.read_bytes(), re.MULTILINE)
    except OSError:
        return 0.0
    return int(counts[-1][0]) / int(counts[-1][1] or 100) if counts else 0.0


@contextlib.contextmanager
def holding(lock: Path) -> Iterator[None]:
    """Waits for whoever holds it."""
    with lock.open("ab") as file:
        while not _take(file):
            time.sleep(_POLL_SECONDS)
        yield


def is_held(lock: Path) -> bool:
    try:
        with lock.open("rb") as file:
            return not _take(file, shared=True)
    except FileNotFoundError:
        return False


def _take(file: BinaryIO, shared: bool = False) -> bool:
    """Until the file is closed."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
