"""Proofs about a game with a flow that hold at every size: what no move can break, and that play must end."""
