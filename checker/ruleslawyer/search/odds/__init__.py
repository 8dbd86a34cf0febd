"""Exact odds. `rolls` answers for an expression. For a whole game, start at `game`."""
