"""Workers, the offline guard, the models at work, and the download."""
