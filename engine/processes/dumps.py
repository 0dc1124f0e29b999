"""Keeps a crash from writing a process's memory, with any key and text in it, to the disk."""

import contextlib
import ctypes
import sys
from pathlib import Path

_GET_DUMPABLE, _SET_DUMPABLE = 3, 4


def keep_memory_out_of_dumps() -> None:
    """Children inherit this, so it covers them from their first instruction."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # It ignores the limit where a crash reporter takes the dump.
        with contextlib.suppress(OSError):
            Path("/proc/self/coredump_filter").write_text("0")


def forbid_dumps() -> None:
    """On Linux no dump is made at all, not even of the registers. Each process must ask for itself.

    Desktop portals refuse such a process, so the window asks only once it has a key and uses Qt's own file dialogs.
    """
    keep_memory_out_of_dumps()
    if sys.platform == "linux":
        _prctl(_SET_DUMPABLE)


def dumps_forbidden() -> bool:
    if sys.platform == "win32":
        return False
    if sys.platform == "linux":
        return _prctl(_GET_DUMPABLE) == 0
    import resource

    return resource.getrlimit(resource.RLIMIT_CORE) == (0, 0)


def _prctl(option: int) -> int:
    return ctypes.CDLL(None).prctl(option, *[ctypes.c_ulong(0)] * 4)
