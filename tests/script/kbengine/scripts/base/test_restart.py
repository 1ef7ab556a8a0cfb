import KBEngine
from harness import heard_by, same


def test_an_auto_loaded_entity_is_back():
    [base] = KBEngine.entities.values()
    same((base.scores, base.cellData["health"]), ({"chess": 3, "go": 1}, 50))
    same(heard_by(base, "base"), [("onRestore",)])
