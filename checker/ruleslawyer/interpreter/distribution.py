"""Moved to `values`."""

from ruleslawyer.values.distribution import *  # noqa: F403
