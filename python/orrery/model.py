"""The base of an agent-based model, with its variables, random numbers and events."""

import copy
import math
import operator
from collections.abc import Callable, Iterable, MutableSequence, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, SupportsFloat, TypeVar, cast

import numpy as np

from . import _native
from .arrays import Array

if TYPE_CHECKING:
    from .agents import Agents

T = TypeVar("T")
N = TypeVar("N", int, float)


class Random(_native.Random):
    """The model's own stream, which is saved with it. It also has unit(), chance(), below(), normal() and
    exponential()."""

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.unit()

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        if high < low:
            raise ValueError("`high` is below `low`")
        return low + self.below(high - low + 1)

    def pick(self, items: Sequence[T]) -> T:
        """Raises IndexError if there are none."""
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        before = list(copy.copy(items))  # The rows of an array are views.
        for place, source in enumerate(self._order(len(before)).tolist()):
            items[place] = before[source]

    def units(self, shape: int | tuple[int, ...]) -> Array:
        """An array of unit()."""
        return self._units(shape if isinstance(shape, int) else math.prod(shape)).reshape(shape)


class _Variable:
    def __init__(self, initial: float) -> None:
        self.initial = initial
        self.whole = isinstance(initial, int)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: "Model | None", owner: type) -> Any:
        return self if model is None else model._variables[self.name].item()

    def __set__(self, model: "Model", value: Any) -> None:
        if self.whole and not hasattr(value, "__index__"):
            raise TypeError(f"'{self.name}' is whole, so it cannot be {value!r}; orrery.variable(0.0) makes a float")
        model._variables[self.name][0] = operator.index(value) if self.whole else value


def variable(initial: N) -> N:
    """Declares an int or float of the whole model that may change. It is saved, and recorded under its name."""
    return cast(N, _Variable(initial))


class Model:
    """An agent-based model. Give the class to load() or run(), which make the instance and call setup().

    All that changes must be in agents' properties, fields, networks, events and variables, where the digest and a
    snapshot can see it. So once setup() has returned, no other attribute can be assigned.
    """

    ticks: ClassVar[int] = 1000
    """How long a run is, unless the caller says."""
    every: ClassVar[int] = 1
    """Ticks between recorded rows, likewise."""
    ends_when_all_have_died: ClassVar[bool] = True

    random: Random
    _script: _native.Script
    _kinds: dict[str, "Agents[Any]"]
    _fields: dict[str, Array]
    _variables: dict[str, Array]
    _in_setup = True

    def __init__(self) -> None:
        raise TypeError(f"make the model with orrery.load({type(self).__name__})")

    def setup(self) -> None:
        """Makes the spaces, kinds, fields, events and measures, and the first agents."""

    def step(self) -> None:
        """One tick."""

    @property
    def time(self) -> int:
        return self._script.time()

    def measure(self, name: str, read: Callable[[], SupportsFloat]) -> None:
        """Adds a column to the statistics. `read` must change nothing."""

        def number() -> float:
            value = read()
            return int(value) if isinstance(value, (int, np.integer, np.bool_)) else float(value)

        self._declaring("a measure").measure(name, number)

    def finish(self, reason: str) -> None:
        """Ends the run after this tick."""
        self._script.finish(reason or "finished")

    def shuffled(self, kinds: Iterable["Agents[Any]"], rule: Callable[[Any], object] | None = None) -> None:
        """Like Agents.shuffled(), with several kinds in one order."""
        agents = [agent for kind in dict.fromkeys(kinds) for agent in kind._native.objects(kind._native.batch(False))]
        for agent in map(agents.__getitem__, self.random._order(len(agents)).tolist()):
            if agent.alive:
                (rule or type(agent).step)(agent)

    def __setattr__(self, name: str, value: object) -> None:
        old = vars(self).get(name)
        if old is not value and any(old is field for field in self._fields.values()):
            raise AttributeError(f"'{name}' is a field: change its cells, as in `self.{name}[:] = values`")
        kept = isinstance(getattr(type(self), name, None), (_Variable, property)) or (old is value is not None)
        if not self._in_setup and not kept:
            raise AttributeError(f"'{name}' would be lost in a snapshot: declare it with orrery.variable()")
        super().__setattr__(name, value)

    def _retire(self) -> None:
        """Once another instance has taken its place, it would show old state and lose what is written."""

        def refuse(*_: object) -> NoReturn:
            raise ReferenceError("a change of settings has replaced this instance; take world.model again")

        hooks = {"__getattribute__": refuse, "__setattr__": refuse}
        object.__setattr__(self, "__class__", type(type(self).__name__, (type(self),), hooks))

    def _declaring(self, what: str) -> _native.Script:
        if not self._in_setup:
            raise RuntimeError(f"{what} can be made only in setup()")
        return self._script

    @classmethod
    def _build(cls, script: _native.Script, parameters: dict[str, Any]) -> "Model":
        if cls.__init__ is not Model.__init__:
            raise TypeError(f"{cls.__name__} has an __init__: use setup(), and orrery.parameter() for its arguments")
        model = cls.__new__(cls)
        script.keep(model)
        vars(model).update(parameters, random=Random(script), _script=script, _kinds={}, _fields={}, _variables={})
        for name in dir(cls):
            if isinstance(declared := getattr(cls, name), _Variable):
                memory = script.variable(name, declared.whole)
                model._variables[name] = np.asarray(memory).view(np.int64 if declared.whole else np.float64)
                setattr(model, name, declared.initial)
        model.setup()
        model._in_setup = False
        return model


class Event(_native.Event):
    """Something that can be scheduled, with after(ticks) or every(ticks). Both return a timer for cancel().

    It happens at the start of a tick, before step(). A delay is rounded up to whole ticks.
    """

    def __init__(self, model: Model, name: str, action: Callable[[], object]) -> None:
        super().__init__(model._declaring("an event"), name, action)
