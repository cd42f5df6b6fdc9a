"""Keeps the import paths of earlier releases working after a module has moved."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "buzzroom.engine.caper": "buzzroom.engine.games.caper",
    "buzzroom.engine.referee": "buzzroom.engine.match.referee",
    "buzzroom.engine.showdown": "buzzroom.engine.games.showdown",
}


class OldPaths(MetaPathFinder, Loader):
    """An old path gives the very same module as the new one, so a class is never defined twice."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        for old, new in MOVED.items():
            if f"{name}.".startswith(f"{old}."):
                return ModuleSpec(name, self, loader_state=new + name.removeprefix(old))
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)


sys.meta_path.insert(0, OldPaths())
