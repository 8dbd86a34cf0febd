"""Drawings as SVG, in black, white and grey."""
