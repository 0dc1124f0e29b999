"""Reading, storing, searching and answering, with no user interface."""
