"""Finding the dice tables and number bands of a text, however they are laid out."""
