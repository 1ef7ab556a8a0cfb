"""People of two groups move house until enough of their neighbours are like them, and the town segregates."""

import orrery


class Person(orrery.GridAgent):
    group: int
    happy: bool

    def step(self) -> None:
        group = self.group
        alike = [other for other in self.neighbours(self.model.radius) if other.group == group]
        self.happy = len(alike) >= self.model.wanted
        if not self.happy:
            self.move_to_free_cell()


class Schelling(orrery.Model):
    ticks = 20
    side = orrery.parameter(40, "Houses along each wall", 1, 30_000)
    population = orrery.parameter(1000, "People, half in each group", 0, 1e9)
    radius = orrery.parameter(1, "How many houses away a neighbour may live", 1, 100)
    wanted = orrery.parameter(3, "Neighbours of one's own group that make one happy", 0)

    def setup(self) -> None:
        town = orrery.Grid(self, self.side, self.side, edges="wall", capacity="one")
        self.people = orrery.Agents(town, "people", Person, record=["happy"])
        for i in range(self.population):
            self.people.add(group=i % 2)

    def step(self) -> None:
        self.people.shuffled()


if __name__ == "__main__":
    print(orrery.run(Schelling))
