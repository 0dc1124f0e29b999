"""The work that people keep in a library, as the records that the rest of the engine uses."""
