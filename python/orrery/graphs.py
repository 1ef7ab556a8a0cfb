"""Graphs for a Network to start from. A generator that draws takes the model's `random`."""

import os
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._native import Graph, barabasi_albert, complete, star, watts_strogatz
from .arrays import each
from .spaces import Edges, is_first

__all__ = [
    "Graph", "barabasi_albert", "complete", "erdos_renyi", "from_edges", "lattice", "read", "ring", "star",
    "watts_strogatz", "write",
]


def from_edges(
    nodes: int, edges: Iterable[tuple[int, int]] = (), weights: ArrayLike = 1, *, directed: bool = False
) -> Graph:
    """Of pairs of nodes, such as a NetworkX graph's `edges`."""
    pairs = np.array([(source, target) for source, target in edges]).reshape(-1, 2)
    sources, targets = (each(ends, len(pairs), np.uint32, "a node") for ends in pairs.T)
    return _native.graph(nodes, sources, targets, each(weights, len(pairs), float, "weights"), directed)


def ring(nodes: int, degree: int = 2) -> Graph:
    """Each node linked to its `degree` nearest, half on each side."""
    return _native.ring(nodes, degree)


def lattice(width: int, height: int, edges: Edges = "wrap") -> Graph:
    """Node y * width + x linked to its four neighbours."""
    return _native.lattice(width, height, is_first("edges", edges, "wrap", "wall"))


def erdos_renyi(nodes: int, probability: float, random: _native.Random, *, directed: bool = False) -> Graph:
    """Each possible edge exists with this probability."""
    return _native.erdos_renyi(nodes, probability, random, directed)


def read(file: str | os.PathLike[str], *, directed: bool = False) -> Graph:
    """An edge list: lines of `source target [weight]`."""
    return _native.read_graph(os.fsencode(file), directed)


def write(graph: Graph, file: str | os.PathLike[str]) -> None:
    """As CSV with a header."""
    _native.write_graph(graph, os.fsencode(file))
