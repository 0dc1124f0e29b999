"""The same questions asked of many documents."""
