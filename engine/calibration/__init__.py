"""Decisions that are fitted to the models in use, and can be fitted again (docs/quality.md)."""
