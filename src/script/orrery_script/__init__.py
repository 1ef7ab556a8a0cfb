"""What a game's scripts see, around the module `native`. The package is compiled into the library as text."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

SOURCES: dict[str, str] = globals()["SOURCES"]  # By file name; the interpreter puts it here before this runs.
__path__ = []


class _Embedded:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        if package != __name__ or f"{module}.py" not in SOURCES:
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        source = SOURCES[module.__name__.partition(".")[2] + ".py"]
        exec(compile(source, f"<{module.__name__}>", "exec"), vars(module))


sys.meta_path.append(_Embedded())
