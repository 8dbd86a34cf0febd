"""Documents: reading them, checking them, and tying rules to them."""
