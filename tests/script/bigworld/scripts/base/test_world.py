from harness import heard_by, raises, same
from making import Cell, hero


def standing(position):
    base = hero(position=position)
    base.createCellEntity()
    yield
    return base, Cell.entities[base.id]


def test_actors_are_entities_that_can_only_be_read():
    _, cell = yield from standing((48, 0, 48))
    actor, *_ = cell.entitiesInRange(10, "grazer")
    same((actor.className, actor.isActor, actor.spaceID, actor.isDestroyed), ("grazer", True, cell.spaceID, False))
    assert actor.energy > 0 and actor.position.distTo(cell.position) <= 10 and len(actor.direction) == 3
    same((Cell.entities[actor.id], len(Cell.entities), len({*Cell.entities.values()})), (actor, 401, 401))
    with raises(AttributeError, "read-only"):
        actor.energy = 1
    assert not hasattr(actor, "health")
    cell.addProximity(10)
    yield
    assert actor in [other for _, other, *_ in heard_by(cell, "cell")]


def test_a_survey_shows_the_field_around_and_over_the_edge():
    base, cell = yield from standing((0.5, 0, 0.5))
    cell.harvest("grass", 20)
    cell.position = (-0.5, 0, 0.5)
    same(list(cell.survey("grass", 1)), [128, 128, 128, 128, 128, 0, 128, 128, 128])
    cell.position = (0.5, 0, 1.5)
    same(cell.survey("grass", 1).index(0), 1)
    with raises(ValueError, "radius"):
        cell.survey("grass", 128)


def test_energy_moves_through_the_ledger():
    base, cell = yield from standing((10.5, 0, 10.5))
    same((cell.energy, cell.harvest("grass", 15), cell.harvest("grass", 15), base.energy), (0, 15, 5, 20))
    with raises(ValueError, "grass"):
        cell.harvest("gras", 1)
    prey = max(cell.entitiesInRange(10, "grazer"), key=lambda each: each.position.distTo(cell.position))
    assert cell.hunt(prey, 1) is None
    worth = prey.energy
    same((cell.hunt(prey, 10), cell.hunt(prey.id, 10), prey.isDestroyed, cell.energy), (worth, None, True, 20 + worth))
    other = hero()
    same((base.giveEnergy(other, 7), other.spendEnergy(8), other.spendEnergy(2), other.energy), (True, False, True, 5))
