"""The check of play in a file with pieces, `play:` or pauses."""
