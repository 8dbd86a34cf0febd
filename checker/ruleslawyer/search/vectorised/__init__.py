"""The search of large games: many states at once, with numpy. It only proposes; the interpreter replays."""

from ruleslawyer.search.vectorised import odds as odds
from ruleslawyer.search.vectorised import statements as statements
