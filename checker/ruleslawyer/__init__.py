"""Finds the holes in tabletop scenario rules before players do."""
