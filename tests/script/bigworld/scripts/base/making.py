"""What the tests start from."""

import BigWorld
from harness import cell_module, heard

Cell = cell_module("Hero").BigWorld


def hero(**properties):
    return BigWorld.createBaseLocally("Hero", **properties)


def embodied(**properties):
    """A base and its cell part, in a space of their own."""
    base = hero(**properties)
    base.createInNewSpace()
    yield
    heard.clear()
    return base, Cell.entities[base.id]


def rock(near, position, kind="Rock"):
    return Cell.createEntity(kind, near.spaceID, position, (0, 0, 0), {"mass": 3})


def item(kind, count=1, marks=()):
    return {"kind": kind, "count": count, "marks": list(marks)}


def collect(into):
    return lambda *args: into.append(args)
