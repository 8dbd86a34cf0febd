"""The rules as formulas. Each module mirrors its namesake in `interpreter`, faults included."""
