"""Checking many files at once: finding them, settings and baselines."""
