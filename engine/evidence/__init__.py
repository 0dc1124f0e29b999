"""From passages to the provisions that an answer can rest on."""
