"""Models and privacy: the first start and the Settings dialog."""
