"""The Python half of bench/scripts.cpp."""

import time
import timeit

import BigWorld


class Target(BigWorld.Entity):
    def __init__(self):
        self.total = 0

    def hit(self, damage, force):
        self.total += damage


def call_each(targets):
    for target in targets:
        target.hit(1, 2.0)


STATEMENTS = [
    "e.total", "e.health", "e.health += 1", "e.title = 'a dozen bytes'", "e.notes['key'] = 1", "e.id", "e.position",
    "e.position = (1.0, 2.0, 3.0)", "p + p * 2.0", "p.distTo(p)", "e.bag[50].count", "e.bag[50].count += 1",
    "e.scores.append(1); e.scores.pop()", "sum(e.scores)", "7 in e.scores", "mailbox.hit(1, 2.0)",
    "BigWorld.entities[1]",
]


def make_subject():
    properties = {"notes": {}, "scores": list(range(1000, 1100)), "bag": [{"count": 1}] * 100}
    return BigWorld.createEntity("Target", BigWorld.DEFAULT_SPACE, (0, 0, 0), (0, 0, 0), properties)


def time_statement(index, e):
    e.friend = e
    given = {"e": e, "p": e.position, "mailbox": e.friend, "BigWorld": BigWorld}
    timer = timeit.Timer(STATEMENTS[index], timer=time.thread_time, globals=given)
    print(f"  {STATEMENTS[index]:40}{sorted(timer.repeat(9, 10_000))[4] * 1e5:8.0f} ns")
