"""Whether a sentence says what its sources say. `verdict.check_sentence` is the way in."""
