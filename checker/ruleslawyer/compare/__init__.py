"""What an edit changes in play."""
