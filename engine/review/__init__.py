"""What a person adds to the machine's work: corrected and checked cells, highlights, notes and pinned answers."""
