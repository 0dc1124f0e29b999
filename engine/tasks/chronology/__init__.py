"""A chronology: code finds every dated statement, and the model words it."""
