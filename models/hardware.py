"""What this computer offers, found without loading torch or llama.cpp."""

import ctypes.util
import functools
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil

_APPLE_SILICON = sys.platform == "darwin" and platform.machine() == "arm64"
_APPLE_GPU_SHARE = 0.5  # Metal may use about two thirds of the shared memory; other programs want some of that.


@dataclass(frozen=True)
class Hardware:
    cores: int  # Physical, and allowed to this process.
    memory: int
    gpu: str | None = None  # "CUDA", "Metal" or "Vulkan": llama.cpp was built for it, and its driver is present.
    gpu_memory: int = 0  # 0 where only llama.cpp can tell, as with Vulkan.
    torch_gpu: str | None = None  # "cuda" or "mps": where the small models can run.


@dataclass(frozen=True)
class Placement:
    """Where a chat model's layers went. `card` is empty if llama.cpp found none that it can use."""

    card: str = ""
    layers: int = 0
    total: int = 0


@functools.cache
def describe() -> Hardware:
    """STACKROOM_DEVICE=cpu hides any GPU."""
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = min(cores, len(os.sched_getaffinity(0)))
    memory = psutil.virtual_memory().total
    if os.environ.get("STACKROOM_DEVICE", "").lower() == "cpu":
        return Hardware(cores, memory)

    torch_gpu = None
    if _APPLE_SILICON:
        torch_gpu = "mps"
    elif _ships("torch", "torch_cuda") and _nvidia_memory():
        torch_gpu = "cuda"
    if _ships("llama_cpp", "ggml-cuda") and _nvidia_memory():
        return Hardware(cores, memory, "CUDA", _nvidia_memory(), torch_gpu)
    if _ships("llama_cpp", "ggml-metal") and _APPLE_SILICON:
        return Hardware(cores, memory, "Metal", int(memory * _APPLE_GPU_SHARE), torch_gpu)
    if _ships("llama_cpp", "ggml-vulkan") and any(map(ctypes.util.find_library, ("vulkan", "vulkan-1"))):
        return Hardware(cores, memory, "Vulkan", 0, torch_gpu)
    return Hardware(cores, memory, torch_gpu=torch_gpu)


def _ships(package: str, library: str) -> bool:
    spec = importlib.util.find_spec(package)
    return bool(spec and spec.origin and any(Path(spec.origin).with_name("lib").glob(f"*{library}*")))


@functools.cache
def _nvidia_memory() -> int:
    program = shutil.which("nvidia-smi")
    if not program:
        return 0
    try:
        mebibytes = subprocess.check_output(
            [program, "--query-gpu=memory.total", "--format=csv,noheader,nounits"],
            timeout=10,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return sum(map(int, mebibytes.split())) << 20
    except (OSError, ValueError, subprocess.SubprocessError):
        return 0
