"""Imported once by the process from which children are forked, so that a new child has nothing to load."""

import gc
import importlib
import pkgutil

from ruleslawyer.service.editing import keywords

for _name in ("ruleslawyer.studio.jobs", "z3", "networkx", "numpy", "chardet", "markdown_it"):
    importlib.import_module(_name)
for _name in ("ruleslawyer.lower", "ruleslawyer.checks", "ruleslawyer.prose.checks", "ruleslawyer.prose.citations"):
    for _module in pkgutil.walk_packages(importlib.import_module(_name).__path__, f"{_name}."):
        importlib.import_module(_module.name)
keywords()
gc.freeze()
