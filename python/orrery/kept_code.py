"""What a run keeps of the user's Python, so that its folder tells which code gave its results."""

import hashlib
import inspect
import site
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType

import numpy as np

_SUMMARY = "definitions.txt"
_LONGEST_VALUE = 60
_LIBRARIES = [
    str(Path(__file__).parent), sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
]
_ALWAYS_READ = ("initial", "__wrapped__")  # A variable's first value, and what a decorator such as cache() holds.
_PLAIN = (bool, int, float, complex, str, bytes, range, type(None), np.generic, PurePath, Enum)


def _digest(data: bytes) -> str:
    return "#" + hashlib.sha256(data).hexdigest()[:16]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


class _Survey:
    """Follows definitions through the global names that they use. A notebook has no file, and a file may take its
    constants from elsewhere, so files alone do not tell whether a model has changed."""

    def __init__(self, definitions: Iterable[object]) -> None:
        self.lines: set[str] = set()
        self.files: dict[str, Path] = {}
        self._open: set[int] = set()
        definitions = list(definitions)
        self._homes = {getattr(definition, "__module__", "") for definition in definitions}
        for definition in definitions:
            self._note(getattr(definition, "__qualname__", "a component"), definition, [])

    def _note(self, name: str, value: object, used: list[str]) -> None:
        text = self._describe(value, used)
        if text and text != "...":
            shown = text if len(text) <= _LONGEST_VALUE else _digest(text.encode(errors="replace"))
            self.lines.add(f"{name} = {shown}\n")

    def _enter(self, module: str) -> bool:
        """Whether it is the user's, and not a library. If so, its file is kept."""
        name = getattr(sys.modules.get(module), "__file__", None)
        if name is None:
            return module in self._homes
        file = Path(name)
        if module not in self._homes and any(file.is_relative_to(library) for library in _LIBRARIES):
            return False
        if file.suffix == ".py" and file.is_file():
            self.files["/".join(file.parts[-1 - module.count(".") - (file.stem == "__init__"):])] = file
        return True

    def _describe(self, value: object, used: list[str]) -> str:
        """`used` are the attributes that may be read. It is empty for what cannot be told, or is a library's."""
        if isinstance(value, _PLAIN):
            return repr(value)
        if id(value) in self._open:
            return "..."
        self._open.add(id(value))
        text = ", ".join(filter(None, self._parts(value, used)))
        if not isinstance(value, (type, FunctionType)):
            self._open.remove(id(value))
        return text

    def _parts(self, value: object, used: list[str]) -> Iterable[str]:
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return [str(value.shape), _digest(value.tobytes())]
        if isinstance(value, (list, tuple, dict)):
            items = value.items() if isinstance(value, dict) else value
            return [f"[{', '.join(self._describe(item, used) for item in items)}]"]
        if isinstance(value, (set, frozenset)):
            return sorted(self._describe(item, used) for item in value)
        if isinstance(value, CodeType):
            return [_digest(value.co_code), self._describe((value.co_consts, value.co_names), used)]
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, property):
            return [self._describe((value.fget, value.fset), used)]
        if isinstance(value, (staticmethod, classmethod, MethodType)):
            return [self._describe(value.__func__, used)]
        if isinstance(value, type):
            return self._class(value)
        if inspect.ismodule(value) and not self._enter(value.__name__):
            return []
        attributes = getattr(value, "__dict__", {})
        found = [attributes[name] for name in [*used, *_ALWAYS_READ] if name in attributes]
        return [self._describe(each, used) for each in (*found, type(value))]

    def _function(self, function: FunctionType) -> list[str]:
        if "__wrapped__" in vars(function):
            return [self._describe(vars(function)["__wrapped__"], [])]
        if not self._enter(function.__module__):
            return []
        used = sorted(set(_names_in(function.__code__)))
        for name in filter(function.__globals__.__contains__, used):
            self._note(name, function.__globals__[name], used)
        held = [function.__code__, function.__defaults__, function.__kwdefaults__]
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # It is not assigned yet.
                held.append(cell.cell_contents)
        return [self._describe(held, used)]

    def _class(self, cls: type) -> list[str]:
        if not self._enter(cls.__module__):
            return []
        for name, value in vars(cls).items():
            if callable(value) or not name.startswith("__"):
                self._note(f"{cls.__qualname__}.{name}", value, [])
        return ["class", self._describe(cls.__bases__, [])]


def code_of(definitions: Iterable[object]) -> dict[str, bytes]:
    """The files for a run's folder, by their names in it."""
    survey = _Survey(definitions)
    kept = {name: file.read_bytes() for name, file in survey.files.items()}
    if survey.lines:
        kept[_SUMMARY] = "".join(sorted(survey.lines)).encode()
    return {f"code/{name}": contents for name, contents in kept.items()}


def warn_if_changed(folder: Path, inputs: Iterable[str], code: Mapping[str, bytes]) -> None:
    """`inputs` are those of the run's run.json, in which the newest code comes last."""
    summaries = [name for name in inputs if name.startswith("code") and name.endswith(f"/{_SUMMARY}")]
    if not summaries or not code:
        return
    before, now = (folder / summaries[-1]).read_bytes(), code[f"code/{_SUMMARY}"]
    changed = {line.partition(b" = ")[0].decode() for line in set(before.splitlines()) ^ set(now.splitlines())}
    if changed:
        names = ", ".join(sorted(changed))
        warnings.warn(f"{folder} goes on with other code than it had; changed: {names}", stacklevel=3)
