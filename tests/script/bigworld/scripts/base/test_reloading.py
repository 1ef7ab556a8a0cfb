from contextlib import contextmanager
from pathlib import Path

import pets
from harness import heard, logged, same
from making import embodied, hero, rock


@contextmanager
def edited(script, old, new):
    file = Path("game/scripts", script)
    before = file.read_text()
    assert old in before
    file.write_text(before.replace(old, new))
    yield
    file.write_text(before)


def test_a_broken_reload_leaves_the_old_code():
    base, cell = yield from embodied()
    for script, old, new, message in [
        ("cell/Rock.py", "return 1", "return (", "SyntaxError"),
        ("cell/Boulder.py", "class Boulder", "class Pebble", "must define a class Boulder"),
        ("server_common/tools/where.py", "def side", "1 / 0\ndef side", "ZeroDivisionError"),
        ("base/Hero.py", "BigWorld.Proxy", "BigWorld.Base", "only a restart"),
        ("base/Hero.py", "def divide(self, ", "def divide(self, more, ", "'divide' must take self and the arguments"),
        ("base/Purse.py", "def pay(self, amount", "def pay(self", "Purse.py:5: 'pay' must take"),
        ("cell/Rock.py", "def version", "def onTimer", "'onTimer' must take (self, id, userArg)"),
    ]:
        with edited("base/Hero.py", "return 1", "return 2"), edited(script, old, new):
            yield "reload",
        logged(message)
        import Hero
        same((base.version(), type(hero()), type(base), cell.side()), (1, Hero.Hero, Hero.Hero, "cell"))
    same(heard, [])


def test_live_objects_take_the_new_classes():
    base, cell = yield from embodied(level=3, notes=pets.Pet("Tom", 1))
    boulder, pet, base.scrap = rock(cell, (0, 0, 0), "Boulder"), base.notes, "kept"
    with (edited("base/Hero.py", "return 1", "return 2"), edited("cell/Rock.py", "return 1", "return 3"),
          edited("common/pets.py", "woof", "miau"), edited("base/Purse.py", "+= amount", "+= 2 * amount")):
        yield "reload",
    same(heard, [("base", 0, "onInit", True), ("cell", 0, "onInit", True)])
    same((base.version(), hero().version(), boulder.version(), pet.greet()), (2, 2, 3, "miau"))
    cell.base.Purse.pay(1)
    base.writeToDB()
    yield
    same((base.level, base.scrap, boulder.mass, base.Purse.coins), (3, "kept", 3, 2))
