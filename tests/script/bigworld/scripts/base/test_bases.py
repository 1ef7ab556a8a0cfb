import importlib

import BigWorld
import Hero
import tools.where
from harness import heard, heard_by, raises, same, ticks
from making import Cell, collect, embodied, hero
from tools import where


def test_the_personality_starts_both_sides():
    same(heard, [("base", 0, "onInit", False), ("cell", 0, "onInit", False), ("base", 0, "onBaseAppReady", True, False),
                 ("base", 0, "onAppReady", True), ("cell", 0, "onAppReady", True)])


def test_each_side_has_its_own_modules():
    _, cell = yield from embodied()
    same((tools.where.side(), cell.side()), ("base", "cell"))
    assert where is tools.where is importlib.import_module("tools.where")
    assert not hasattr(Cell, "Proxy") and not hasattr(BigWorld, "Entity")


def test_creating_locally():
    made = BigWorld.createBaseLocally("Hero", {"level": 1, "name": "a"}, {"level": 2}, health=7, nickname="Al")
    assert type(made) is Hero.Hero and isinstance(made, BigWorld.Base)
    same((made.className, made.isDestroyed, made.databaseID, made.born_with), ("Hero", False, 0, (2, "Al")))
    same((made.cellData["health"], made.cellData["position"], made.cell), (7, (0, 0, 0), None))
    assert BigWorld.entities[made.id] is made and made.id in BigWorld.entities and made in BigWorld.entities.values()
    same(len(BigWorld.entities), len(BigWorld.entities.items()))
    same((BigWorld.entities.get(-1), BigWorld.entities.get("x"), made.id in Cell.entities), (None, None, False))
    same(BigWorld.createBase("Guild", dues=3).dues + BigWorld.createEntity("Guild", {"dues": 4}).dues, 7)
    with raises(ValueError, "Hero"):
        BigWorld.createBaseLocally("Heor")
    with raises(TypeError, "Hero.level"):
        hero(level="high", nickname="lost")
    same(hero().born_with, (0, None))
    with raises(TypeError, "not by calling its class"):
        Hero.Hero()


def test_creating_anywhere():
    got = []
    BigWorld.createBaseAnywhere("Hero", {"level": 5}, collect(got), name="far")
    same(got, [])
    yield
    [(mailbox,)] = got
    made = BigWorld.entities[mailbox.id]
    same((made.level, made.name, mailbox.className, mailbox is made), (5, "far", "Hero", False))


def test_timers():
    base = hero()
    once, again, never = base.addTimer(0.2), base.addTimer(0.1, 0.2, 7), base.addTimer(0.1, userArg=9)
    assert base.delTimer(never) and not base.delTimer(never)
    began = BigWorld.time()
    yield from ticks(3)
    same(heard_by(base, "base"), [("onTimer", again, 7), ("onTimer", once, 0), ("onTimer", again, 7)])
    same(round(BigWorld.time() - began, 6), 0.3)
    base.delTimer(again)
    with raises(ValueError):
        base.addTimer(float("nan"))


def test_timers_without_an_entity():
    got = []
    repeating = BigWorld.addTimer(collect(got), 0.1, 0.1, 4)
    BigWorld.callback(0.2, collect(got))
    BigWorld.cancelCallback(BigWorld.callback(0.1, collect(got)))
    yield from ticks(2)
    assert BigWorld.delTimer(repeating)
    yield
    same(sorted(got), [(), (repeating, 4), (repeating, 4)])


def test_the_life_of_a_cell_part():
    base = hero()
    base.cellData["health"] = 50
    base.cellData["position"].y = 4
    base.createCellEntity()
    assert not hasattr(base, "cellData") and not base.hasCell
    yield
    cell = Cell.entities[base.id]
    same((cell.health, cell.position, cell.spaceID), (50, (0, 4, 0), BigWorld.DEFAULT_SPACE))
    same((base.hasCell, base.cell.id, cell.base, base.cell.base), (True, base.id, cell.base, cell.base))
    with raises(ValueError, "still has a cell part"):
        base.destroy()
    cell.health = 40
    base.destroyCellEntity()
    yield
    same((base.cellData["health"], base.cell, cell.isDestroyed, cell.health), (40, None, True, 40))
    with raises(ValueError, "no cell part"):
        base.destroyCellEntity()
    base.destroy()
    same(heard_by(cell, "cell"), [("onDestroy",)])
    same(heard_by(base, "base"), [("onGetCell",), ("onLoseCell",), ("onDestroy",)])
    assert base.isDestroyed and base.id not in BigWorld.entities
    with raises(ValueError, "destroyed"):
        base.level = 1


def test_choosing_a_space():
    first, cell = yield from embodied()
    near, numbered, lost, home = hero(), hero(spaceID=cell.spaceID), hero(spaceID=9999), hero(spaceID=9999)
    near.createCellEntity(first.cell)
    numbered.createCellEntity()
    lost.createCellEntity()
    home.createInDefaultSpace()
    yield
    same([Cell.entities[each.id].spaceID for each in (near, numbered, home)], [cell.spaceID, cell.spaceID, 1])
    assert cell.spaceID != 1
    same((heard_by(lost, "base"), lost.cellData["spaceID"]), ([("onCreateCellFailure",)], 9999))


def test_global_data():
    base = hero()
    BigWorld.globalData["round"] = {"scores": [1, 2], "host": base, "odd": {3}}
    BigWorld.globalData["round"]["scores"].append(3)
    seen = Cell.globalData["round"]
    same((seen["scores"], seen["host"].id, seen["odd"], list(Cell.globalData)), ([1, 2], base.id, {3}, ["round"]))
    del Cell.globalData["round"]
    same((len(BigWorld.globalData), BigWorld.globalData.get("round")), (0, None))
    with raises(KeyError):
        del BigWorld.globalData["round"]


def test_global_bases():
    first, second, got = hero(), hero(), []
    first.registerGlobally(("king", 1), collect(got))
    second.registerGlobally(("king", 1), collect(got))
    yield
    same((got, BigWorld.globalBases["king", 1].id), ([(True,), (False,)], first.id))
    first.deregisterGlobally(("king", 1))
    second.registerGlobally("queen", collect(got))
    same(list(BigWorld.globalBases), ["queen"])
    second.destroy()
    same(dict(BigWorld.globalBases), {})
