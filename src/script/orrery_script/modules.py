"""The modules that the server gives to a side's scripts."""

import sys
from types import ModuleType
from typing import Any

from . import base, cell, defer, kbengine, shared, two_way, vectors
from .errors import UNSUPPORTED_FUNCTIONS, unsupported


def _public(module: Any) -> dict[str, object]:
    return {name: getattr(module, name) for name in module.__all__}


def _module(name: str, members: dict[str, object]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(members)
    return module


# Where pickle looks for it.
sys.modules["Math"] = _module("Math", _public(vectors))


def provided(side: str) -> dict[str, ModuleType]:
    api = _public(shared) | _public(base if side == "base" else cell)
    api |= {name: unsupported(name) for name in UNSUPPORTED_FUNCTIONS}
    deferreds = _module("twisted.internet.defer", _public(defer))
    internet = _module("twisted.internet", {"defer": deferreds})
    modules = [
        _module("BigWorld", api),
        _module("KBEngine", api | kbengine.DIFFERENCES[side]),
        sys.modules["Math"],
        _module("BWTwoWay", _public(two_way)),
        _module("bwdecorators", {"callableOnGhost": lambda method: method}),
        _module("twisted", {"internet": internet}),
        internet,
        deferreds,
    ]
    return {module.__name__: module for module in modules}
