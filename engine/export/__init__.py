"""Answers, tables and matches as files for other programs."""
