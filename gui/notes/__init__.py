"""Highlights, notes and pinned answers."""
