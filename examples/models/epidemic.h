// An illness spreads along the contacts of a small world. Everybody is updated at once, on all cores.
#pragma once

#include <cstdint>
#include <string>

#include <orrery/modelling.h>

namespace examples {

using namespace orrery;

enum class Health : std::uint8_t { Susceptible, Infected, Recovered };

struct Epidemic : Model {
    using Model::Model;

    int population = parameter("population", 10'000, {3, 1e8}, "People");
    int contactsEach = parameter("contacts", 8, {2, 1000}, "Contacts that a person has on average; even");
    double rewiring = parameter("rewiring", 0.05, {0, 1}, "Share of contacts that are with anybody, not a neighbour");
    std::string file = parameter("edges", "", "An edge list to use instead of the small world");
    double transmission = parameter("transmission", 0.06, {0, 1}, "Chance a day of catching it from one ill contact");
    double recovery = parameter("recovery", 0.15, {0, 1}, "Chance a day of recovering");
    int firstCases = parameter("first_cases", 5, {0, 1e8}, "Draws of a person who is ill at the start");
    int lockdownDay = parameter("lockdown.day", 40, {1, 1e9}, "When contacts are cut");
    double lockdownShare = parameter("lockdown.share", 0.25, {0, 1}, "Share of contacts that are cut");

    Network contacts{*this, "contacts",
                     file.empty() ? wattsStrogatz(population, contactsEach, rewiring, random()) : readEdgeList(file)};
    NetworkAgents people{contacts, "people"};
    Property<Health> health{people, "health", {"susceptible", "infected", "recovered"}};
    Event lockdown{*this, "lockdown", [this] { cutContacts(); }};

    void setUp() override {
        for (Node node = 0; node < contacts.nodes(); ++node) people.add(node);
        for (int i = 0; i < firstCases && people.count() > 0; ++i) health[people.pick(random())] = Health::Infected;
        lockdown.after(lockdownDay);
        measure("susceptible", [this] { return count(Health::Susceptible); });
        measure("infected", [this] { return count(Health::Infected); });
        measure("recovered", [this] { return count(Health::Recovered); });
        measure("contacts", [this] { return contacts.edges(); });
    }

    void step() override {
        people.simultaneously([&](Turn& me) {
            if (health[me] == Health::Infected) {
                if (me.random().chance(recovery)) health[me] = Health::Recovered;
            } else if (health[me] == Health::Susceptible) {
                for (const ConstAgent other : people.neighbours(me)) {
                    if (health[other] == Health::Infected && me.random().chance(transmission))
                        health[me] = Health::Infected;
                }
            }
        });
        if (count(Health::Infected) == 0) finish("nobody is ill");
    }

    void cutContacts() {
        contacts.unlinkIf([&](const Edge&) { return random().chance(lockdownShare); });
    }

    [[nodiscard]] Row count(Health state) const {
        return people.count([&](Agent person) { return health[person] == state; });
    }
};

}  // namespace examples
