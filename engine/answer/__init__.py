"""Assemble, generate, check, cite; summaries and tables."""
