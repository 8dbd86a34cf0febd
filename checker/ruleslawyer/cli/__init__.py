"""The commands. They read options, call the layers below and print."""
