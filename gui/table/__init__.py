"""The Table view: the same questions, asked of every document."""
