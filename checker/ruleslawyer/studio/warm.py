"""Imported once by the process from which children are forked, so that a new child has nothing to load."""

import gc
import importlib
import pkgutil
from pathlib import Path

from ruleslawyer.service.bundled import STARTERS, starter
from ruleslawyer.service.editing import outline
from ruleslawyer.service.workspace import Workspace

for _name in ("z3", "networkx", "numpy", "chardet", "markdown_it"):
    importlib.import_module(_name)
for _name in ("studio.jobs", "project.trials", "prose.check", "prose.readers.markdown"):
    importlib.import_module(f"ruleslawyer.{_name}")
for _name in ("lower", "boards", "checks", "fixes", "prose.checks", "prose.citations", "prose.rolls"):
    _package = importlib.import_module(f"ruleslawyer.{_name}")
    for _module in pkgutil.walk_packages(_package.__path__, f"{_package.__name__}."):
        importlib.import_module(_module.name)
# What the first load of any file builds, such as the parser and the library's words, is then there too.
outline(Workspace().with_text(_path := Path("starter.rules"), starter("starter", STARTERS[0])), _path)
gc.freeze()
