"""One file for each operation. Each is a thin use of the reader."""
