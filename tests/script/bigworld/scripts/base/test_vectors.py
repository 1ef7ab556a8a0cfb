import copy
import math

from harness import raises, same
from Math import Vector2, Vector3, Vector4


def test_making():
    same([Vector3(), Vector3(1, 2, 3), Vector2([1, 2]), Vector4(Vector4(1, 2, 3, 4))],
         [(0, 0, 0), [1, 2, 3], (1, 2), (1, 2, 3, 4)])
    same((repr(Vector2(0.1, 2)), Vector2(1, 2).tuple(), Vector2(1, 2).list()), ("Vector2(0.1, 2)", (1, 2), [1, 2]))
    same(copy.deepcopy(Vector3(1, 2, 3)), (1, 2, 3))
    assert Vector3() != (0, 0) and Vector2() != "ab" and Vector2() != ("a", "b") and Vector2() != (0, 1)
    for numbers in (1, 2), ("a", "b", "c"), (Vector2(),):
        with raises(TypeError):
            Vector3(*numbers)


def test_numbers():
    vector = Vector4(1, 2, 3, 4)
    vector.x, vector[-1] = 5, 6
    same((vector.x, vector.y, vector.z, vector.w, len(vector), [*vector]), (5, 2, 3, 6, 4, [5, 2, 3, 6]))
    vector.set(4, 3, 2, 1)
    same(vector, (4, 3, 2, 1))
    with raises(IndexError):
        Vector2()[2]
    assert not hasattr(Vector2(), "z")


def test_arithmetic():
    a = Vector3(1, 2, 3)
    same([a + (1, 1, 1), (1, 1, 1) - a, a * 2, 2 * a, a / 2, -a, a * a, a.scale(3)],
         [(2, 3, 4), (0, -1, -2), (2, 4, 6), (2, 4, 6), (0.5, 1, 1.5), (-1, -2, -3), (1, 4, 9), (3, 6, 9)])
    with raises(TypeError):
        a + Vector2()
    with raises(ZeroDivisionError):
        a / 0


def test_geometry():
    a = Vector3(3, 12, 4)
    same((a.length, a.lengthSquared, a.dot((1, 1, 1)), a.distTo((3, 0, 9)), a.distSqrTo(a)), (13, 169, 19, 13, 0))
    same((a.flatDistTo((0, 0, 0)), a.flatDistSqrTo((0, 0, 0))), (5, 25))
    same((Vector3(1, 0, 0).cross((0, 1, 0)), Vector3(1, 0, 0).cross2D((0, 0, 1)), Vector2(1, 0).cross2D((0, 1))),
         ((0, 0, 1), 1, 1))
    same((Vector3(1, 0, 0).yaw, Vector3(0, -1, 0).pitch), (math.pi / 2, math.pi / 2))
    unit, zero = Vector2(0, 5), Vector2()
    unit.normalise()
    zero.normalise()
    same((unit, zero), ((0, 1), (0, 0)))
