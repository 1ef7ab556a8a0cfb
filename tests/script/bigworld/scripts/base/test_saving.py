import BigWorld
import Hero
import pets
from harness import errors, logged, same, take
from making import collect, embodied, hero


def loaded(load, key):
    got = []
    load("Hero", key, collect(got))
    yield
    return got[0]


def test_writing_and_loading():
    base, got = hero(name="ann", level=3), []
    base.cellData["health"] = 20
    base.writeToDB(collect(got))
    hero(name="ann").writeToDB(lambda ok, entity: got.append(ok))
    yield
    same((got, base.written_health), ([(True, base), False], 20))
    number = base.databaseID
    same((yield from loaded(BigWorld.createBaseFromDB, "ann")), (base, number, True))
    base.level = 4
    base.destroy()
    again, _, was_active = yield from loaded(BigWorld.createBaseFromDBID, number)
    same((again.level, again.cellData["health"], again.databaseID, was_active), (4, 20, number, False))
    again.level = 5
    again.destroy(writeToDB=False)
    mailbox, *_ = yield from loaded(BigWorld.createBaseAnywhereFromDB, "ann")
    same((BigWorld.entities[mailbox.id].level, isinstance(mailbox, Hero.Hero)), (4, False))
    same((yield from loaded(BigWorld.createBaseAnywhereFromDBID, number)), (mailbox, number, True))
    BigWorld.entities[mailbox.id].destroy(deleteFromDB=True)
    same((yield from loaded(BigWorld.createBaseFromDB, "ann")), (None, 0, False))


def test_the_hooks_of_a_write():
    base = hero(name="cursed")
    base.writeToDB()
    yield
    base.level, base.archives = 9, False
    yield "save",
    base.destroy(writeToDB=False)
    again, *_ = yield from loaded(BigWorld.createBaseFromDB, "cursed")
    same((again.level, again.cellData["health"]), (0, 1))


def test_changes_inside_objects_are_saved_at_destruction():
    base, cell = yield from embodied(name="keeper", notes={}, pet=pets.Pet("Tom", 3))
    base.writeToDB()
    notes, pet = base.notes, cell.pet
    yield
    notes["late"], pet.age = 1, 4
    cell.destroy()
    yield
    base.destroy()
    again, *_ = yield from loaded(BigWorld.createBaseFromDB, "keeper")
    same((again.notes, again.cellData["pet"]), ({"late": 1}, pets.Pet("Tom", 4)))


def test_a_write_that_lacks_a_change_has_failed():
    base, got = hero(name="hoarder", notes={"quest": 1}), []
    base.notes.update(quest=2, then=lambda: 1)
    base.level = 7
    base.writeToDB(collect(got))
    yield
    first, second = sorted(take(errors))
    assert f"{base!r}: the changes to 'notes'" in first and "pickle" in first, first
    assert f"{base!r} is saved with the last good value of 'notes'" in second, second
    del base.notes["then"]
    base.writeToDB(collect(got))
    yield
    base.cellData["pet"] = lambda: 1
    base.writeToDB(collect(got))
    yield
    logged(f"Hero {base.id} is saved without the changes to its cellData")
    same([ok for ok, _ in got], [False, True, False])
    base.destroy(writeToDB=False)
    again, *_ = yield from loaded(BigWorld.createBaseFromDB, "hoarder")
    same((again.level, again.notes), (7, {"quest": 2}))


def test_a_write_takes_along_changes_inside_the_objects_of_others():
    def leaving(name):
        hero(name=name).writeToDB()
        yield

    reader, holder, resting = (hero(name=name, notes={}) for name in ("reader", "holder", "resting"))
    held = holder.notes
    resting.cellData["health"] = 1
    for base in reader, holder, resting:
        base.writeToDB()
    yield
    yield from leaving("first")
    reader.notes["coins"], held["coins"], resting.cellData["health"] = 1, 2, 3
    yield from leaving("second")
    for base in reader, holder, resting:
        base.destroy(writeToDB=False)
    back = []
    for name in "reader", "holder", "resting":
        back.append((yield from loaded(BigWorld.createBaseFromDB, name))[0])
    same((back[0].notes, back[1].notes, back[2].cellData["health"]), ({"coins": 1}, {"coins": 2}, 3))


def test_leaving_something_for_the_restart():
    base, cell = yield from embodied(name="lasting", notes={}, pet=pets.Pet("Tom", 3))
    base.writeToDB(shouldAutoLoad=True)
    pet = cell.pet
    yield
    base.notes["pet"] = pets.Pet("Old", base)
    base.tags.add("kept")
    base.Purse.coins, pet.age = 12, 5
    BigWorld.globalData["lost"] = 1
