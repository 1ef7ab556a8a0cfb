"""Sensors, reflexes, brains and actuators for scenarios, written as NumPy functions over all the actors of a kind."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from .arrays import Array, Keyed, column_of, each, frozen
from .parameters import Gene, Parameter, parameters_of

Function = Callable[..., ArrayLike | None]
Columns = Mapping[str, DTypeLike]
Shape = tuple[int | str, ...]


class Role(IntEnum):
    SENSOR = 0
    REFLEX = 1
    BRAIN = 2
    ACTUATOR = 3


@dataclass(frozen=True)
class Needs:
    """What a component declares to the engine."""

    columns: dict[str, str]
    weights: dict[str, Shape]
    sees: dict[str, float] = field(default_factory=dict)
    slots: int = 0
    triggers: str = ""
    grazes: str | None = None
    hunts: str | None = None
    divides: bool = False
    mates: float | None = None

    def shapes(self, inputs: int, outputs: int) -> dict[str, tuple[int, ...]]:
        sizes: dict[int | str, int] = {"inputs": inputs, "outputs": outputs}
        return {
            name: tuple(side if isinstance(side, int) else sizes[side] for side in shape)
            for name, shape in self.weights.items()
        }


class Actors(Keyed):
    """All the actors of one kind, oldest first, as a component sees them. It is good until the component returns.

    Where a call takes values, give one for all or one for each.
    """

    def __init__(self, native: _native.Actors, role: Role, needs: Needs, signals: tuple[int, int]) -> None:
        self._native = native
        self._role = role
        self._needs = needs
        self._signals = signals

    def __len__(self) -> int:
        return self._native.size()

    @property
    def time(self) -> int:
        return self._native.time()

    def __getitem__(self, column: str) -> Array:
        """A read-only copy of any column of the kind: "id", "x", "y", "heading", "energy", "age", or a component's."""
        return column_of(self._native.read(column), column in self._needs.columns)

    def __setitem__(self, column: str, values: ArrayLike) -> None:
        """Writes one of this component's own columns."""
        if column not in self._needs.columns:
            raise ValueError(f"'{column}' is not among this component's `columns`: use move(), spend() and the like")
        self._native.write(column, each(values, len(self), self._needs.columns[column], f"'{column}'"))

    @property
    def weights(self) -> dict[str, Array]:
        """The component's inherited arrays, each with a first axis for the actors."""
        shapes = self._needs.shapes(*self._signals)
        ends = np.cumsum([math.prod(shape) for shape in shapes.values()], dtype=int)
        parts = np.split(self._native.weights().reshape(len(self), -1), ends, axis=1)
        return {name: frozen(part.reshape(len(self), *shape)) for (name, shape), part in zip(shapes.items(), parts)}

    @property
    def inputs(self) -> Array:
        """For a reflex or a brain: what the sensors gave, indexed [actor, input]."""
        self._require(Role.REFLEX, Role.BRAIN)
        return self._read_signals()

    @property
    def outputs(self) -> Array:
        """For an actuator: its own share of what the brain gave, indexed [actor, output]."""
        self._require(Role.ACTUATOR)
        return self._read_signals()

    @property
    def active(self) -> Array:
        """False where an actuator waits for a reflex that has not fired. Deeds skip those actors by themselves."""
        return self._native.active().astype(bool)

    # Senses

    def field(self, name: str, angle: ArrayLike = 0, distance: ArrayLike = 0) -> Array:
        """amount / cap of the cell at that distance, and degrees to the left of the heading. Past a wall, 0."""
        return self._native.field(name, self._floats(angle, "angle"), self._floats(distance, "distance"))

    def count(self, kind: str) -> Array:
        """How many others of a kind are within the radius given in `sees`."""
        return self._native.count(kind)

    def nearest(self, kind: str) -> tuple[Array, Array]:
        """The way east and north to the nearest of those; NaN where there is none."""
        return self._native.nearest(kind)

    # An actuator's deeds

    def turn(self, degrees: ArrayLike) -> None:
        """To the left."""
        self._native.turn(self._deed(degrees, np.float32, "degrees"))

    def go(self, distance: ArrayLike) -> None:
        """Along the heading."""
        self._native.go(self._deed(distance, np.float32, "distance"))

    def move(self, east: ArrayLike, north: ArrayLike) -> None:
        self._native.move(self._deed(east, np.float32, "east"), self._deed(north, np.float32, "north"))

    def spend(self, most: ArrayLike) -> Array:
        """Pays whole units of energy into the free pool, as far as each can. Returns what each paid."""
        return self._native.spend(each(most, len(self), np.uint64, "energy") * self.active).astype(np.int64)

    def graze(self, bite: ArrayLike) -> None:
        """Asks for whole units of the field that it `grazes`. Rivals are served fairly, after all moves."""
        self._native.claim("graze", self._deed(bite, np.uint32, "bite"))

    def hunt(self, chance: ArrayLike) -> None:
        """With this chance, kills one of the kind that it `hunts` in its cell, and takes its energy."""
        self._native.claim("hunt", self._deed(chance, np.float32, "chance"))

    def divide(self, willing: ArrayLike = True) -> None:
        """Has a child, if it survives the tick and can pay."""
        self._native.claim("divide", self._deed(willing, np.bool_, "willing"))

    def mate(self, willing: ArrayLike = True) -> None:
        """Has a child with another of the willing within the reach given as `mates`."""
        self._native.claim("mate", self._deed(willing, np.bool_, "willing"))

    def _draw(self, purpose: str, normal: bool) -> Array:
        return self._native.draw(purpose, normal)

    def _require(self, *roles: Role) -> None:
        if self._role not in roles:
            wanted = " or ".join(role.name.lower() for role in roles)
            raise TypeError(f"only a component that is {wanted} can do that, and this is {self._role.name.lower()}")

    def _read_signals(self) -> Array:
        return np.array(self._native.signals(), np.float32).reshape(self._signals[0], len(self)).T

    def _floats(self, values: ArrayLike, what: str) -> Array:
        return each(values, len(self), np.float32, what)

    def _deed(self, values: ArrayLike, dtype: DTypeLike, what: str) -> Array:
        self._require(Role.ACTUATOR)
        return np.where(self.active, each(values, len(self), dtype, what), np.zeros((), dtype))


