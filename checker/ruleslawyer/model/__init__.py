"""The typed, frozen model that everything after the type checker reads."""
