"""Plays the game that docs/game-scripts.md quotes."""

import BigWorld
from harness import cell_module, same, told


def test_a_visit():
    yield "logOn", 1, "ann"
    yield
    [base] = BigWorld.entities.values()
    cell = cell_module("Hero").BigWorld.entities[base.id]
    story = [f"Woke among {len(cell.entitiesInRange(10))} others."]
    same(base.diary.lines, story)
    for _ in range(2):
        yield "call", 1, "pounce", 0
    same(told[-2:], ["trophies[0,1] = 2", "all hear['A grazer is caught.']"])
    earned = base.energy
    yield "logOff", 1
    yield "logOn", 2, "ann"
    [again] = BigWorld.entities.values()
    same((base.isDestroyed, again.diary.lines[:1], again.energy, earned > 0), (True, story, earned, True))
