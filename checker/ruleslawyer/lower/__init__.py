"""Rewrites the writer's forms to the core. `scenario.py` is the way in.

Expressions become core expressions. Statements become a *script*: core statements with marks where play pauses.
`flow.py` cuts the script into moves, with a counter that says which comes next.
"""
