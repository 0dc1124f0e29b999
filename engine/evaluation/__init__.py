"""Scoring against labelled questions."""
