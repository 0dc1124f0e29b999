"""The models on offer, read from catalogue.toml, and which of them suit a computer."""

import functools
import math
from pathlib import Path

import msgspec

from models.hardware import Hardware

MEGABYTE = 1_000_000
_MEMORY_SHARE = 0.4  # Of the computer's memory for one model: the rest of the app and the system need the remainder.
MOSTLY_OFFLOADED = 0.75  # The share of a model on the GPU below which the CPU still sets the pace.
_CPU_TOKENS, _GPU_TOKENS = 250, 750  # New in a typical prompt, after the opening that is reused.
LONGER_PROMPTS = _GPU_TOKENS / _CPU_TOKENS  # A GPU is given them only if it reads that many times as fast.
_SEARCH_SECONDS = 0.5
_SLOW_CORE, _SLOW_GPU = 15.0, 1000.0  # Assumed until measured, in the unit of Speed: a third of a server's core.


class Source(msgspec.Struct, frozen=True):
    repository: str
    megabytes: int
    file: str | None = None


class Entry(msgspec.Struct, frozen=True):
    name: str
    role: str
    summary: str
    licence: str
    memory_mb: int
    sources: tuple[Source, ...]
    billions: float = 0.0  # Of weights in a chat model's layers, which every token of a prompt passes through.
    longest_wait: float = 6.0  # Seconds to the first word, beyond which a weaker model is the better choice.
    least_memory_mb: int = 0  # Of the computer, to be a default there.
    gpu_only: bool = False
    default: bool = True
    multilingual: bool = False
    question_prefix: str = ""
    passage_prefix: str = ""

    def fits(self, hardware: Hardware) -> bool:
        return self.memory_mb * MEGABYTE <= max(hardware.memory * _MEMORY_SHARE, _gpu_memory(hardware))

    def suits(self, hardware: Hardware) -> bool:
        """Whether it both fits and answers soon enough."""
        memory = self.memory_mb * MEGABYTE
        placed = self.fits(hardware) and (not self.gpu_only or _on_gpu(memory, hardware))
        return placed and wait(self.billions, memory, hardware) <= self.longest_wait


def wait(billions: float, memory: int, hardware: Hardware) -> float:
    """Seconds from a typical question to the first word of a chat model of that size."""
    if _on_gpu(memory, hardware):
        tokens = _GPU_TOKENS if gpu_gain(hardware) >= LONGER_PROMPTS else _CPU_TOKENS
        reading = tokens / (hardware.speed.gpu if hardware.speed else _SLOW_GPU)
    else:
        reading = _CPU_TOKENS / _cpu_speed(hardware)
    return _SEARCH_SECONDS + billions * reading


def tokens_a_second(billions: float, memory: int, hardware: Hardware) -> float:
    """How fast a chat model of that size reads."""
    gpu = hardware.speed.gpu if hardware.speed else _SLOW_GPU
    return (gpu if _on_gpu(memory, hardware) else _cpu_speed(hardware)) / billions


def gpu_gain(hardware: Hardware) -> float:
    """How many times as fast as the CPU the GPU reads. One that has not been timed is taken to be much faster."""
    return hardware.speed.gpu / _cpu_speed(hardware) if hardware.speed and hardware.speed.gpu else math.inf


def _cpu_speed(hardware: Hardware) -> float:
    speed, assumed = hardware.speed, _SLOW_CORE * hardware.fast_cores
    if speed is None:
        return assumed
    return speed.cpu if speed.undisturbed else max(speed.cpu, assumed)  # A busy moment must not cost a good model.


def _gpu_memory(hardware: Hardware) -> int:
    """None of it counts if the GPU did not answer when it was timed, or was no faster than the CPU."""
    answered = hardware.speed is None or hardware.speed.gpu
    return hardware.gpu_memory if answered and gpu_gain(hardware) > 1 else 0


def _on_gpu(memory: int, hardware: Hardware) -> bool:
    return _gpu_memory(hardware) >= MOSTLY_OFFLOADED * max(memory, 1)


@functools.cache
def entries() -> tuple[Entry, ...]:
    text = Path(__file__).with_name("catalogue.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[Entry, ...]])["model"]


def find(name: str) -> Entry | None:
    """By its name, or by the name of one of its repositories or files."""
    for entry in entries():
        known = [entry.name]
        for source in entry.sources:
            known += [source.repository, Path(source.file).stem] if source.file else [source.repository]
        if name.casefold() in map(str.casefold, known):
            return entry
    return None


def defaults(role: str, hardware: Hardware) -> list[Entry]:
    """The default for a role, then the next best. The smallest is offered even where it is a tight fit."""
    candidates = [entry for entry in entries() if entry.role == role and entry.default]
    candidates = [entry for entry in candidates if entry.least_memory_mb * MEGABYTE <= hardware.memory]
    return [entry for entry in candidates if entry.suits(hardware)] or candidates[-1:]
