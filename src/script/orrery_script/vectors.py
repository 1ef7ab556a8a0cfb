"""The module Math: vectors of 32-bit floats. Wherever one is expected, a tuple or a list will do."""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

from . import native

__all__ = ["Vector2", "Vector3", "Vector4"]

Same = TypeVar("Same", bound="Vector")
Numbers = Sequence[float]


class Vector(native.Vector):
    __slots__ = ()

    @property
    def lengthSquared(self) -> float:
        return native.dot(self, self)

    @property
    def length(self) -> float:
        return math.sqrt(native.dot(self, self))

    def dot(self, other: Numbers) -> float:
        return native.dot(self, other)

    def distSqrTo(self, other: Numbers) -> float:
        return native.distance_squared(self, other)

    def distTo(self, other: Numbers) -> float:
        return math.sqrt(native.distance_squared(self, other))

    def scale(self: Same, factor: float) -> Same:
        return self * factor

    def set(self, *numbers: Any) -> None:
        """Takes what the constructor takes."""
        for axis, number in enumerate(type(self)(*numbers)):
            self[axis] = number

    def normalise(self) -> None:
        """In place. A vector of length 0 stays as it is."""
        if length := self.length:
            self.set(self / length)

    def __neg__(self: Same) -> Same:
        return self * -1

    def __truediv__(self: Same, divisor: float) -> Same:
        return type(self)([number / divisor for number in self])

    def __eq__(self, other: object) -> bool:
        try:
            return native.distance_squared(self, other) == 0
        except (TypeError, ValueError):
            return NotImplemented

    def __reduce__(self) -> tuple[type, Numbers]:
        return type(self), tuple(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{number:.7g}' for number in self)})"

    def tuple(self) -> Numbers:
        return tuple(self)

    def list(self) -> Numbers:
        return list(self)


class Vector2(Vector):
    __slots__ = ()

    def cross2D(self, other: Numbers) -> float:
        return self.x * other[1] - self.y * other[0]


class Vector3(Vector):
    __slots__ = ()

    @property
    def yaw(self) -> float:
        """Of an entity that faces this way."""
        return math.atan2(self.x, self.z)

    @property
    def pitch(self) -> float:
        """Positive is downwards."""
        return -math.atan2(self.y, math.hypot(self.x, self.z))

    def flatDistSqrTo(self, other: Numbers) -> float:
        return (self.x - other[0]) ** 2 + (self.z - other[2]) ** 2

    def flatDistTo(self, other: Numbers) -> float:
        """Along the ground."""
        return math.hypot(self.x - other[0], self.z - other[2])

    def cross2D(self, other: Numbers) -> float:
        return self.x * other[2] - self.z * other[0]

    def cross(self, other: Numbers) -> "Vector3":
        (a, b, c), (x, y, z) = self, other
        return Vector3(b * z - c * y, c * x - a * z, a * y - b * x)


class Vector4(Vector):
    __slots__ = ()


for _class in Vector2, Vector3, Vector4:
    _class.__module__ = "Math"
