"""The models on offer, read from catalogue.toml, and which of them suit a computer."""

import functools
from pathlib import Path

import msgspec

from models.hardware import Hardware

MEGABYTE = 1_000_000
_MEMORY_SHARE = 0.4  # Of the computer's memory for one model: the rest of the app and the system need the remainder.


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
    cores: int = 1
    gpu_only: bool = False
    default: bool = True
    multilingual: bool = False
    question_prefix: str = ""
    passage_prefix: str = ""

    def fits(self, hardware: Hardware) -> bool:
        return self.memory_mb * MEGABYTE <= max(hardware.memory * _MEMORY_SHARE, hardware.gpu_memory)

    def suits(self, hardware: Hardware) -> bool:
        """Whether it both fits and runs at a usable speed."""
        on_gpu = self.memory_mb * MEGABYTE <= hardware.gpu_memory
        return self.fits(hardware) and (on_gpu or (not self.gpu_only and hardware.cores >= self.cores))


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
    return [entry for entry in candidates if entry.suits(hardware)] or candidates[-1:]
