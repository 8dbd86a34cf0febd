"""The core as Python functions, for one configuration: `game.CompiledGame` plays as `Game` does, far quicker."""
