import collections

import KBEngine
from harness import cell_module, heard, heard_by, raises, same, take, ticks, told

Cell = cell_module("Hero").KBEngine


def embodied():
    base = KBEngine.createEntityLocally("Hero", {"health": 50})
    base.createCellEntityInNewSpace(None)
    yield
    heard.clear()
    return base, Cell.entities[base.id]


def test_kbemain():
    same(heard, [("baseapp", "onInit", False, 0), ("cellapp", "onInit", False), ("baseapp", "onBaseAppReady", True)])


def test_the_life_of_an_entity():
    got = []
    KBEngine.createEntityAnywhere("Room", {}, got.append)
    yield
    [room] = got
    same((room.className, room.client, room.cell, KBEngine.entities[room.id]), ("Room", None, None, room))
    room.createCellEntityInNewSpace(None)
    base, lost = KBEngine.createEntityLocally("Hero", {"health": 7}), KBEngine.createEntityLocally("Room", {})
    assert isinstance(base, KBEngine.Entity) and isinstance(base, KBEngine.Proxy)
    base.cellData["position"] = (1, 2, 3)
    base.createCellEntity(room.cell)
    lost.createCellEntity(lost)
    yield
    cell = Cell.entities[base.id]
    same((cell.health, cell.position, cell.spaceID), (7, (1, 2, 3), Cell.entities[room.id].spaceID))
    cell.base.meet(room)
    base.cell.hit(2)
    base.destroyCellEntity()
    yield
    base.destroy()
    same([hook for hook, *_ in heard_by(base, "base")], ["onGetCell", "meet", "onLoseCell", "onDestroy"])
    same((heard_by(cell, "cell"), base.isDestroyed), ([("hit", cell.id, 2), ("onDestroy",)], True))
    same(heard_by(lost, "base"), [("onCreateCellFailure",)])


def test_timers_and_time():
    base, cell = yield from embodied()
    began, ids = KBEngine.time(), [part.addTimer(0.4, 0, 3) for part in (base, cell)]
    assert base.delTimer(base.addTimer(0.2, 0.2, 1)) and cell.delTimer(cell.addTimer(0.2, 0.2, 1))
    yield from ticks(2)
    same(heard, [("base", base.id, "onTimer", ids[0], 3), ("cell", base.id, "onTimer", ids[1], 3)])
    same(KBEngine.time() - began, 2)


def test_global_data_holds_mailboxes():
    base, cell = yield from embodied()
    KBEngine.globalData["Halls"] = base
    same(Cell.globalData["Halls"], cell.base)


def test_traps_have_a_height():
    _, cell = yield from embodied()
    low, tall = cell.addProximity(5, 1, 0), cell.addProximity(5, 0, 4)
    other = Cell.createEntity("Room", cell.spaceID, (1, 9, 1), (0, 0, 0), {})
    yield
    assert cell.cancelController(tall)
    for position in (1, 0, 1), (9, 0, 0):
        other.position = position
        yield
    same(heard_by(cell, "cell"), [("onEnterTrap", other, 5, 0, tall, 4), ("onEnterTrap", other, 5, 1, low, 0),
                                  ("onLeaveTrap", other, 5, 1, low, 0)])
    same((cell.entitiesInRange(10, "Room", (0, 0, 0)), cell.entitiesInRange(10, "Hero")), ([other], []))


def test_movement_tells_of_each_step():
    _, cell = yield from embodied()
    move = cell.moveToPoint((3, 0, 0), 5, 1, {"any": "object"}, True, False)
    yield from ticks(3)
    same(heard_by(cell, "cell"), [("onMove", move, {"any": "object"}), ("onMoveOver", move, {"any": "object"})])
    same(cell.position, (2, 0, 0))
    target = Cell.createEntity("Room", cell.spaceID, (50, 0, 0), (0, 0, 0), {})
    cell.moveToEntity(target.id, 5, 1, None, True, False)
    assert cell.cancelController("Movement")
    move = cell.moveToEntity(target.id, 5, 1, None, True, False)
    target.destroy()
    yield
    same(heard_by(cell, "cell"), [("onMoveFailure", move, None)])
    with raises(NotImplementedError, "navigate"):
        cell.navigate((0, 0, 0), 1, 0, 10, 10, True, 0, None)
    with raises(NotImplementedError, "addSpaceGeometryMapping"):
        Cell.addSpaceGeometryMapping(cell.spaceID, None, "spaces/main", True, {})


def test_teleporting():
    _, cell = yield from embodied()
    host, there = yield from embodied()
    cell.teleport(host.cell, (1, 0, 0), (0, 0, 1))
    same((cell.spaceID, cell.direction), (there.spaceID, (0, 0, 1)))
    same(heard_by(cell, "cell"), [("onTeleportSuccess", host.cell)])


def test_clients():
    avatar, cell = yield from embodied()
    _, other = yield from embodied()
    same((avatar.client, cell.client), (None, None))
    yield "logOn", 1, "ann"
    [account] = [each for each in KBEngine.entities.values() if each.client]
    yield "logOn", 2, "ann"
    same((take(told), heard_by(account, "base")), (["own lamp.flicker[]", "refused"], [("onClientEnabled",)]))
    account.giveClientTo(avatar)
    yield "witness", cell.id, True
    told.clear()
    for mailbox in avatar.client, cell.client, cell.allClients, cell.otherClients, cell.clientEntity(other.id):
        mailbox.hear("hi")
    cell.setViewRadius(12, 1)
    cell.topSpeed, cell.controlledBy = 3, cell.base
    same((cell.getViewRadius(), cell.topSpeed, cell.controlledBy), (12, 3, cell.base))
    yield "call", 1, "hit", cell.id, 4
    same(take(told), [f"{audience} hear['hi']" for audience in ("own", "own", "all", "others", "one")])
    same(heard_by(cell, "cell"), [("onGetWitness",), ("onWitnessed", True), ("hit", cell.id, 4)])
    yield "logOff", 1
    same(heard_by(avatar, "base"), [("onClientEnabled",), ("onClientDeath",)])


def test_components():
    base, cell = yield from embodied()
    base.lamp.cell.burn(2)
    base.cell.lamp.burn(3)
    yield from ticks(2)
    same(told, ["lamp.oil[] = 7", "all lamp.flicker[]", "lamp.oil[] = 4", "all lamp.flicker[]"])
    same(heard_by(cell, "cell"), [])
    cell.destroy()
    same(cell.lamp.story, [9, ("attached", cell.id), ("detached", cell.id)])


def test_the_database():
    base, cell = yield from embodied()
    got = []
    base.scores = collections.defaultdict(int)
    base.scores["chess"] = 3
    base.writeToDB(lambda ok, entity: got.append(ok), True, "default")
    yield
    same((got, heard_by(cell, "cell")), ([True], [("onWriteToDB",)]))
    for load in KBEngine.createEntityFromDBID, KBEngine.createEntityAnywhereFromDBID:
        load("Hero", base.databaseID, lambda *args: got.append(args))
    yield
    same(got[1:], [(base, base.databaseID, True)] * 2)
    base.scores["go"] = 1
