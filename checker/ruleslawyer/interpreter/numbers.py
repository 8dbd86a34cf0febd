"""Moved to `values`."""

from ruleslawyer.values.numbers import *  # noqa: F403
