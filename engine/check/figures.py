"""Moved to engine.text.figures."""

from engine.text.figures import Figure

__all__ = ["Figure"]
