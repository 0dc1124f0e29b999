"""What is stored: the catalogue, the originals and the index."""
