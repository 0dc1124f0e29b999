"""Checking someone else's statements against the documents."""
