"""Colours, type, icons and the small controls that every panel is made of."""
