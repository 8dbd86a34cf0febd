"""Everything that uses z3, geometry included."""
