"""A first rules file from a text."""
