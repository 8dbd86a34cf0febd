"""The rules as formulas. Each module mirrors its namesake in `runtime`, faults included."""
