"""The way from the window to the engine, which runs in a process of its own."""
