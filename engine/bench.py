"""Where programs import what `Engine.bench` returns."""

from engine.search.tools import Settings
from engine.search.tools import Tools as Bench

__all__ = ["Bench", "Settings"]
