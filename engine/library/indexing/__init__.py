"""Taking files in and making them searchable, in the background."""
