"""The typed, frozen forms that the interpreter, the search and the solver read."""
