"""Columns as NumPy sees them, and what every batch can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]


def _updating(name: str) -> Callable[[Array, Any], Any]:
    def update(self: Array, other: Any) -> Any:
        return getattr(np.ndarray, f"__i{name}__" if self.flags.writeable else f"__{name}__")(self, other)

    return update


class Column(np.ndarray[Any, np.dtype[Any]]):
    """A copy of some state. It is read-only, so that a write which would be lost with the copy is an error.

    `kind["energy"] += 1` works all the same: `+=` makes a new array, which Python then assigns.
    """

    def __setitem__(self, index: Any, values: Any) -> None:
        if not self.flags.writeable:
            raise ValueError("this array is a read-only copy: to change the world, assign a whole column")
        np.asarray(self)[index] = values

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"):
    setattr(Column, f"__i{_name}__", _updating(_name))


def frozen(values: Array) -> Array:
    values.flags.writeable = False
    return values.view(Column)


def column_of(values: Array, declared: bool) -> Array:
    """The engine's own counts are unsigned, in which `energy - 400` would wrap. Those that a user `declared` stay."""
    return frozen(values if declared or values.dtype.kind != "u" else values.astype(np.int64))


def each(values: ArrayLike, size: int, dtype: DTypeLike, what: str) -> Array:
    """One value or `size` of them, as `size` of that type. Whole numbers and bools are never rounded or wrapped."""
    given = np.asarray(values)
    if given.shape not in ((), (size,)):
        raise ValueError(f"{what} needs one value or {size}, not the shape {given.shape}")
    if given.dtype.kind not in "biuf":
        raise TypeError(f"{what} needs numbers, not {given.dtype}")
    if given.dtype != dtype:
        with np.errstate(invalid="ignore"):
            exact, given = given, given.astype(dtype)
        if given.dtype.kind != "f" and (changed := given != exact).any():
            raise ValueError(f"{what} holds {given.dtype}, so it cannot be {exact[changed].flat[0]}")
    return given if given.ndim else np.full(size, given)


class Keyed(ABC):
    """Random numbers that depend only on the seed, the tick, the id and the purpose, which is any name.

    One purpose gives the same numbers throughout a tick, so give each draw its own.
    """

    @abstractmethod
    def _draw(self, purpose: str, normal: bool) -> Array: ...

    def random(self, purpose: str) -> Array:
        """From 0 up to, but never, 1."""
        return self._draw(purpose, False)

    def normal(self, purpose: str) -> Array:
        """Gaussian, with mean 0 and deviation 1."""
        return self._draw(purpose, True)

    def chance(self, purpose: str, probability: ArrayLike) -> Array:
        """True with this probability."""
        return np.asarray(self.random(purpose) < np.asarray(probability))

    def between(self, purpose: str, low: ArrayLike, high: ArrayLike) -> Array:
        """Whole numbers from `low` to `high`, both included."""
        count = np.subtract(high, low, dtype=np.int64) + 1
        if np.any(count < 1):
            raise ValueError("`high` is below `low`")
        return np.add(low, (self.random(purpose) * count).astype(np.int64), dtype=np.int64)
