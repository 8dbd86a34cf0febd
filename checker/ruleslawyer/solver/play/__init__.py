"""Proofs about play."""
