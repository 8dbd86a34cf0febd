"""Exact geometry of a table in inches. Floats only propose points, and never decide anything."""
