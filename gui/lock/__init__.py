"""An encrypted library in the window: unlocking and locking it, and its page in Settings."""
