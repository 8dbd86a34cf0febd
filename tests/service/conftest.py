from tests.project.support import project

__all__ = ["project"]
