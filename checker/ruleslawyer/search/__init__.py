"""The state-space search, and the odds of a game."""
