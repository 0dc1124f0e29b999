"""What the window may ask of the engine process, where one call to the engine is not enough. No Qt here."""
