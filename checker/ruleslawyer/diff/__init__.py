"""What an edit changes in play. Read `changes`, `scenarios`, `judge` and `files`, in that order."""
