"""Questions that need more than one look-up. It stands above the four uses, and combines them."""
