"""Files become pages of text with positions, and pages become passages."""
