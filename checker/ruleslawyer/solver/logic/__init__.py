"""Formulas of our own: cheap to build, to fold and to evaluate exactly. They reach z3 only to be solved."""
