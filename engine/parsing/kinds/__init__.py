"""One reader for each kind of file other than PDF."""
