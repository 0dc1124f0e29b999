"""Charts, drawn or pictured, read from their shapes and the words around them. Import these modules in workers only."""
