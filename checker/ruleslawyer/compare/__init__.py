"""What an edit changes in play. Read `changes`, `scenarios` and `files`, in that order."""
