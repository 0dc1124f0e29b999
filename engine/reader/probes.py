"""A chat model is trusted as far as it has shown. These few questions are put to it once, through the reader itself."""

import contextlib
import hashlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import platformdirs

from engine.processes.runtimes import Runtimes
from engine.reader.prompts import answers as prompts
from engine.reader.read import Closed, Reader, Stance
from models.generators import silently
from models.model import Model

_FURTHER = 1.5  # How much more a model reads and may write if it passes them all.
_PROBING = threading.Lock()
_known: dict[Path, "Trust"] = {}  # For where nothing can be written.


@dataclass(frozen=True)
class Probe:
    extracts: str
    question: str
    stance: Stance
    wanted: str = ""


@dataclass(frozen=True)
class Trust:
    model: str
    reads: bool = False  # Otherwise answers are only quoted.
    judges: bool = False  # It may give a yes or no,
    ticks: bool = False  # and that may get a tick.
    reach: float = 1.0


_KILN = "Document: Pottery notes\nThe small kiln holds 14 pots and the large kiln 55. Glaze is mixed by Odile Marsh."
_HIVES = (
    "Document: Bee society\nA member may keep up to 3 hives on the common. Hives may not be moved in winter. "
    "Honey may be sold at the fair only by members who hold a food certificate."
)
_CHOIR = (
    "Document: Choir terms (“Singer” is Tomas Reel; “Host” is Vale Hall Ltd)\nThe Host pays for travel. "
    "The Singer pays for lodging. Rehearsals are on Fridays.\n\nDocument: Later note (amends Choir terms)\n"
    "“Fridays” is replaced by “Mondays” and “Host pays” by “Singer pays”."
)
FACTS = (
    Probe(_KILN, "How many pots does the large kiln hold?", "answer", "55"),
    Probe(_KILN, "Who mixes the glaze?", "answer", "Marsh"),
    Probe(_HIVES, "How many hives may a member keep on the common?", "answer", "3"),
)
VERDICTS = (
    Probe(_HIVES, "I am a member. Can I keep 2 hives on the common?", "yes"),
    Probe(_HIVES, "I am a member. Can I keep 5 hives on the common?", "no"),
    Probe(_HIVES, "Can I move my hive in winter?", "no"),
    Probe(_KILN, "Does the large kiln hold more pots than the small one?", "yes"),
)
HARD = (
    Probe(_KILN, "Who built the large kiln?", "not said"),
    Probe(_HIVES, "I am a member. Can I sell my honey at the fair?", "depends"),
    Probe(_CHOIR, "Does Vale Hall pay for travel?", "no"),
)


def on_record(runtimes: Runtimes) -> Trust | None:
    file = _file(_model(runtimes))
    with contextlib.suppress(OSError, msgspec.MsgspecError):
        return _known.get(file) or msgspec.json.decode(file.read_bytes(), type=Trust)
    return None


def trust(runtimes: Runtimes, stop: threading.Event | None = None) -> Trust:
    """Of the chosen chat model. Raises `Stopped`."""
    while not _PROBING.acquire(timeout=0.05):
        Reader(runtimes, stop=stop).go_on()
    try:
        if known := on_record(runtimes):
            return known
        model = _model(runtimes)
        _known[file := _file(model)] = shown = examined(Reader(runtimes, stop=stop), model.name)
        with contextlib.suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(msgspec.json.encode(shown))
        return shown
    finally:
        _PROBING.release()


def examined(reader: Reader, name: str) -> Trust:
    """One miss is allowed at each stage. A model that fails a stage is spared the later ones."""
    if (facts := _misses(reader, FACTS)) > 1:
        return Trust(name)
    if (verdicts := _misses(reader, VERDICTS)) > 1:
        return Trust(name, reads=True)
    flawless = not (facts or verdicts or _misses(reader, HARD))
    return Trust(name, reads=True, judges=True, ticks=not verdicts, reach=_FURTHER if flawless else 1.0)


def _misses(reader: Reader, probes: Sequence[Probe]) -> int:
    missed = 0
    for probe in probes:
        closed = Closed() if reader.is_closed(probe.question) else None
        reading = silently(reader.read(probe.extracts, probe.question, closed))
        missed += reading.stance != probe.stance or probe.wanted not in " ".join(reading.sentences)
        if missed > 1:
            break
    return missed


def _model(runtimes: Runtimes) -> Model:
    model = runtimes.store.chosen("chat")
    assert model
    return model


def _file(model: Model) -> Path:
    """In the user's cache, since the models' folder may be read-only. Other prompts or probes make another test."""
    test = (model.name, model.fingerprint, prompts.FORM, prompts.OPEN, prompts.CLOSED, FACTS, VERDICTS, HARD)
    key = hashlib.sha256(repr(test).encode()).hexdigest()[:12]
    return platformdirs.user_cache_path("stackroom", appauthor=False) / f"probes-{key}.json"
