"""The Timeline and Review views."""
