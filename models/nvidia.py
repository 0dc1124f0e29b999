"""What NVIDIA's own programs can tell and do, without loading CUDA."""

import functools
import shutil
import subprocess
from pathlib import Path

_CUDA_DEVICE = Path("/dev/nvidia-uvm")


@functools.cache
def card_memories() -> tuple[int, ...]:
    """The bytes of each card."""
    said = _run("nvidia-smi", "--query-gpu=memory.total", "--format=csv,noheader,nounits")
    return tuple(int(mebibytes) << 20 for mebibytes in said.split() if mebibytes.isdigit())


def cuda_awaits_loading() -> bool:
    """Some Linux systems load CUDA's part of the driver only for the first program that asks after a boot."""
    return not _CUDA_DEVICE.exists() and shutil.which("nvidia-modprobe") is not None


def load_cuda() -> None:
    """As CUDA does when it starts. The program is setuid, so this fails once new privileges are given up."""
    _run("nvidia-modprobe", "--unified-memory", "--create-nvidia-device-file=0")


def _run(name: str, *arguments: str) -> bytes:
    """What it printed; nothing if it is missing or fails."""
    program = shutil.which(name)
    if not program:
        return b""
    try:
        no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        return subprocess.check_output([program, *arguments], timeout=10, creationflags=no_window)
    except (OSError, subprocess.SubprocessError):
        return b""
