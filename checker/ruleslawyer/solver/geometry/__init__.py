"""The ladder for distances. Each rung can find a case or rule all out, and is trusted only for that."""
