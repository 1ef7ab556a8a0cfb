"""The meadow from Python: first_steps.py meadow.toml. It writes into the working folder."""

import sys

import orrery

meadow = sys.argv[1]

world = orrery.load(meadow, seed=7, set={"world.size": [64, 64]})
world.advance(100)
print(world.time, world.digest())
energy = world.kinds["grazer"]["energy"]  # A row an actor.
grass = world.fields["grass"]  # Indexed [y, x].

history = world.record(200, every=10)  # A DataFrame, indexed by tick.
print(history[["grazer.count", "hunter.count"]].describe())
print(world.kinds["grazer"].frame().groupby("generation")["energy"].mean())

world.save("meadow.snap")
copy = orrery.restore("meadow.snap")
copy.change({"fields.grass.growth": 0})  # A drought, for the copy only.
copy.advance(20)
assert copy.fields["grass"].sum() < world.fields["grass"].sum()

run = orrery.run(meadow, "burn-in", ticks=100, set={"world.size": [64, 64]}, record=["grazer.energy"])
run = orrery.resume("burn-in", ticks=200)
hungry = orrery.fork("burn-in", "hungry", ticks=300, set={"kinds.grazer.cost": 8})
print(hungry.stats()["grazer.count"].tail(), run.records("grazer").tail())

sweep = orrery.sweep(meadow, "costs", ticks=50, set={"world.size": [32, 32]},
                     vary={"kinds.grazer.cost": [4, 6, 8]}, replicates=2)
print(sweep.runs().groupby("kinds.grazer.cost")["grazer.count"].mean())
print(sweep.stats().groupby(["kinds.grazer.cost", "tick"])["grazer.count"].mean())
