"""What a check found, as plain data: frozen, picklable, and with no English in it."""
