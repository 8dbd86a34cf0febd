"""The search of large games: many states at once, with numpy. It only proposes; the interpreter replays."""
