"""Imports for the two sides of a game, whose modules have the same names.

A side's scripts live in a package of its name: base/Avatar.py is `base.Avatar`, and common/util.py is both `base.util`
and `cell.util`. They run with an `__import__` of their side's, so that they can say `import util`.
"""

import builtins
import importlib
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from . import native

SIDES = ("base", "cell")


def run_as(side: str, function: Callable[..., Any], *args: object) -> Any:
    """Meanwhile, values become that side's objects, and callbacks belong to it."""
    outer = native.side()
    native.set_side(side)
    try:
        return function(*args)
    finally:
        native.set_side(outer)


def folders_of(scripts: str, side: str) -> list[str]:
    """In the order of search."""
    own = (side, f"{side}/interfaces", f"{side}/components")
    return [os.path.join(scripts, folder) for folder in (*own, "server_common", "common", "user_type", "data")]


def misnamed_scripts(folders: list[str]) -> dict[str, tuple[Path, str]]:
    """By the name of a class: a file in a side's own folder that is named for it but for the case, and the remedy."""
    found = {}
    for file in (file for file in Path(folders[0]).glob("*.py") if os.access(file, os.R_OK) and file.is_file()):
        named = re.search(rb"^class +(%b)\b" % re.escape(os.fsencode(file.stem)), file.read_bytes(), re.M | re.I)
        if named and (name := os.fsdecode(named[1])) != file.stem:
            found[name] = file, f"the script of the type {name} must be called {name}.py"
    return found


def is_from(thing: Any, side: str) -> bool:
    """Of a class or a function."""
    module = getattr(thing, "__module__", None)
    return isinstance(module, str) and module.startswith(f"{side}.")


class _ScriptLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Without cached bytecode, which can miss an edit made within a second."""
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = importers[self.name.partition(".")[0]].builtins
        super().exec_module(module)


class Importer:
    def __init__(self, scripts: str, side: str, provided: Mapping[str, ModuleType]) -> None:
        self.side = side
        self.builtins = {**vars(builtins), "__import__": self._import}
        self.folders = folders_of(os.path.abspath(scripts), side)
        own_importlib = ModuleType("importlib")
        vars(own_importlib).update(import_module=self.module, __getattr__=lambda name: getattr(importlib, name))
        self._provided = {**provided, "importlib": own_importlib}
        self._found: dict[str, bool] = {}
        self.start_afresh()

    def start_afresh(self) -> dict[str, ModuleType]:
        """Forgets the side's modules, and gives them."""
        old = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == self.side}
        sys.modules[self.side] = ModuleType(self.side)
        sys.modules[self.side].__path__ = self.folders
        importlib.invalidate_caches()
        self._found.clear()
        return old

    def has(self, name: str) -> bool:
        """Whether the game has a module or a package of this name."""
        if name not in self._found:
            spec = PathFinder.find_spec(name, self.folders)
            # A folder of data named like a standard module must not hide that.
            self._found[name] = spec is not None and (spec.has_location or name not in sys.stdlib_module_names)
        return self._found[name]

    def module(self, name: str, package: str | None = None) -> Any:
        if name in self._provided:
            return self._provided[name]
        is_own = not name.startswith(".") and self.has(name.partition(".")[0])
        return importlib.import_module(f"{self.side}.{name}" if is_own else name, package)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{self.side}.") else None
        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _ScriptLoader(name, spec.loader.path)
        return spec

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if level == 0 and name in self._provided:
            return self._provided[name if fromlist else top]
        if level != 0 or not self.has(top):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self.side}.{name}", None, None, fromlist)
        return module if fromlist else sys.modules[f"{self.side}.{top}"]


importers: dict[str, Importer] = {}
