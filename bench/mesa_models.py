"""The rules of examples/python in Mesa 3.3, as its own examples are written, with no data collector."""

from typing import Any

import mesa
import networkx
import numpy as np
from mesa.discrete_space import CellAgent, FixedAgent, Network, OrthogonalMooreGrid

SUSCEPTIBLE, INFECTED, RECOVERED = range(3)


class Animal(CellAgent):
    def __init__(self, model: Any, cell: Any, energy: float) -> None:
        super().__init__(model)
        self.cell = cell
        self.energy = energy

    def live(self, least_energy: float, birth_chance: float) -> None:
        self.energy -= 1
        if self.energy < least_energy:
            self.remove()
        elif self.random.random() < birth_chance:
            self.energy /= 2
            type(self)(self.model, self.cell, self.energy)


class Sheep(Animal):
    def step(self) -> None:
        model = self.model
        self.cell = cell = self.cell.neighborhood.select_random_cell()
        if model.countdown[cell.coordinate] == 0:
            model.countdown[cell.coordinate] = model.regrowth
            self.energy += model.sheep_food_gain
        self.live(1, model.sheep_birth_chance)


class Wolf(Animal):
    def step(self) -> None:
        self.cell = cell = self.cell.neighborhood.select_random_cell()
        if prey := [agent for agent in cell.agents if isinstance(agent, Sheep)]:
            self.random.choice(prey).remove()
            self.energy += self.model.wolf_food_gain
        self.live(0, self.model.wolf_birth_chance)


class Twin(mesa.Model):
    """Takes the parameters of the Orrery model."""

    def __init__(self, seed: int, parameters: dict[str, Any]) -> None:
        super().__init__(seed=seed)
        for name, value in parameters.items():
            setattr(self, name, value)
        self.setup()


class WolfSheep(Twin):
    def setup(self) -> None:
        shape = (self.side, self.side)
        cells = list(OrthogonalMooreGrid(shape, torus=False, random=self.random).all_cells)
        for cell in cells:
            cell.neighborhood.cells  # Mesa makes these on first use; that belongs to the set-up.
        self.countdown = np.where(self.rng.random(shape) < 0.5, self.rng.integers(1, self.regrowth + 1, shape), 0)
        for cls, count, gain in ((Sheep, self.sheep_count, self.sheep_food_gain),
                                 (Wolf, self.wolf_count, self.wolf_food_gain)):
            for _ in range(count):
                cls(self, self.random.choice(cells), self.random.randint(1, 2 * gain))

    def step(self) -> None:
        self.agents_by_type[Sheep].shuffle_do("step")
        self.agents_by_type[Wolf].shuffle_do("step")
        self.countdown -= self.countdown > 0

    def outcome(self) -> int:
        return len(self.agents)


class Resident(CellAgent):
    def __init__(self, model: Any, group: int) -> None:
        super().__init__(model)
        self.cell = model.town.select_random_empty_cell()
        self.group = group
        self.happy = False

    def step(self) -> None:
        group = self.group
        alike = [other for other in self.cell.get_neighborhood(self.model.radius).agents if other.group == group]
        self.happy = len(alike) >= self.model.wanted
        if not self.happy:
            self.cell = self.model.town.select_random_empty_cell()


class Schelling(Twin):
    def setup(self) -> None:
        self.town = OrthogonalMooreGrid((self.side, self.side), torus=False, capacity=1, random=self.random)
        for cell in self.town.all_cells:
            cell.get_neighborhood(self.radius)
        for i in range(self.population):
            Resident(self, i % 2)

    def step(self) -> None:
        self.agents.shuffle_do("step")

    def outcome(self) -> int:
        return sum(resident.happy for resident in self.agents)


class Patient(FixedAgent):
    def __init__(self, model: Any, cell: Any) -> None:
        super().__init__(model)
        self.cell = cell
        self.health = SUSCEPTIBLE

    def step(self) -> None:
        if self.health == INFECTED:
            model = self.model
            for other in self.cell.neighborhood.agents:
                if other.health == SUSCEPTIBLE and model.random.random() < model.transmission:
                    other.health = INFECTED
                    model.infected += 1
            if model.random.random() < model.recovery:
                self.health = RECOVERED
                model.infected -= 1


class Epidemic(Twin):
    """The benchmark ends before the lockdown."""

    def setup(self) -> None:
        graph = networkx.watts_strogatz_graph(self.population, self.contacts_each, self.rewiring, self.random)
        people = [Patient(self, cell) for cell in Network(graph, random=self.random).all_cells]
        for person in people:
            person.cell.neighborhood
        for _ in range(self.first_cases):
            self.random.choice(people).health = INFECTED
        self.infected = self.outcome()

    def step(self) -> None:
        self.agents.shuffle_do("step")
        self.running = self.infected > 0

    def outcome(self) -> int:
        return sum(person.health != SUSCEPTIBLE for person in self.agents)
