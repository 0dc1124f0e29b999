"""Making a model's published files into ones that run quickly here."""
