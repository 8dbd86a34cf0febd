"""Imported once by the process from which children are forked, so that a new child has nothing to load."""

import gc
import importlib
import pkgutil

from ruleslawyer.service.editing import keywords

for _name in ("z3", "networkx", "numpy", "chardet", "markdown_it"):
    importlib.import_module(_name)
for _name in ("studio.jobs", "project.trials", "prose.check", "prose.readers.markdown"):
    importlib.import_module(f"ruleslawyer.{_name}")
for _name in ("lower", "boards", "checks", "fixes", "prose.checks", "prose.citations", "prose.rolls"):
    _package = importlib.import_module(f"ruleslawyer.{_name}")
    for _module in pkgutil.walk_packages(_package.__path__, f"{_package.__name__}."):
        importlib.import_module(_module.name)
keywords()
gc.freeze()
