"""The writer's own document with the rulings' edits, or with findings as comments."""
