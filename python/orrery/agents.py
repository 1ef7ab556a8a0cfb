"""Kinds of agent, and agents one at a time."""

import enum
import inspect
import math
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Generic, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .arrays import Array, column_of, each
from .batch import Batch
from .model import Model
from .spaces import Grid, Network, Plane

A = TypeVar("A", bound="Agent")
P = TypeVar("P", bound="Placed")
Place = int | tuple[float, float]


def _labels(annotation: Any) -> list[str]:
    """The names of an IntEnum whose values are 0, 1 and so on."""
    members = sorted(annotation) if issubclass(annotation, enum.IntEnum) else []
    return [member.name.lower() for member in members] if members == list(range(len(members))) else []


def _dtype(owner: type, name: str, annotation: Any) -> str:
    if isinstance(annotation, type) and issubclass(annotation, (int, float, np.integer, np.floating, np.bool_)):
        plain = annotation is bool or not issubclass(annotation, int)
        return np.dtype(annotation if plain else np.int64).name
    raise TypeError(f"{owner.__name__}.{name}: a property is a bool, an int, a float or one of NumPy's; for another "
                    "agent, keep its id")


class _AgentClass(type):
    """Turns annotations into columns, and leaves an agent no room for state that a snapshot would miss."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> "_AgentClass":
        made: Any = super().__new__(cls, name, bases, {**namespace, "__slots__": ()})
        dtypes: dict[str, str] = {}
        defaults: dict[str, Any] = {}
        labels: dict[str, list[str]] = {}
        for base in reversed(bases):
            dtypes.update(getattr(base, "_dtypes", {}))
            defaults.update(getattr(base, "_defaults", {}))
            labels.update(getattr(base, "_labels", {}))
        for key, annotation in inspect.get_annotations(made).items():
            if key in ("model", *made._place) or "ClassVar" in str(annotation):
                continue
            if key not in dtypes and any(hasattr(base, key) for base in bases):
                raise TypeError(f"{name}.{key}: every agent has a '{key}' already")
            if isinstance(annotation, str):
                annotation = eval(annotation, vars(sys.modules[made.__module__]))
            dtypes[key], labels[key] = _dtype(made, key, annotation), _labels(annotation)
        made._dtypes, made._labels = dtypes, labels
        made._defaults = defaults | {key: namespace[key] for key in dtypes if key in namespace}
        for column, key in enumerate([*made._place, *dtypes], 1):
            setattr(made, key, _native.descriptor(key, column, key in dtypes))
        return cast(_AgentClass, made)


class Agent(_native.Agent, metaclass=_AgentClass):
    """An agent without a place. In a subclass, each annotation is a property, and its value the default.

    A kind's add() makes one. Once it is removed, only `id` and `alive` can be read.
    """

    _place: ClassVar[tuple[str, ...]] = ()
    _dtypes: ClassVar[dict[str, str]]
    _defaults: ClassVar[dict[str, Any]]
    _labels: ClassVar[dict[str, list[str]]]

    def step(self) -> None:
        """Its turn in Agents.shuffled() or in_order()."""
        raise NotImplementedError(f"{type(self).__name__} has no step()")

    def remove(self) -> None:
        """At once, and harmless if repeated."""
        if self.alive:
            _native.remove(self)

    def clone(self: A) -> A:
        """A new agent with the same properties and place. It first acts in the next tick."""
        return _native.clone(self)

    def __repr__(self) -> str:
        names = [*self._place, *self._dtypes] if self.alive else []
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)}' for name in ['id', *names])})"


class Placed(Agent):
    def neighbours(self: P, radius: float = 1, diamond: bool = False) -> list[P]:
        """The others of its kind within the radius. On a grid that is a square, or a diamond; on a network 1 is the
        linked nodes. For another kind, use Agents.near()."""
        return _native.neighbours(self, radius, diamond)


class GridAgent(Placed):
    _place = ("x", "y")
    x: int
    y: int

    @property
    def place(self) -> tuple[int, int]:
        return self.x, self.y

    def move_to(self, cell: tuple[int, int]) -> bool:
        """False, and no move, if the cell is beyond a wall or has no room."""
        return _native.move_to(self, *cell)

    def move_to_free_cell(self) -> bool:
        """False if the grid is full."""
        return _native.move_to_free_cell(self)

    def walk(self, radius: int = 1, diamond: bool = False) -> None:
        """A random step to a cell that has room, if any has."""
        _native.walk(self, radius, diamond)


class PlaneAgent(Placed):
    _place = ("x", "y")
    x: float
    y: float

    @property
    def place(self) -> tuple[float, float]:
        return self.x, self.y

    def move_to(self, place: tuple[float, float]) -> None:
        """Around the torus, or up against the wall."""
        _native.move_to(self, *place)

    def move_by(self, east: float, north: float) -> None:
        _native.move_to(self, self.x + east, self.y + north)

    def nearest(self, kind: "Agents[A]", radius: float = math.inf) -> A | None:
        """Other than itself. A tie is settled fairly."""
        return cast(A | None, _native.nearest(self, kind._native, radius))


class NetworkAgent(Placed):
    _place = ("node",)
    node: int

    def move_to(self, node: int) -> None:
        _native.move_to(self, node, 0)

    def walk(self) -> None:
        """Along a random edge, with chances in proportion to the weights."""
        _native.walk(self, 1, False)


_BASES = {Grid: GridAgent, Plane: PlaneAgent, Network: NetworkAgent}


class Agents(Generic[A]):
    """All the agents of one kind, in a space or directly in a model. A run records the means named in `record`.

    In every update the dead do not act, and an agent added during a tick first acts in the next.
    """

    def __init__(
        self, home: Model | Grid | Plane | Network, name: str, cls: type[A], record: Iterable[str] = ()
    ) -> None:
        base = next((base for space, base in _BASES.items() if isinstance(home, space)), Agent)
        if not issubclass(cls, base) or cls._place != base._place:
            raise TypeError(f"in a {type(home).__name__}, {cls.__name__} must derive directly from {base.__name__}")
        if cls.__dictoffset__:
            raise TypeError(f"give each plain base of {cls.__name__} `__slots__ = ()`: a snapshot misses attributes")
        self.name = name
        self.space = None if isinstance(home, Model) else home
        self._class = cls
        self._dtypes = cls._dtypes
        recorded = self._known([record] if isinstance(record, str) else record)
        model: Model = weakref.proxy(home) if isinstance(home, Model) else home._model
        script = model._declaring("a kind")
        self._native = self.space._native.kind(script, name) if self.space else _native.Kind(script, name)
        self._native.set_class(cls)
        self._model = model
        for key, dtype in cls._dtypes.items():
            self._native.add_property(key, dtype, key in recorded, cls._labels[key])
        model._kinds[name] = self

    def __len__(self) -> int:
        return self._native.count()

    def __iter__(self) -> Iterator[A]:
        """The living, oldest first."""
        return iter(self.batch(newborn=True))

    def __getitem__(self, column: str) -> Array:
        """A read-only copy of a property, or of "id" or the place, for the living."""
        return self._read(None, column)

    def __setitem__(self, column: str, values: ArrayLike) -> None:
        self._write(None, column, values)

    def add(self, at: Place | None = None, **properties: float) -> A:
        """Without `at`, in a random place that has room."""
        self._known(properties)
        agent: A = self._native.add() if at is None else self._native.add_at(*self._coordinates(at))
        for key, value in (self._class._defaults | properties).items():
            setattr(agent, key, value)
        return agent

    def add_many(self, count: int, at: Any = None, **properties: ArrayLike) -> Batch[A]:
        """The same for many. `at` is a pair of arrays (x, y), or an array of nodes."""
        self._known(properties)
        if count < 0:
            raise ValueError(f"cannot add {count} agents")
        x, y = (None, None) if at is None else (each(axis, count, float, "`at`") for axis in self._coordinates(at))
        batch = Batch(self, self._native.add_many(count, x, y))
        for key, values in (self._class._defaults | properties).items():
            batch[key] = values
        return batch

    def find(self, id: int) -> A | None:
        """None unless that id is alive and of this kind."""
        return cast(A | None, self._native.find(id))

    def pick(self) -> A | None:
        """Any of the living with equal chance."""
        return cast(A | None, self._native.pick())

    def near(self, place: Place, radius: float = 1, diamond: bool = False) -> list[A]:
        """Those within the radius; with 0, those in that very cell or node."""
        return _native.near(self._native, *self._coordinates(place), radius, diamond)

    def shuffled(self, rule: Callable[[A], object] | None = None) -> None:
        """Calls `rule`, or else step(), for each in a fresh random order. Each sees what those before it did."""
        self._native.give_turns(rule or self._class.step, True)

    def in_order(self, rule: Callable[[A], object] | None = None) -> None:
        """The same, oldest first."""
        self._native.give_turns(rule or self._class.step, False)

    def batch(self, *, newborn: bool = False) -> Batch[A]:
        """Those that act in this tick, oldest first; or with `newborn`, all the living."""
        return Batch(self, self._native.batch(newborn))

    def _read(self, handles: Array | None, column: str) -> Array:
        """None stands for all the living, here and in _write()."""
        return column_of(self._native.read(handles, column), column in self._dtypes)

    def _write(self, handles: Array | None, column: str, values: ArrayLike) -> None:
        if column in ("id", *self._class._place):
            raise ValueError(f"'{column}' cannot be written: ids are for good, and places change by moves")
        self._known([column])
        size = len(self) if handles is None else len(handles)
        self._native.write(handles, column, each(values, size, self._dtypes[column], f"'{column}'"))

    def _known(self, names: Iterable[str]) -> set[str]:
        known = set(names)
        if unknown := known - self._dtypes.keys():
            raise TypeError(f"{self._class.__name__} has no property '{min(unknown)}', only {list(self._dtypes)}")
        return known

    def _coordinates(self, place: Any) -> tuple[Any, Any]:
        x, y = (place, 0) if isinstance(self.space, Network) else place
        return x, y


class AgentEvent(_native.AgentEvent):
    """An event that befalls one agent, if it is still alive: after(ticks, agent), every(ticks, agent) and
    cancel(timer, agent)."""

    def __init__(self, kind: Agents[A], name: str, action: Callable[[A], object]) -> None:
        kind._model._declaring("an event")
        super().__init__(kind._native, name, action)
