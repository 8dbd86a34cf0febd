"""What every front end asks for: the commands, the library and editors. Nothing here prints."""
