"""The two ways to a calculated answer, and what they share."""