@dataclass(frozen=True)
class Entry:
    """A component with the values that one entry of a scenario gave it. The engine calls these methods."""

    component: "Component"
    needs: Needs
    values: dict[str, Any]

    def count_weights(self, inputs: int, outputs: int) -> int:
        return sum(map(math.prod, self.needs.shapes(inputs, outputs).values()))

    def run(self, native: _native.Actors, reads: int, writes: int) -> None:
        role, name, size = self.component.role, self.component.name, native.size()
        actors = Actors(native, role, self.needs, (reads, writes))
        result = self.component.function(actors, **self.values, **native.genes())
        if role is Role.ACTUATOR or (role is not Role.REFLEX and writes == 0):
            return
        if result is None:
            raise TypeError(f"the {role.name.lower()} '{name}' returned nothing")
        if role is Role.REFLEX:
            native.trigger(each(result, size, np.bool_, f"the result of '{name}'"))
            return
        signals = np.asarray(result, np.float32)
        if writes == 1 and signals.ndim < 2:
            signals = each(signals, size, np.float32, f"the result of '{name}'")[:, None]
        if signals.shape != (size, writes):
            raise ValueError(f"'{name}' must return the shape {(size, writes)}, not {signals.shape}")
        if not (finite := np.isfinite(signals)).all():
            actor, slot = np.argwhere(~finite)[0]
            raise ValueError(
                f"the {role.name.lower()} '{name}' returned {signals[actor, slot]} for actor {actors['id'][actor]}: "
                "every value must be finite as a 32-bit float"
            )
        for slot in range(writes):
            native.set_signal(slot, signals[:, slot])


class Component:
    """A type that a scenario can name. It has its function's name, and the further arguments are its keys."""

    def __init__(self, role: Role, function: Function, needs: Needs) -> None:
        self.role = role
        self.function = function
        self.needs = needs
        self.name = function.__name__
        arguments = parameters_of(function)
        self.parameters = {name: value for name, value in arguments.items() if isinstance(value, Parameter)}
        self.genes = {name: value for name, value in arguments.items() if isinstance(value, Gene)}
        if taken := arguments.keys() & {"type", "name", "cost", "do"}:
            raise TypeError(f"{self.name}: a scenario has its own use for the key '{taken.pop()}'")
        if role is Role.REFLEX:
            self.parameters["do"] = Parameter("", "the actuator that it triggers", required=True)

    def _entry(self, values: dict[str, Any]) -> Entry:
        return Entry(self, replace(self.needs, triggers=values.pop("do", "")), values)


def _decorator(
    role: Role, columns: Columns, weights: Mapping[str, Shape], sees: Mapping[str, float], **rest: Any
) -> Callable[[Function], Component]:
    if not isinstance(rest.get("slots", 0), int) or rest.get("slots", 0) < 0:
        raise TypeError(f"write @orrery.{role.name.lower()}() with parentheses, and a count from 0 if any")
    words = ("inputs", "outputs") if role is Role.BRAIN else ()
    for name, shape in weights.items():
        if not all(side > 0 if isinstance(side, int) else side in words for side in shape):
            raise ValueError(f"the sides of '{name}' are positive numbers, or in a brain 'inputs' and 'outputs'")
    dtypes = {name: np.dtype(dtype).name for name, dtype in columns.items()}
    return lambda function: Component(role, function, Needs(dtypes, dict(weights), dict(sees), **rest))


def sensor(
    inputs: int = 1, *, columns: Columns = {}, weights: Mapping[str, Shape] = {}, sees: Mapping[str, float] = {}
) -> Callable[[Function], Component]:
    """Of a function that returns the brain's inputs: a value an actor, or an array indexed [actor, input].

    For every role, `columns` are state of its own, zero at birth; `weights` are arrays of genes, from -1 to 1 in
    founders; `sees` gives the radius within which it can look for each kind.
    """
    return _decorator(Role.SENSOR, columns, weights, sees, slots=inputs)


def reflex(
    *, columns: Columns = {}, weights: Mapping[str, Shape] = {}, sees: Mapping[str, float] = {}
) -> Callable[[Function], Component]:
    """Of a function that returns True where the actuator that the scenario names as `do` is to act."""
    return _decorator(Role.REFLEX, columns, weights, sees)


def brain(
    *, columns: Columns = {}, weights: Mapping[str, Shape] = {}, sees: Mapping[str, float] = {}
) -> Callable[[Function], Component]:
    """Of a function that returns all the actuators' outputs, indexed [actor, output]."""
    return _decorator(Role.BRAIN, columns, weights, sees)


def actuator(
    outputs: int = 0,
    *,
    columns: Columns = {},
    weights: Mapping[str, Shape] = {},
    sees: Mapping[str, float] = {},
    grazes: str | None = None,
    hunts: str | None = None,
    divides: bool = False,
    mates: float | None = None,
) -> Callable[[Function], Component]:
    """Of a function that acts on so many of the brain's outputs. The last four allow the deeds of their names."""
    return _decorator(
        Role.ACTUATOR, columns, weights, sees, slots=outputs, grazes=grazes, hunts=hunts, divides=divides, mates=mates
    )
