"""The plain interpreter. It defines what a rules file means."""
