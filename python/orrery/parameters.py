"""Parameters: how Python code declares them, and how a caller sets them."""

import inspect
import json
import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

import numpy as np

from .arrays import Array

T = TypeVar("T")
_TYPES = {"bool": bool, "int": int, "float": float, "str": str}


@dataclass(frozen=True)
class Parameter:
    default: Any  # For one that is required, any value of its type.
    description: str = ""
    low: float = -math.inf
    high: float = math.inf
    required: bool = False


def parameter(default: T, description: str = "", low: float = -math.inf, high: float = math.inf) -> T:
    """Declares a model's or a component's parameter, which has the type of its default.

    That is a bool, int, float or str, or a list of numbers or of strings. Both bounds are allowed.
    """
    value: Any = default.tolist() if isinstance(default, (np.generic, np.ndarray)) else default
    if isinstance(value, (list, tuple)):
        value = [item if isinstance(item, str) else float(item) for item in value]
    elif not isinstance(value, (bool, int, float, str)):
        raise TypeError(f"a parameter is a bool, number, string or list, not {default!r}")
    return cast(T, Parameter(value, description, low, high))


@dataclass(eq=False)
class Gene:
    parts: dict[str, float]  # As a scenario names them.


def gene(min: float, max: float, *, start: float | None = None, cost: float = 0) -> Array:
    """Declares a component's argument that evolves. The function gets an array of each actor's value.

    Founders have `start`, or else draw from `min` to `max`. `cost` is upkeep a tick for each unit of the value.
    """
    return cast(Array, Gene({"min": min, "max": max, "cost": cost} | ({} if start is None else {"start": start})))


def parameters_of(function: Callable[..., object]) -> dict[str, Parameter | Gene]:
    """Its arguments after the first."""
    found: dict[str, Parameter | Gene] = {}
    for name, argument in list(inspect.signature(function).parameters.items())[1:]:
        kind = _TYPES.get(getattr(argument.annotation, "__name__", argument.annotation))
        if argument.default is argument.empty:
            if kind is None:
                raise TypeError(f"{function.__name__}: give '{name}' a default, or the type bool, int, float or str")
            found[name] = Parameter(kind(), required=True)
        elif isinstance(argument.default, Gene):
            found[name] = argument.default
        else:
            declared = argument.default if isinstance(argument.default, Parameter) else parameter(argument.default)
            found[name] = replace(declared, default=float(declared.default)) if kind is float else declared
    return found


def as_toml(value: object) -> str:
    if isinstance(value, np.ndarray) and value.ndim > 1:
        raise TypeError("a setting cannot be a matrix: save it with numpy.savetxt(), north first, and give the path")
    if isinstance(value, (np.generic, np.ndarray)):
        return as_toml(value.tolist())
    if isinstance(value, os.PathLike):
        return as_toml(os.fspath(value))
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, (int, str)):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{as_toml(str(key))} = {as_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Sequence):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    raise TypeError(f"a setting cannot be {value!r}")
