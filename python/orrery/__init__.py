"""An engine for living worlds: evolve scenarios, extend them with NumPy, and write agent-based models."""

from . import graphs
from ._native import VERSION, InputError, SnapshotError
from .agents import Agent, AgentEvent, Agents, GridAgent, NetworkAgent, PlaneAgent
from .arrays import Array
from .batch import Batch, Neighbours
from .components import Actors, Component, actuator, brain, reflex, sensor
from .model import Event, Model, Random, variable
from .parameters import gene, parameter
from .runs import Run, RunOptions, export, fork, resume, run
from .serving import serve
from .spaces import Grid, Network, Plane
from .sweeps import Sweep, sweep
from .world import Kind, World, load, restore

__version__ = VERSION
__all__ = [
    "Actors", "Agent", "AgentEvent", "Agents", "Array", "Batch", "Component", "Event", "Grid", "GridAgent",
    "InputError", "Kind", "Model", "Neighbours", "Network", "NetworkAgent", "Plane", "PlaneAgent", "Random", "Run",
    "RunOptions", "SnapshotError", "Sweep", "World", "actuator", "brain", "export", "fork", "gene", "graphs", "load",
    "parameter", "reflex", "restore", "resume", "run", "sensor", "serve", "sweep", "variable",
]
