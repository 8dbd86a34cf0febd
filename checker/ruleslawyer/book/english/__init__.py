"""Plain English for every construct of the model."""
