"""Moved to `values`."""

from ruleslawyer.values.dice import *  # noqa: F403
