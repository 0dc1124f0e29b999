"""Every prompt and grammar. An opening never changes, so the model reads it only once."""
