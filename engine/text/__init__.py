"""Sentences, terms and languages, shared by every stage."""
