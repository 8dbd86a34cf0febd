"""One module for each family of findings. They return findings and print nothing."""
