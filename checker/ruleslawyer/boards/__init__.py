"""Tile graphs: maps, routes, longest paths and generated boards."""
