"""Evidence as English: the messages of findings, and the witnesses that reports show."""
