"""Sheep eat grass, wolves eat sheep, and both breed and starve. Each rule works on a whole herd at once."""

import numpy as np

import orrery


class Animal(orrery.GridAgent):
    energy: float


class WolfSheep(orrery.Model):
    ticks = 100
    side = orrery.parameter(100, "Cells along each wall", 1, 30_000)
    regrowth = orrery.parameter(20, "Ticks until eaten grass is back", 1, 1000)
    sheep_count = orrery.parameter(1000, "Sheep at the start", 0, 1e9)
    sheep_birth_chance = orrery.parameter(0.2, "Chance of a lamb each tick", 0, 1)
    sheep_food_gain = orrery.parameter(5, "Energy from a meal of grass", 1, 1000)
    wolf_count = orrery.parameter(500, "Wolves at the start", 0, 1e9)
    wolf_birth_chance = orrery.parameter(0.1, "Chance of a cub each tick", 0, 1)
    wolf_food_gain = orrery.parameter(13, "Energy from a sheep", 1, 1000)

    def setup(self) -> None:
        grid = orrery.Grid(self, self.side, self.side, edges="wall")
        self.countdown = grid.field("countdown", np.int16)  # 0 where the grass is grown.
        bare, waits = self.random.units((2, self.side, self.side))
        self.countdown[:] = np.where(bare < 0.5, 1 + waits * self.regrowth, 0)
        self.sheep = orrery.Agents(grid, "sheep", Animal, record=["energy"])
        self.wolves = orrery.Agents(grid, "wolves", Animal, record=["energy"])
        sheep, wolves = self.sheep.add_many(self.sheep_count), self.wolves.add_many(self.wolf_count)
        sheep["energy"] = sheep.between("energy", 1, 2 * self.sheep_food_gain)
        wolves["energy"] = wolves.between("energy", 1, 2 * self.wolf_food_gain)
        self.measure("grass", lambda: np.count_nonzero(self.countdown == 0))

    def step(self) -> None:
        self.graze(self.sheep.batch())
        self.hunt(self.wolves.batch())
        self.countdown -= self.countdown > 0

    def graze(self, sheep: orrery.Batch[Animal]) -> None:
        sheep.walk()
        on_grass = sheep[self.countdown[sheep.cells] == 0]
        fed = on_grass[on_grass.queue() == 0]
        fed["energy"] += self.sheep_food_gain
        self.countdown[fed.cells] = self.regrowth
        live(sheep, least_energy=1, birth_chance=self.sheep_birth_chance)

    def hunt(self, wolves: orrery.Batch[Animal]) -> None:
        wolves.walk()
        sheep = self.sheep.batch(newborn=True)
        # In each cell, wolves and sheep pair off in a random order until either run out.
        prey = wolves.neighbours(self.sheep, radius=0).counts
        threats = sheep.neighbours(self.wolves, radius=0).counts
        lucky, cornered = wolves[prey > 0], sheep[threats > 0]
        lucky[lucky.queue() < prey[prey > 0]]["energy"] += self.wolf_food_gain
        cornered[cornered.queue(purpose="prey") < threats[threats > 0]].remove()
        live(wolves, least_energy=0, birth_chance=self.wolf_birth_chance)


def live(herd: orrery.Batch[Animal], least_energy: float, birth_chance: float) -> None:
    herd["energy"] -= 1
    starving = herd["energy"] < least_energy
    parents = herd[~starving & herd.chance("birth", birth_chance)]
    parents["energy"] /= 2
    parents.clone()
    herd[starving].remove()


if __name__ == "__main__":
    print(orrery.run(WolfSheep))
