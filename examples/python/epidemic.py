"""An illness spreads along the contacts of a small world, some of which a lockdown cuts."""

import enum

import orrery

Health = enum.IntEnum("Health", ["SUSCEPTIBLE", "INFECTED", "RECOVERED"], start=0)
SUSCEPTIBLE, INFECTED, RECOVERED = Health(0), Health(1), Health(2)


class Person(orrery.NetworkAgent):
    health: Health = SUSCEPTIBLE

    def step(self) -> None:
        if self.health == INFECTED:
            model = self.model
            for other in self.neighbours():
                if other.health == SUSCEPTIBLE and model.random.chance(model.transmission):
                    other.health = INFECTED
            if model.random.chance(model.recovery):
                self.health = RECOVERED


class Epidemic(orrery.Model):
    population = orrery.parameter(10_000, "People", 3, 1e8)
    contacts_each = orrery.parameter(8, "Contacts that a person has on average; even", 2, 1000)
    rewiring = orrery.parameter(0.05, "Share of contacts that are with anybody, not a neighbour", 0, 1)
    transmission = orrery.parameter(0.06, "Chance a day of passing it to one contact", 0, 1)
    recovery = orrery.parameter(0.15, "Chance a day of recovering", 0, 1)
    first_cases = orrery.parameter(5, "Draws of a person who is ill at the start", 0, 1e8)
    lockdown_day = orrery.parameter(40, "When contacts are cut", 1)
    lockdown_share = orrery.parameter(0.25, "Share of contacts that are cut", 0, 1)

    def setup(self) -> None:
        graph = orrery.graphs.watts_strogatz(self.population, self.contacts_each, self.rewiring, self.random)
        self.contacts = orrery.Network(self, "contacts", graph)
        self.people = orrery.Agents(self.contacts, "people", Person)
        everyone = list(self.people.add_many(self.population, at=range(self.population)))
        for _ in range(self.first_cases):
            self.random.pick(everyone).health = INFECTED
        orrery.Event(self, "lockdown", self.cut_contacts).after(self.lockdown_day)
        self.measure("infected", lambda: self.count(INFECTED))
        self.measure("recovered", lambda: self.count(RECOVERED))

    def step(self) -> None:
        self.people.shuffled()
        if self.count(INFECTED) == 0:
            self.finish("nobody is ill")

    def cut_contacts(self) -> None:
        for source, target, _ in zip(*self.contacts.graph().edges()):
            if self.random.chance(self.lockdown_share):
                self.contacts.unlink(source, target)

    def count(self, health: Health) -> int:
        return int((self.people["health"] == health).sum())


if __name__ == "__main__":
    print(orrery.run(Epidemic))
