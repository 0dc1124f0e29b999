"""Answers that code works out: from all the rows of a table, or from cited dates and amounts."""
