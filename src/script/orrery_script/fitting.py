"""Finds, from their syntax trees, the classes that do not fit their definitions.

It is silent about whatever only running the scripts could tell, such as the methods of a superclass from elsewhere.
"""

import ast
import tomllib
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from . import cell, kbengine
from .errors import why_no_account
from .importing import SIDES, folders_of, misnamed_scripts
from .signatures import TRAPS, Call, Method, Parameters, calls_of

Expected = tuple[str, str, list[Method]]  # A type, a side and that part's methods.
Misfit = tuple[Path, int, str]

_API = ("BigWorld", "KBEngine")
_API_CLASSES: dict[str, tuple[type, ...]] = {"base": (kbengine.Proxy,), "cell": (cell.Entity, kbengine.CellEntity)}


@dataclass
class _Lineage:
    classes: list[tuple[Path, ast.ClassDef]] = field(default_factory=list)  # A class, and then its ancestors.
    roots: set[tuple[str, str]] = field(default_factory=set)  # The API's classes among them, with their modules.
    is_known: bool = True


def _bindings(scope: ast.AST, name: str) -> Iterator[ast.AST]:
    """All in a module or a class that may give the name a meaning."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)):
            if node.name == name:
                yield node
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            if any((each.asname or each.name.partition(".")[0]) in (name, "*") for each in node.names):
                yield node
        elif isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store):
            yield node
        else:
            yield from _bindings(node, name)


class _Side:
    def __init__(self, folders: list[str], trees: dict[Path, ast.Module]) -> None:
        self._folders = folders
        self._trees = trees

    def file_of(self, module: str) -> Path | None:
        files = (Path(folder, module.replace(".", "/") + ".py") for folder in self._folders)
        return next((file for file in files if file.is_file()), None)

    def trace(self, file: Path, dotted: str, lineage: _Lineage, seen: frozenset[tuple[Path, str]]) -> None:
        """Adds the class that a name means in a file, and its ancestors."""
        first, dot, rest = dotted.partition(".")
        is_open = file in self._trees and (file, dotted) not in seen
        found = list(_bindings(self._trees[file], first)) if is_open else []
        if not found and dotted == "object":
            return
        node, seen = found[-1] if len(found) == 1 else None, seen | {(file, dotted)}
        if isinstance(node, ast.ClassDef) and not (rest or node.decorator_list or node.keywords):
            if (file, node) not in lineage.classes:
                lineage.classes.append((file, node))
                for parent in node.bases:
                    self.trace(file, ast.unparse(parent), lineage, seen)
            return
        whole = ""
        if isinstance(node, ast.Import):
            whole = next((each.name + dot + rest for each in node.names if each.asname == first), dotted)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            own = next((each.name + dot + rest for each in node.names if each.asname == first), dotted)
            whole = f"{node.module}.{own}"
        module, _, name = whole.rpartition(".")
        if module in _API:
            lineage.roots.add((module, name))
        elif module and (source := self.file_of(module)):
            self.trace(source, name, lineage, seen)
        else:
            lineage.is_known = False


def _parameters(function: ast.FunctionDef) -> Parameters:
    given = function.args
    return Parameters(len(given.posonlyargs) + len(given.args), len(given.defaults), given.vararg is not None,
                      None in given.kw_defaults)


def _definitions(lineage: _Lineage, name: str) -> list[tuple[Path, ast.AST]]:
    return [(file, node) for file, each in lineage.classes for node in _bindings(each, name)]


def _call_misfits(lineage: _Lineage, call: Call) -> Iterator[Misfit]:
    home, made = lineage.classes[0]
    own = [(home, node) for node in _bindings(made, call.name)]
    candidates = own or (_definitions(lineage, call.name) if lineage.is_known else [])
    if len(candidates) != 1:
        return
    file, node = candidates[0]
    if isinstance(node, ast.FunctionDef) and not node.decorator_list and (fault := call.fault(_parameters(node))):
        yield file, node.lineno, fault


def _account_type(scripts: str, default: str) -> object:
    for folder in Path(scripts), Path(scripts).resolve().parent:
        with suppress(OSError, ValueError, LookupError, TypeError):  # The settings have a check of their own.
            return tomllib.loads((folder / "game.toml").read_text("utf-8-sig"))["game"]["account_type"]
    return default


def misfits(scripts: str, sources: dict[Path, str], parts: list[Expected], default_account: str) -> Iterator[Misfit]:
    trees = {}
    for path, source in sources.items():
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
            trees[path] = ast.parse(source)
    assigned = {node.attr for tree in trees.values() for node in ast.walk(tree)
                if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
    account = _account_type(scripts, default_account)
    misnamed = {side: misnamed_scripts(folders_of(scripts, side)) for side in SIDES}
    for name, side, methods in parts:
        modules = _Side(folders_of(scripts, side), trees)
        file = modules.file_of(name)
        if file is None and name in misnamed[side]:
            yield misnamed[side][name][0], 1, misnamed[side][name][1]
        if file is None or file not in trees or not sources[file].strip():
            continue
        if not any(_bindings(trees[file], name)) and "globals()" not in sources[file]:
            yield file, 1, f"it must define a class {name}"
        lineage = _Lineage()
        modules.trace(file, name, lineage, frozenset())
        if not lineage.classes:
            continue
        home, made = lineage.classes[0]
        if (name, side) == (account, "base") and lineage.is_known and all(root != "Proxy" for _, root in lineage.roots):
            yield home, made.lineno, why_no_account(name)
        own = [method for method in methods if "." not in method[0]]  # The others are components'.
        dialects = {module for module, _ in lineage.roots}
        for call in calls_of(own, side, "KBEngine" in dialects):
            # Without its superclass, it is not known what a trap's hooks are given.
            if dialects or call.name not in TRAPS:
                yield from _call_misfits(lineage, call)
        is_dynamic = any(word in sources[each] for each, _ in lineage.classes for word in ("setattr", "__getattr"))
        if is_dynamic or not lineage.is_known:
            continue
        for method, _, _ in own:
            is_elsewhere = method in assigned or any(hasattr(each, method) for each in _API_CLASSES[side])
            if not is_elsewhere and not _definitions(lineage, method):
                yield home, made.lineno, f"{made.name} has no method '{method}', which its definition declares"
