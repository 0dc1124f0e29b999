"""Check, repair, backup and erasure."""
