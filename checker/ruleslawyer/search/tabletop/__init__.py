"""Looking through games that have a flow: guided games at full size, and whole searches of small ones."""
