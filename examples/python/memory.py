"""Grazers that remember how rich the grass was, and whose memory and sight evolve: memory.py meadow.toml"""

import sys

import numpy as np

import orrery
from orrery import Actors, Array


@orrery.sensor(columns={"memory": np.float32})
def richer(
    actors: Actors,
    of: str = "grass",
    fading: Array = orrery.gene(0, 1),
    sight: Array = orrery.gene(0, 8, start=1, cost=0.1),
) -> Array:
    """Whether the cell ahead is richer than those it has seen."""
    surprise = actors.field(of, distance=sight) - actors["memory"]
    actors["memory"] += fading * surprise
    return surprise


@orrery.brain(weights={"gains": ("outputs", "inputs"), "bias": ("outputs",)})
def linear(actors: Actors) -> Array:
    weights = actors.weights
    sums = (weights["gains"] * actors.inputs[:, None, :]).sum(axis=2) + weights["bias"]
    return np.asarray(sums / (1 + np.abs(sums)))


@orrery.actuator(outputs=1, grazes="grass")
def nibble(actors: Actors, most: int = 40) -> None:
    """The brain chooses how much to eat, and a large bite costs a unit of energy."""
    bite = np.round((actors.outputs[:, 0] + 1) / 2 * most)
    actors.graze(bite)
    actors.spend(bite > most / 2)


settings = {
    "world.size": [64, 64],
    "kinds.grazer.sensors.2": {"type": "richer"},
    "kinds.grazer.brain": {"type": "linear"},
    "kinds.grazer.actuators.graze": {"type": "nibble", "most": 60},
}
world = orrery.load(sys.argv[1], set=settings, components=[richer, linear, nibble])
print(world.record(200, every=50)[["grazer.count", "grazer.sight.mean", "grazer.fading.mean"]])
assert world.kinds["grazer"]["sight"].std() > 0
