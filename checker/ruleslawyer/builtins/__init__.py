"""The built-in functions: one table that the type checker, every engine and the book look up."""
