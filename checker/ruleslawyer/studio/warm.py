"""Imported once by the process from which children are forked, so that a new child has nothing to load."""

import gc
import importlib

from ruleslawyer.service.editing import keywords

for _name in ("ruleslawyer.studio.jobs", "ruleslawyer.service.analysis", "z3", "networkx", "numpy", "chardet"):
    importlib.import_module(_name)
keywords()
gc.freeze()
