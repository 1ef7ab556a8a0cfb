import BigWorld
import pets
from harness import heard, heard_by, same
from making import Cell


def test_an_auto_loaded_entity_is_back():
    assert ("base", 0, "onBaseAppReady", True, True) in heard
    [base] = BigWorld.entities.values()
    same((base.name, base.tags, base.Purse.coins), ("lasting", {"new", "kept"}, 12))
    same((base.notes, len(BigWorld.globalData)), ({"pet": pets.Pet("Old", None)}, 0))
    base.createCellEntity()
    yield
    same((heard_by(base, "base")[0], heard_by(base, "cell")), (("onRestore",), [("onRestore",)]))
    same(Cell.entities[base.id].pet.age, 5)
