"""One module for each family of prose findings."""
