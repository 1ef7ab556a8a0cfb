"""Many agents at once, for rules that are NumPy functions."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Keyed, each
from .spaces import Extent, Grid

if TYPE_CHECKING:
    from .agents import Agent, Agents

A = TypeVar("A", bound="Agent")
B = TypeVar("B", bound="Agent")


class Batch(Keyed, Generic[A]):
    """Some agents of one kind, good until the tick ends. `batch["energy"]` is a column, and `batch[mask]` a part.

    Each call treats all of them alike, and takes effect at once. Where it takes values, give one for all or one for
    each. Those who are removed stay in the batch, but no longer move or breed.
    """

    def __init__(self, kind: "Agents[A]", handles: Array) -> None:
        self.kind = kind
        self._native = kind._native
        self._handles = handles

    def __len__(self) -> int:
        return len(self._handles)

    def __iter__(self) -> Iterator[A]:
        """The living, as objects."""
        return (agent for agent in self._native.objects(self._handles) if agent.alive)

    @overload
    def __getitem__(self, key: str) -> Array: ...

    @overload
    def __getitem__(self, key: Array | slice | list[int]) -> "Batch[A]": ...

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return Batch(self.kind, np.ravel(self._handles[key]))
        return self.kind._read(self._handles, key)

    def __setitem__(self, column: str, values: ArrayLike) -> None:
        self.kind._write(self._handles, column, values)

    @property
    def alive(self) -> Array:
        return np.asarray(self["id"] != 0)

    @property
    def cells(self) -> tuple[Array, Array]:
        """An index into a field: `grass[sheep.cells]`."""
        return self["y"].astype(np.int64, subok=False), self["x"].astype(np.int64, subok=False)

    def remove(self) -> None:
        self._native.remove(self._handles)

    def clone(self) -> "Batch[A]":
        """A child for each, with its properties and place."""
        return Batch(self.kind, self._native.clone(self._handles))

    def walk(self, radius: int = 1, diamond: bool = False) -> None:
        """A random step on a grid, or along an edge of a network."""
        self._native.walk(self._handles, radius, diamond)

    def move_to(self, place: Any) -> Array:
        """To (x, y), or to nodes. Returns who moved: of those who want a cell with room for one, a fair lot picks."""
        x, y = (each(axis, len(self), float, "a place") for axis in self.kind._coordinates(place))
        return self._native.move_to(self._handles, x, y)

    def move_by(self, east: ArrayLike, north: ArrayLike) -> Array:
        return self.move_to((np.add(self["x"], east), np.add(self["y"], north)))

    def move_to_free_cell(self) -> None:
        self._native.move_to_free_cell(self._handles)

    def neighbours(self, kind: "Agents[B]", radius: float = 1, diamond: bool = False) -> "Neighbours[B]":
        """For each, the others of that kind within the radius; with 0, those in its own cell or node."""
        if kind.space is not self.kind.space:
            raise ValueError(f"'{kind.name}' and '{self.kind.name}' do not live in the same space")
        counts, others = self._native.neighbours(self._handles, kind._native, radius, diamond)
        return Neighbours(self, counts, Batch(kind, others))

    def queue(self, wanted: ArrayLike | None = None, purpose: str = "queue") -> Array:
        """Settles contests: each one's place, from 0, in a fair random queue of those who want the same thing.

        That is any whole number, such as an id. Without it, they queue for their cell or node.
        """
        if wanted is None:
            space = self.kind.space
            if isinstance(space, Extent):
                y, x = (self["y"], self["x"]) if isinstance(space, Grid) else self.cells
                wanted = y * space.width + x
            else:
                wanted = self["node"] if space else 0
        return self._native.queue(self._handles, each(wanted, len(self), np.int64, "`wanted`"), purpose)

    def _draw(self, purpose: str, normal: bool) -> Array:
        return self._native.draw(self._handles, purpose, normal)


class Neighbours(Generic[B]):
    """Pairs of an agent of a batch and a neighbour. `counts` has a value an agent; `others` has a neighbour a pair."""

    def __init__(self, batch: Batch[Any], counts: Array, others: Batch[B]) -> None:
        self._batch = batch
        self.counts = counts
        self.others = others

    @cached_property
    def owners(self) -> Array:
        """For each pair, the place of its agent in the batch."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def offsets(self) -> tuple[Array, Array]:
        """For each pair, the shortest way east and north to the neighbour, as they now stand."""
        space: Any = self.others.kind.space
        start = self._batch["x"][self.owners], self._batch["y"][self.owners]
        east, north = space.offset(start, (self.others["x"], self.others["y"]))
        return east, north

    def sum(self, values: str | ArrayLike) -> Array:
        """For each agent, the sum of its neighbours' property, or of a value for each pair."""
        terms = self.others[values] if isinstance(values, str) else values
        return np.bincount(self.owners, each(terms, len(self.others), float, "the sum"), len(self.counts))
