"""Moved to `values`."""

from ruleslawyer.values.faults import *  # noqa: F403
