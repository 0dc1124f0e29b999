"""Checking a whole draft against the documents."""
