import copy
import enum
import random
import sys

from harness import logged, raises, same, take, ticks, told
from making import embodied, hero, item


def test_every_write_is_checked():
    base, cell = yield from embodied()
    cell.health -= 1
    cell.weight, cell.aim = 2, (1, 2, 3)
    base.name, base.photo, base.wealth, base.level = "é", b"\xff", 2**64 - 1, enum.IntEnum("Rank", "low high").high
    same((cell.health, cell.weight, cell.aim), (99, 2.0, (1, 2, 3)))
    same((base.name, base.photo, base.wealth, base.level), ("é", b"\xff", 2**64 - 1, 2))
    for kind, value in (ValueError, 256), (ValueError, -1), (TypeError, 1.5), (TypeError, "1"), (TypeError, object()):
        with raises(kind):
            cell.health = value
    with raises(TypeError, "assign a new one"):
        cell.aim.x = 1
    with raises(AttributeError):
        del cell.health
    assert not hasattr(base, "health") and not hasattr(cell, "level")
    yield
    same(told, ["health[] = 99"])


def test_a_mailbox_property_takes_an_entity():
    base, other = hero(), hero()
    assert base.friend is None
    base.friend = other
    same((base.friend.id, base.friend.className), (other.id, "Hero"))


def test_a_change_inside_goes_to_clients_alone():
    _, cell = yield from embodied(bag=[item("rope"), item("salt")])
    cell.bag[1].count += 2
    cell.bag[-1]["marks"].append(7)
    cell.hands[1].kind = "axe"
    del cell.bag[0]
    cell.bag[0].marks += [8]
    yield
    same(told, ["bag[1,1] = 3", "bag[1,2][0:0] = [7]", "hands[1,0] = 'axe'", "bag[][0:1] = []", "bag[0,2][1:1] = [8]"])
    same(cell.bag, [item("salt", 3, [7, 8])])
    same((dict(cell.bag[0]), "count" in cell.bag[0], len(cell.bag[0])), (item("salt", 3, [7, 8]), True, 3))


def test_a_refused_change_inside_changes_nothing():
    _, cell = yield from embodied(bag=[item("rope")])
    first = cell.bag[0]
    for kind, change in [(ValueError, lambda: first.update(count=-1)), (KeyError, lambda: first.update(cuont=1)),
                         (TypeError, lambda: cell.bag.insert(0, {"kind": "x"})), (IndexError, lambda: cell.bag[1]),
                         (TypeError, lambda: first.pop("kind")), (AttributeError, lambda: setattr(first, "cuont", 1)),
                         (TypeError, lambda: setattr(cell, "bag", 3))]:
        with raises(kind):
            change()
    first.count = 2
    same(cell.bag, [item("rope", 2)])


def test_an_item_follows_its_place_and_outlasts_it():
    _, cell = yield from embodied(bag=[item("a"), item("b", marks=[1]), item("c")])
    bag, b, c, marks = cell.bag, cell.bag[1], cell.bag[2], cell.bag[1].marks
    same(bag.pop(0), item("a"))
    c.count = 5
    same(cell.bag[1], item("c", 5))
    bag[0], bag[1] = bag[1], bag[0]
    marks.append(2)
    same((b, cell.bag), (item("b", marks=[1, 2]), [item("c", 5), item("b", marks=[1])]))
    cell.bag = []
    same((len(bag), len(cell.bag)), (2, 0))
    cell.bag = bag
    plain = copy.deepcopy(cell.bag)
    plain[0].count = 9
    cell.destroy()
    same((type(plain), cell.bag[0].count), (list, 5))


def test_an_array_behaves_as_a_list_does():
    _, cell = yield from embodied()
    draw, model, held = random.Random(5), [], []
    for step in range(600):
        at, to, stride = draw.randint(-6, 6), draw.randint(-6, 6), draw.choice([None, None, 2, -1])
        change = draw.choice([
            lambda bag: bag.append(item(str(step))),
            lambda bag: bag.insert(at, item(str(step))),
            lambda bag: bag.extend(item(f"{step}.{each}") for each in range(2)),
            lambda bag: bag.pop(at),
            lambda bag: bag.remove(bag[at]),
            lambda bag: bag.__setitem__(at, item(str(step))),
            lambda bag: bag.__setitem__(slice(at, to), [item(str(step))]),
            lambda bag: bag.__delitem__(slice(at, to, stride)),
            lambda bag: bag[at:to:stride],
            lambda bag: bag[at]["marks"].append(to),
        ])
        outcomes = []
        for bag in model, cell.bag:
            try:
                outcomes.append(change(bag))
            except IndexError:
                outcomes.append(IndexError)
        same(*outcomes)
        if model:
            held = [*held[-5:], (model[at % len(model)], cell.bag[at % len(model)])]
        for plain, joined in held:
            plain["count"] = joined["count"] = step
            same(joined, plain)
        same(cell.bag, model)
    cell.bag.sort(key=lambda each: each.kind)
    cell.bag.reverse()
    same(cell.bag + [], sorted(model, key=lambda each: each["kind"], reverse=True))


def test_a_python_property_keeps_its_object():
    base, notes = hero(), {"seen": {1, 2}, "big": 2**80}
    base.notes = notes
    notes["more"] = 1
    assert base.notes is notes
    notes = []
    notes.append(notes)
    with raises(OverflowError, "nest"):
        base.notes = notes
    with raises(Exception, "pickle"):
        base.notes = lambda: 1
    same(base.notes["more"], 1)


def test_implemented_by():
    base, cell = yield from embodied(pet={"name": "Tom", "age": 3})
    same((type(cell.pet), cell.pet.age, base.tags), (type(cell.puppy()), 3, {"new"}))
    cell.pet.age += 1
    yield
    same(take(told), ["pet[] = {'name': 'Tom', 'age': 4}"])
    cell.pet.age = 999
    yield
    logged("Hero.pet", "999")
    cell.pet = None
    yield
    same(take(told), ["pet[] = None"])


def test_a_change_through_a_kept_reference_is_sent():
    _, cell = yield from embodied(pet={"name": "Tom", "age": 3}, quests={"open": [(1, [])], "done": 0})
    pet, steps = cell.pet, cell.quests["open"][0]
    yield from ticks(3)
    pet.age = 4
    yield
    same(take(told), ["pet[] = {'name': 'Tom', 'age': 4}"])
    steps[1].append(2)
    del pet, steps
    yield
    same(take(told), ["quests[] = {'open': [(1, [2])], 'done': 0}"])
    assert not sys.modules["orrery_script.parts"]._reachable, "what nobody can reach costs no tick anything"


def test_a_component():
    base, cell = yield from embodied()
    cell.base.Purse.pay(4)
    yield
    same((base.Purse.coins, base.Purse.owner), (4, base))
    with raises(ValueError, "Purse.coins"):
        base.Purse.coins = -1
