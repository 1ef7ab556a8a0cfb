import re
import sys
import threading
import time

import BigWorld
import Hero
from harness import errors, heard_by, logged, same, take
from making import embodied, hero

counted = 0


def fails(work, *texts):
    """Runs it as a method, and sees that the letter after it still arrives."""
    global counted
    base, cell = yield from embodied()
    base.note = lambda _: work()
    cell.base.note(None)
    base.cell.hit(1)
    yield
    logged(*texts)
    counted += 1
    same(heard_by(cell, "cell"), [("hit", cell.id, 1)])


def test_an_exception_is_logged_with_its_traceback():
    def inner():
        raise KeyError("the cause")

    yield from fails(inner, "Traceback", 'test_errors.py", line', "in inner", 'raise KeyError("the cause")')
    yield from fails(sys.exit, "SystemExit")

    def deeper():
        deeper()

    yield from fails(deeper, "RecursionError")


def test_a_failed_constructor_does_not_reach_the_creator():
    global counted
    before, Hero.Hero.__init__ = Hero.Hero.__init__, lambda self: 1 / 0
    made = hero()
    Hero.Hero.__init__ = before
    BigWorld.callback(0, lambda: [][1])
    yield
    same([error.splitlines()[-1].split(":")[0] for error in take(errors)], ["ZeroDivisionError", "IndexError"])
    assert not made.isDestroyed
    counted += 2


def spin():
    while True:
        pass


def stubborn():
    while True:
        try:
            try:
                spin()
            finally:
                continue
        except BaseException:
            pass


def test_a_call_that_never_returns_is_interrupted():
    yield from fails(spin, "ScriptInterrupted", "within 0.15 s", "in spin")
    for work in stubborn, lambda: time.sleep(999), lambda: re.match(r"(a+)+$", "a" * 99 + "b"):
        yield from fails(work, "ScriptInterrupted")


def test_an_interruption_ends_the_callers_too():
    global counted
    before, Hero.Hero.__init__ = Hero.Hero.__init__, lambda self: stubborn()

    def create_for_ever():
        while True:
            hero()

    BigWorld.callback(0, create_for_ever)
    yield
    Hero.Hero.__init__ = before
    same(["ScriptInterrupted" in error for error in take(errors)], [True, True])
    counted += 2


def test_many_short_calls_are_not_interrupted():
    for _ in range(30):
        BigWorld.callback(0, lambda: time.sleep(0.01))
    yield


def test_another_thread_is_refused():
    base, got = hero(), []

    def meddle():
        try:
            base.level = 1
        except RuntimeError as error:
            got.append(str(error))

    thread = threading.Thread(target=meddle)
    thread.start()
    while thread.is_alive():
        thread.join(0.01)
        yield
    assert "own thread" in got[0] and base.level == 0
