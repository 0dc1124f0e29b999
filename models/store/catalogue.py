"""The models on offer, read from catalogue.toml, and which of them suit a computer."""

import functools
from pathlib import Path

import msgspec

from models.hardware import Hardware, Speed

MEGABYTE = 1_000_000
_MEMORY_SHARE = 0.4  # Of the computer's memory for one model: the rest of the app and the system need the remainder.
MOSTLY_OFFLOADED = 0.75  # The share of a model on the GPU below which the CPU still sets the pace.
_CPU_TOKENS, _GPU_TOKENS = 250, 750  # New in a typical prompt, after the opening that is reused.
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
        return self.memory_mb * MEGABYTE <= max(hardware.memory * _MEMORY_SHARE, hardware.gpu_memory)

    def suits(self, hardware: Hardware) -> bool:
        """Whether it both fits and answers soon enough."""
        memory = self.memory_mb * MEGABYTE
        placed = self.fits(hardware) and (not self.gpu_only or _on_gpu(memory, hardware))
        return placed and wait(self.billions, memory, hardware) <= self.longest_wait


def wait(billions: float, memory: int, hardware: Hardware) -> float:
    """Seconds from a typical question to the first word of a chat model of that size."""
    assumed = Speed(_SLOW_CORE * hardware.fast_cores, gpu=_SLOW_GPU)
    speed = hardware.speed or assumed
    cpu = speed.cpu if speed.undisturbed else max(speed.cpu, assumed.cpu)  # A busy moment must not cost a good model.
    reading = _GPU_TOKENS / speed.gpu if speed.gpu and _on_gpu(memory, hardware) else _CPU_TOKENS / cpu
    return _SEARCH_SECONDS + billions * reading


def _on_gpu(memory: int, hardware: Hardware) -> bool:
    return hardware.gpu_memory >= MOSTLY_OFFLOADED * memory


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
