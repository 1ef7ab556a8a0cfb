"""Where a model's agents live. x points east and y north."""

import weakref
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from .arrays import Array
from .model import Model

Edges = Literal["wrap", "wall"]


def is_first(name: str, word: str, first: str, second: str) -> bool:
    if word not in (first, second):
        raise ValueError(f"{name} is '{first}' or '{second}', not {word!r}")
    return word == first


class Extent:
    """What a grid and a plane share."""

    _native: _native.Grid | _native.Plane

    def __init__(self, model: Model, width: int, height: int, edges: Edges) -> None:
        # Weak, so that a world's memory is freed with it, and does not wait for the garbage collector.
        self._model: Model = weakref.proxy(model)
        self.width = width
        self.height = height
        self.wraps = is_first("edges", edges, "wrap", "wall")

    def field(self, name: str, dtype: DTypeLike = float) -> Array:
        """A number for each cell, indexed [y, x] and zero at first. The array is the state itself: change it in place.

        A run records its total and draws it.
        """
        memory = self._model._declaring("a field").field(self._native, name, np.dtype(dtype).name)
        cells = self._model._fields[name] = np.asarray(memory).view(np.dtype(dtype).name).reshape(self.height, -1)
        return cells

    def diffuse(self, field: Array, share: float, *, diamond: bool = False) -> None:
        """Each cell gives this share of its value evenly to its eight neighbours, or four. The total stays."""
        names = [name for name, cells in self._model._fields.items() if cells is field]
        if not names or field.dtype.kind != "f":
            raise TypeError("only a whole field of floats can diffuse")
        self._model._script.diffuse(names[0], share, diamond)

    def offset(self, start: tuple[float, float], end: tuple[float, float]) -> tuple[float, float]:
        """The shortest way east and north between two places."""
        return self._way(end[0] - start[0], self.width), self._way(end[1] - start[1], self.height)

    def _way(self, straight: float, side: int) -> float:
        return straight - side * (straight > side / 2) + side * (straight < -side / 2) if self.wraps else straight


class Grid(Extent):
    """Square cells. `capacity` says how many agents, of all kinds together, a cell may hold."""

    _native: _native.Grid

    def __init__(
        self, model: Model, width: int, height: int, edges: Edges = "wrap", capacity: Literal["many", "one"] = "many"
    ) -> None:
        super().__init__(model, width, height, edges)
        one_each = is_first("capacity", capacity, "one", "many")
        self._native = _native.Grid(model._declaring("a grid"), width, height, self.wraps, one_each)

    def is_free(self, cell: tuple[int, int]) -> bool:
        return self._native.is_free(*cell)

    def count_free(self) -> int:
        return self._native.count_free()

    def cells_around(self, cell: tuple[int, int], radius: int = 1, *, diamond: bool = False) -> list[tuple[int, int]]:
        """Each cell of the square, or the diamond, once; but not the centre."""
        return self._native.cells_around(*cell, radius, diamond)


class Plane(Extent):
    """Continuous space. `reach` is the usual radius of a search, and affects its speed but not who is found."""

    _native: _native.Plane

    def __init__(self, model: Model, width: int, height: int, edges: Edges = "wrap", reach: float = 1) -> None:
        super().__init__(model, width, height, edges)
        self._native = _native.Plane(model._declaring("a plane"), width, height, self.wraps, reach)


class Network:
    """Nodes, numbered from 0, and weighted edges, which may change during a run. See `orrery.graphs`."""

    def __init__(self, model: Model, name: str, graph: _native.Graph) -> None:
        self._model: Model = weakref.proxy(model)
        self._native = _native.Network(model._declaring("a network"), name, graph)

    @property
    def nodes(self) -> int:
        return self._native.nodes()

    @property
    def edges(self) -> int:
        return self._native.edges()

    def graph(self) -> _native.Graph:
        """A copy of it as it now is."""
        return self._native.graph()

    def links_from(self, node: int) -> dict[int, float]:
        """The weight of each edge, by the node at its other end."""
        return self._native.links(node, True)

    def links_to(self, node: int) -> dict[int, float]:
        return self._native.links(node, False)

    def add_node(self) -> int:
        return self._native.add_node()

    def link(self, source: int, target: int, weight: float = 1) -> bool:
        """Adds an edge and returns True, or gives the one that is there a new weight."""
        return self._native.link(source, target, weight)

    def unlink(self, source: int, target: int) -> bool:
        """False if there was no such edge."""
        return self._native.unlink(source, target)

    def isolate(self, node: int) -> None:
        """Removes all of a node's edges."""
        self._native.isolate(node)
