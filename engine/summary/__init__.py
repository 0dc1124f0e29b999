"""Summaries of one document."""
