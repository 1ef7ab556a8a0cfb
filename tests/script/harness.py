"""Runs tests that are written as a game's base scripts. Both sides see this one module.

A test is a function named test_*. It may yield an order for driver.h, or nothing; either way a tick then passes.
"""

import importlib
from contextlib import contextmanager

heard = []  # The hooks and methods that have been called: (side, id, name, *arguments).
told = []  # What clients would be sent.
errors = []  # What the server has logged. A test must take all that it causes.


def listens(side, *names):
    """A mixin whose methods of these names add to `heard`."""
    def listener(name):
        return lambda self, *args: heard.append((side, self.id, name, *args))

    return type("Listener", (), {name: listener(name) for name in names})


def take(news):
    taken, news[:] = news[:], []
    return taken


def heard_by(entity, side):
    """Takes what one part has heard, without its side and id."""
    own = [entry for entry in heard if entry[:2] == (side, entity.id)]
    heard[:] = [entry for entry in heard if entry[:2] != (side, entity.id)]
    return [entry[2:] for entry in own]


def cell_module(name):
    return importlib.import_module(f"cell.{name}")


def same(actual, expected):
    assert actual == expected, f"\n  got      {actual!r}\n  expected {expected!r}"


def logged(*texts):
    """The server has logged one error, which has these in it."""
    same(len(errors), 1)
    error = errors.pop()
    assert all(text in error for text in texts), error


@contextmanager
def raises(kind, text=""):
    try:
        yield
    except kind as error:
        assert text in str(error), str(error)
    else:
        raise AssertionError(f"no {kind.__name__} was raised")


def ticks(count):
    yield from [None] * count


def _run(tests):
    for test in tests:
        told.clear()
        yield from test() or ()
        yield
        assert not errors, f"after {test.__name__}:\n" + "\n".join(errors)
        heard.clear()
    yield "done",


def begin(module):
    global _orders
    tests = [test for name, test in vars(module).items() if name.startswith("test_")]
    assert tests
    _orders = _run(tests)


def resume():
    print(*(next(_orders) or ["tick"]))
