"""Asks Linux for huge pages under a model's weights, all of which are read for every token that it writes."""

import ctypes
import mmap
import sys
from pathlib import Path

_WEIGHTS_BYTES = 128 << 20  # At least. A thread's heap is half of that.


def prefer_huge_pages() -> None:
    """For every large block of this process that is no file. Call it before they are filled.

    llama.cpp does not say where it has put the weights, and many systems give huge pages only to those who ask.
    """
    if sys.platform != "linux":
        return
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, _, _, _, _, *file = line.split()
        start, end = (int(address, 16) for address in span.split(b"-"))
        if not file and end - start >= _WEIGHTS_BYTES:
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_HUGEPAGE)
