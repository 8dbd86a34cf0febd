"""Values, exact arithmetic, dice and distributions. Nothing here knows of expressions."""
