"""The right pane: a document, with the cited lines highlighted."""
