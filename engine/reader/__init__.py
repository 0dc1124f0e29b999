"""The chat model reads: what it is given, how it is asked, and how far it is trusted."""
