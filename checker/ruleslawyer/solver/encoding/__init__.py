"""The rules as formulas. Each module mirrors its namesake in `interpreter`, faults included."""

from ruleslawyer.solver.encoding import statements as statements
