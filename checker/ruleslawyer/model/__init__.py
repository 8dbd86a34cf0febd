"""The writer's forms that the core does not have, typed. `lower/` rewrites them, so no engine reads them."""


def is_tabletop(node: object) -> bool:
    return type(node).__module__.startswith(__name__)
