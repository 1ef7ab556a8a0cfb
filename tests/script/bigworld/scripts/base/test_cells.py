import math

from harness import heard_by, raises, same, ticks
from making import Cell, embodied, rock


def test_an_entity_that_has_only_a_cell_part():
    _, cell = yield from embodied()
    made = Cell.createEntity("Boulder", cell.spaceID, (1, 2, 3), (0, 0, 0.5), {"mass": 9, "colour": "grey"})
    same((made.className, made.position, made.direction.z, made.spaceID), ("Boulder", (1, 2, 3), 0.5, cell.spaceID))
    same((made.mass, made.colour, made.base, made.version(), made.isReal()), (9, "grey", None, 1, True))
    assert isinstance(made, Cell.Entity) and Cell.entities[made.id] is made
    made.destroy()
    assert made.isDestroyed and made.id not in Cell.entities


def test_position_and_direction():
    _, cell = yield from embodied()
    cell.position = [1, 2, 3]
    cell.position += (1, 0, 0)
    cell.direction = (0.25, 0.5, 1)
    same((cell.position, cell.direction), ((2, 2, 3), (0.25, 0.5, 1)))
    with raises(TypeError, "assign a new one"):
        cell.position.x = 5
    with raises(ValueError):
        cell.position = (math.nan, 0, 0)
    with raises(TypeError):
        cell.position = (1, 2)
    with raises(AttributeError):
        cell.spaceID = 1


def test_timers_can_be_cancelled():
    _, cell = yield from embodied()
    kept = cell.addTimer(0.01, 0, 3)
    assert cell.cancel(cell.addTimer(0.1))
    yield from ticks(2)
    same(heard_by(cell, "cell"), [("onTimer", kept, 3)])


def test_entities_in_range():
    _, cell = yield from embodied()
    near, high, boulder = rock(cell, (3, 0, 0)), rock(cell, (0, 9, 0)), rock(cell, (0, 0, 4), "Boulder")
    same(cell.entitiesInRange(5), [near, boulder])
    same(cell.entitiesInRange(5, "Rock"), [near])
    same(cell.entitiesInRange(1, position=(0, 9, 0)), [high])


def test_a_trap_passes_its_argument_unless_that_is_zero():
    _, cell = yield from embodied()
    plain, marked = cell.addProximity(5), cell.addProximity(2, 8)
    other = rock(cell, (4, 99, 4))
    yield
    other.position = (1, 0, 1)
    yield
    assert cell.cancel(plain)
    other.position = (50, 0, 0)
    yield
    same(heard_by(cell, "cell"), [("onEnterTrap", other, 5, plain), ("onEnterTrap", other, 2, marked, 8),
                                  ("onLeaveTrap", other, 2, marked, 8)])
    other.position = (0, 0, 0)
    yield
    other.destroy()
    yield
    gone = heard_by(cell, "cell")[-1][1]
    same((gone.id, gone.className, gone.isDestroyed), (other.id, "Rock", True))


def test_moving_to_a_point():
    _, cell = yield from embodied()
    move = cell.moveToPoint((3, 7, 0), 10, 6)
    yield from ticks(2)
    same((cell.position, heard_by(cell, "cell")), ((2, 0, 0), []))
    yield
    same((cell.position, heard_by(cell, "cell")), ((3, 0, 0), [("onMove", move, 6)]))
    same(round(cell.direction.z, 4), round(math.pi / 2, 4))
    cell.moveToPoint((3, 1, 0), 10, faceMovement=False, moveVertically=True)
    yield
    same(cell.position, (3, 1, 0))
    heard_by(cell, "cell")
    cell.moveToPoint((9, 0, 9), 10)
    assert cell.cancel("Movement")
    yield
    same((cell.position, heard_by(cell, "cell")), ((3, 1, 0), []))


def test_moving_to_an_entity():
    _, cell = yield from embodied()
    target = rock(cell, (0, 0, 4))
    reached = cell.moveToEntity(target.id, 10, 2, 1)
    yield from ticks(3)
    same(cell.position, (0, 0, 2))
    lost = cell.moveToEntity(target.id, 1, 0, userArg=2)
    target.destroy()
    yield
    same(heard_by(cell, "cell"), [("onMove", reached, 1), ("onMoveFailure", lost, 2)])


def test_teleporting():
    _, cell = yield from embodied()
    host, there = yield from embodied()
    own = cell.spaceID
    cell.teleport(None, (5, 5, 5), (0, 0, 1))
    same((cell.spaceID, cell.position, cell.direction), (own, (5, 5, 5), (0, 0, 1)))
    cell.teleport(host.cell, (1, 0, 0), (0, 0, 0))
    same(there.entitiesInRange(2), [cell])


def test_navigation_and_geometry_are_refused_by_name():
    _, cell = yield from embodied()
    with raises(NotImplementedError, "navigateStep"):
        cell.navigateStep((1, 0, 1), 5, 10)
    with raises(NotImplementedError, "addSpaceGeometryMapping"):
        Cell.addSpaceGeometryMapping(cell.spaceID, None, "spaces/main")
