"""What ties rules to the sentences that they transcribe."""
