"""A call that cannot be answered, though no file is to blame."""


class Misuse(ValueError):
    """`option` is the command line's name for what was given wrongly."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(f"{option}: {message}" if option else message)


def require_seconds(timeout: float | None) -> None:
    if timeout is not None and not 0 < timeout < 1e9:
        raise Misuse("Give a number of seconds above 0.", "--timeout")
