"""The clarified rulebook: English, pictures and page formats."""
