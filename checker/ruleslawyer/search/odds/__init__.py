"""The chance of each result of a game. Read `opening`, `arena`, `reach` and `figures`, in that order."""
