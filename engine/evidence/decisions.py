"""A decision is a logistic model over general signals. Its numbers stand in fits.json, keyed by the models in use."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import msgspec

from models.model import Model

FITS = Path(__file__).with_name("fits.json")
# Another model's scores may be on another scale, so they count for half: few chances then come near enough to 1.
_UNCALIBRATED_TRUST = 0.5


class Choices(Protocol):
    def chosen(self, role: str) -> Model | None: ...


class Fit(msgspec.Struct):
    bias: float = 0.0
    weights: dict[str, float] = {}

    def logit(self, signals: Mapping[str, float]) -> float:
        return self.bias + sum(self.weights.get(name, 0.0) * value for name, value in signals.items())


@dataclass(frozen=True)
class Observation:
    decision: str
    models: str
    signals: Mapping[str, float]


_observations: ContextVar[list[Observation] | None] = ContextVar("observations", default=None)


@dataclass(frozen=True)
class Decision:
    name: str
    roles: tuple[str, ...]  # The models whose scores are among its signals.

    def chance(self, store: Choices, signals: Mapping[str, float]) -> float:
        models, known = self.models(store), fits().get(self.name, {})
        if (seen := _observations.get()) is not None:
            seen.append(Observation(self.name, models, dict(signals)))
        if models in known:
            logit = known[models].logit(signals)
        else:
            logit = _UNCALIBRATED_TRUST * next(iter(known.values()), Fit()).logit(signals)
        return (1 + math.tanh(logit / 2)) / 2

    def models(self, store: Choices) -> str:
        return " + ".join(model.name for role in self.roles if (model := store.chosen(role)))


@cache
def fits() -> dict[str, dict[str, Fit]]:
    return msgspec.json.decode(FITS.read_bytes(), type=dict[str, dict[str, Fit]])


@contextmanager
def observing() -> Iterator[list[Observation]]:
    """Collects the decisions made in this thread."""
    seen: list[Observation] = []
    token = _observations.set(seen)
    try:
        yield seen
    finally:
        _observations.reset(token)
