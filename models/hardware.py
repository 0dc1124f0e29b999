"""What this computer offers, found without loading torch or llama.cpp."""

import ctypes.util
import functools
import importlib.util
import math
import os
import platform
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil

from models import llama_setup
from models.nvidia import card_memories
from models.processor import efficiency_cores

_APPLE_SILICON = sys.platform == "darwin" and platform.machine() == "arm64"
_APPLE_GPU_SHARE = 0.5  # Metal may use about two thirds of the shared memory; other programs want some of that.


@dataclass(frozen=True)
class Speed:
    """How fast a prompt is read, in billions of weights times tokens a second."""

    cpu: float
    threads: int = 0  # With which the CPU was fastest.
    undisturbed: bool = True  # Otherwise other work held it up, and the computer is faster than this.
    gpu: float = 0.0
    gpu_memory: int = 0  # That llama.cpp found free.
    # What a step of writing takes on the CPU with a short and a long guess, in steps with none. 0 if not known.
    short_step: float = 0.0
    long_step: float = 0.0


@dataclass(frozen=True)
class Hardware:
    cores: int  # Physical, and allowed to this process.
    memory: int
    gpu: str | None = None  # "CUDA", "Metal" or "Vulkan": llama.cpp was built for it, and its driver is present.
    gpu_memory: int = 0  # With Vulkan only llama.cpp can tell, so it comes with the speed.
    torch_gpu: str | None = None  # "cuda" if the small models can run there.
    efficiency_cores: int = 0  # Those of `cores` that are of a slower kind.
    speed: Speed | None = None
    # Of the smallest NVIDIA card, as torch uses only one. Not in the repr, which names the file of a measured speed.
    torch_memory: int = field(default=0, repr=False)

    @property
    def fast_cores(self) -> int:
        return max(1, self.cores - self.efficiency_cores)


@dataclass(frozen=True)
class Placement:
    """Where a chat model's layers went. `card` is empty if llama.cpp found none that it can use."""

    card: str = ""
    layers: int = 0
    total: int = 0
    gain: float = math.inf  # How many times as fast as the CPU the GPU was measured to read.


@functools.cache
def describe() -> Hardware:
    """STACKROOM_DEVICE=cpu hides any GPU."""
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = min(cores, len(os.sched_getaffinity(0)))
    memory = psutil.virtual_memory().total
    processor = Hardware(cores, memory, efficiency_cores=efficiency_cores())
    if os.environ.get("STACKROOM_DEVICE", "").lower() == "cpu":
        return processor
    # Not on Apple's GPU: torch takes 9 s and 490 MB to start there, and the ONNX copies 0.3 s and 84 MB.
    if libraries("torch", "torch_cuda") and card_memories():
        processor = replace(processor, torch_gpu="cuda", torch_memory=min(card_memories()))
    if _built_for("cuda") and card_memories():
        return replace(processor, gpu="CUDA", gpu_memory=sum(card_memories()))
    # STACKROOM_GPU=cpu cannot keep Metal out of a Mac's build.
    if _built_for("metal") and _APPLE_SILICON and llama_setup.recorded_backend() != "cpu":
        return replace(processor, gpu="Metal", gpu_memory=int(memory * _APPLE_GPU_SHARE))
    if _built_for("vulkan") and any(map(ctypes.util.find_library, ("vulkan", "vulkan-1"))):
        return replace(processor, gpu="Vulkan")
    return processor


def libraries(package: str, name: str) -> list[Path]:
    """The compiled libraries that a package ships with that in their name."""
    spec = importlib.util.find_spec(package)
    return sorted(Path(spec.origin).with_name("lib").glob(f"*{name}*")) if spec and spec.origin else []


def _built_for(backend: str) -> bool:
    """Or being built for it: a process keeps this description after llama.cpp has arrived."""
    if llama_setup.is_pending():
        return llama_setup.recorded_backend() == backend
    return bool(libraries("llama_cpp", f"ggml-{backend}"))
