"""A document's facts, above its pages, and their correction."""
