import BWTwoWay
import Hero
import Math
import pets
from harness import heard_by, logged, raises, same
from making import embodied, item
from twisted.internet import defer


def outcome(deferred):
    got = []
    deferred.addCallbacks(got.append, lambda failure: got.append(failure.value))
    yield
    return got[0]


def test_mail_arrives_later_and_in_order():
    base, cell = yield from embodied()
    cell.base.note([1, (2.5, None), {"a": True}])
    base.cell.base.many(-1, 2**64 - 1, 0.1, "é", b"\0", (1, 2))
    cell.base.meet(gift=item("fig"), other=cell)
    same(heard_by(base, "base"), [])
    yield
    note, many, meet = heard_by(base, "base")
    same(note, ("note", [1, (2.5, None), {"a": True}]))
    same(many, ("many", -1, 2**64 - 1, 0.1, "é", b"\0", Math.Vector2(1, 2)))
    same((meet[1], meet[2].kind, {base.cell: 1}[meet[1]]), (base.cell, "fig", 1))


def test_a_call_that_does_not_fit_is_refused_at_once():
    base, cell = yield from embodied()
    for kind, text, call in [(TypeError, "Hero.hit takes 1 arguments, not 2", lambda: base.cell.hit(1, 2)),
                             (ValueError, "Hero.hit", lambda: base.cell.hit(256)),
                             (TypeError, "Hero.hit", lambda: base.cell.hit(0.5)),
                             (TypeError, "'other'", lambda: cell.base.meet(cell, other=cell)),
                             (AttributeError, "hit", lambda: base.cell.hitt),
                             (AttributeError, "read-only", lambda: setattr(base.cell, "health", 1))]:
        with raises(kind, text):
            call()
    yield
    same(heard_by(cell, "cell"), [])


def test_objects_arrive_as_the_other_sides():
    base, cell = yield from embodied()
    base.cell.adopt(pets.Pet("Tom", 3), pets.Pet("Ann", base))
    yield
    [(_, converted, pickled)] = heard_by(cell, "cell")
    same((type(converted), type(pickled), pickled.age), (type(cell.puppy()), type(cell.puppy()), cell.base))


def test_two_way_calls():
    base, cell = yield from embodied(weight=2.5)
    mailbox = cell.base
    same((yield from outcome(mailbox.divide(7, b=2))), (3, 1))
    same((yield from outcome(mailbox.weigh())), (2.5,))
    error = yield from outcome(mailbox.divide(1, 13))
    same((type(error), str(error)), (Hero.Unlucky, "not that one"))
    same(type((yield from outcome(mailbox.divide(1, 0)))), BWTwoWay.BWInternalError)
    logged("ZeroDivisionError", "base/Hero.py")
    base.divide = lambda a, b: 1
    same(type((yield from outcome(mailbox.divide(1, 1)))), BWTwoWay.BWInternalError)
    logged("returns a tuple or a Deferred")
    base.divide = lambda a, b: defer.succeed((1,))
    same(type((yield from outcome(mailbox.divide(1, 1)))), BWTwoWay.BWInternalError)
    logged("Hero.divide must return 2 values")
    cell.destroy()
    same(type((yield from outcome(mailbox.cell.weigh()))), BWTwoWay.BWNoSuchCellEntityError)
    base.destroy()
    mailbox.note("to the dead")
    same(type((yield from outcome(mailbox.weigh()))), BWTwoWay.BWNoSuchEntityError)


def test_a_failure_that_nobody_takes_is_logged():
    _, cell = yield from embodied()
    cell.base.divide(1, 13)
    yield
    logged("Unlucky: not that one")


def test_deferreds_chain():
    inner, got = defer.Deferred(), []
    outer = defer.succeed(1).addCallback(lambda one, more: one + more, 2).addCallback(lambda three: inner)
    outer.addCallback(lambda text: 1 / 0).addErrback(lambda failure: failure.trap(KeyError))
    outer.addErrback(lambda failure: (failure.trap(ArithmeticError), failure.getErrorMessage())).addBoth(got.append)
    same(got, [])
    inner.callback("late")
    same(got, [(ArithmeticError, "division by zero")])
    with raises(defer.AlreadyCalledError):
        inner.callback("again")


def test_inline_callbacks():
    _, cell = yield from embodied()

    @defer.inlineCallbacks
    def both():
        quotient, _ = yield cell.base.divide(9, 2)
        try:
            yield defer.fail(KeyError())
        except KeyError:
            return quotient

    same((yield from outcome(both())), 4)

    @defer.inlineCallbacks
    def many():
        total = 0
        for number in range(5000):
            total += yield defer.succeed(number)
        return total

    same((yield from outcome(many())), sum(range(5000)))
