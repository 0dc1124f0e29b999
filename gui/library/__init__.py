"""The left pane: documents, collections, and what can be done to them."""
