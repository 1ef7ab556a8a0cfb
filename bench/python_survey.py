"""Times each part of the Python package at three sizes, beside plain Python or NumPy: python_survey.py [NAME]"""

import math
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import orrery

MEADOW = Path(__file__).resolve().parent.parent / "scenarios" / "meadow.toml"
SIZES = (100, 20_000, 200_000)
Work = Callable[[], object]
Feature = Callable[[int], tuple[Work, Work]]
FEATURES: dict[str, Feature] = {}
numbers = np.random.default_rng(1)


def nanoseconds(work: Work) -> float:
    """The quickest call in a tenth of a second, or of two."""
    times: list[float] = []
    while len(times) < 2 or sum(times) < 1e8:
        start = time.perf_counter_ns()
        work()
        times.append(time.perf_counter_ns() - start)
    return min(times)


class Walker(orrery.GridAgent):
    energy: float

    def step(self) -> None:
        self.energy += 1


class Bird(orrery.PlaneAgent):
    energy: float


class Plain:
    __slots__ = ("energy", "x", "y")

    def __init__(self, side: int = 1) -> None:
        self.energy, self.x, self.y = 0.0, random.randrange(side), random.randrange(side)

    def step(self) -> None:
        self.energy += 1


class Town(orrery.Model):
    population = orrery.parameter(1, "Of each kind")
    rule: list[Callable[["Town"], object]] = []

    def setup(self) -> None:
        self.side = math.isqrt(2 * self.population)
        self.walkers = orrery.Agents(orrery.Grid(self, self.side, self.side), "walkers", Walker)
        self.birds = orrery.Agents(orrery.Plane(self, self.side, self.side, reach=2), "birds", Bird)
        self.walkers.add_many(self.population)
        self.birds.add_many(self.population)

    def step(self) -> None:
        self.rule[0](self)


def in_town(name: str, rule: Callable[[Town], object], plain: Callable[[int], Work]) -> None:
    def feature(size: int) -> tuple[Work, Work]:
        Town.rule[:] = [rule]
        return orrery.load(Town, set={"population": size}, threads=1).advance, plain(size)

    FEATURES[name] = feature


def with_objects(rule: Callable[[list[Plain], int], object]) -> Callable[[int], Work]:
    def make(size: int) -> Work:
        side = math.isqrt(2 * size)
        crowd = [Plain(side) for _ in range(size)]
        return lambda: rule(crowd, side)

    return make


def with_array(rule: Callable[[orrery.Array], object]) -> Callable[[int], Work]:
    def make(size: int) -> Work:
        values = numbers.random(size)
        return lambda: rule(values)

    return make


def plain_turns(crowd: list[Plain], side: int) -> None:
    random.shuffle(crowd)
    for one in crowd:
        one.step()


def plain_walks(crowd: list[Plain], side: int) -> None:
    for one in crowd:
        one.x, one.y = (one.x + random.randint(-1, 1)) % side, (one.y + random.randint(-1, 1)) % side


def plain_neighbours(crowd: list[Plain], side: int) -> None:
    cells: dict[tuple[int, int], list[Plain]] = {}
    for one in crowd:
        cells.setdefault((one.x, one.y), []).append(one)
    steps = [(east, north) for east in (-1, 0, 1) for north in (-1, 0, 1)]
    for one in crowd:
        [other for east, north in steps for other in cells.get((one.x + east, one.y + north), ())]


def replace(one: Walker) -> None:
    one.clone()
    one.remove()


def replace_all(town: Town) -> None:
    parents = town.walkers.batch()
    parents.clone()
    parents.remove()


def add_to_column(town: Town) -> None:
    town.walkers["energy"] += 1


def add_to_half(town: Town) -> None:
    batch = town.walkers.batch()
    batch[batch.chance("half", 0.5)]["energy"] += 1


def plain_half(values: orrery.Array) -> None:
    values[numbers.random(len(values)) < 0.5] += 1


def sum_neighbours(town: Town) -> object:
    return town.birds.batch().neighbours(town.birds, 2).sum("energy")


def plain_pairs(values: orrery.Array) -> object:
    """Only the sum over six pairs each, with no search."""
    owners = np.repeat(np.arange(len(values)), 6)
    return np.bincount(owners, values[numbers.integers(len(values), size=len(owners))])


in_town("step(self), shuffled", lambda town: town.walkers.shuffled(), with_objects(plain_turns))
in_town("Several kinds in one shuffle", lambda town: town.shuffled([town.walkers]), with_objects(plain_turns))
in_town("walk()", lambda town: town.walkers.in_order(Walker.walk), with_objects(plain_walks))
in_town("neighbours()", lambda town: town.walkers.in_order(Walker.neighbours), with_objects(plain_neighbours))
in_town("clone(), remove()", lambda town: town.walkers.in_order(replace),
        with_objects(lambda crowd, side: [Plain(side) for _ in crowd]))
in_town("A column += 1", add_to_column, with_array(lambda values: np.add(values, 1, values)))
in_town("Half a batch += 1", add_to_half, with_array(plain_half))
in_town("A batch walks", lambda town: town.walkers.batch().walk(),
        with_array(lambda values: (values + numbers.integers(-1, 2, (2, len(values)))) % 100))
in_town("A batch breeds and dies", replace_all,
        with_array(lambda values: np.tile(values, (4, 2))[:, len(values):].copy()))
in_town("A batch queues", lambda town: town.walkers.batch().queue(), with_array(np.argsort))
in_town("A batch sums over neighbours", sum_neighbours, with_array(plain_pairs))


def meadow(size: int, settings: dict[str, Any] | None = None, **options: Any) -> orrery.World:
    """With about so many founders."""
    side = math.isqrt(size * 8)
    given = {"world.size": [side, side], "kinds.grazer.density": 1 / 8} | (settings or {})
    return orrery.load(MEADOW, set=given, threads=1, **options)


@orrery.sensor()
def ahead(actors: orrery.Actors) -> orrery.Array:
    return actors.field("grass", distance=1)


def loading(size: int) -> tuple[Work, Work]:
    return lambda: orrery.load(Town, set={"population": size // 2}), lambda: [Plain() for _ in range(size)]


def reading(size: int) -> tuple[Work, Work]:
    world = meadow(size)
    world.advance(10)
    energy = np.array(world.kinds["grazer"]["energy"])
    return lambda: world.kinds["grazer"]["energy"], energy.copy


def sensing(size: int) -> tuple[Work, Work]:
    """Beside the meadow with no such sensor."""
    return meadow(size, {"kinds.grazer.sensors.2": {"type": "ahead"}}, components=[ahead]).advance, meadow(size).advance


FEATURES |= {"load() of a model": loading, "A column of the meadow": reading, "A tick with a NumPy sensor": sensing}


def main() -> None:
    ours, numpy = (
        nanoseconds(lambda: subprocess.run([sys.executable, "-c", f"import {name}"], check=True))
        for name in ("orrery", "numpy")
    )
    print(f"Starting Python and importing: {ours / 1e6:.0f} ms; NumPy alone {numpy / 1e6:.0f} ms")
    print(f"{'ns an agent; plain Python or NumPy':36}" + "".join(f"{size:>18,}" for size in SIZES))
    for name, feature in FEATURES.items():
        if len(sys.argv) < 2 or sys.argv[1] in name:
            cells = ("; ".join(f"{nanoseconds(work) / size:.1f}" for work in feature(size)) for size in SIZES)
            print(f"{name:36}" + "".join(f"{cell:>18}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
