import enum
import gc
import weakref
from typing import Any

import numpy as np
import pytest

import orrery
from support import world_of


class Thing(orrery.Agent):
    mass: float = 1.5
    turns: int
    small: np.uint8


class Walker(orrery.GridAgent):
    pass


def things(model: Any) -> None:
    model.things = orrery.Agents(model, "things", Thing, record=["mass"])
    model.first = model.things.add(turns=3)
    model.things.add_many(9, turns=range(9))


class Counter(orrery.Model):
    stride = orrery.parameter(2, "Added each tick", 1, 10)
    names = orrery.parameter(["a"])
    total = orrery.variable(0)
    level = orrery.variable(0.5)

    def setup(self) -> None:
        self.measure("double", lambda: np.int32(2 * self.total))

    def step(self) -> None:
        self.total += self.stride
        if self.total >= 9:
            self.finish("enough")


def test_parameters_variables_measures_and_finishing() -> None:
    world = orrery.load(Counter, set={"stride": 3, "names": ["b", "c"]})
    digest = world.digest()
    world.model.level = 2
    assert world.digest() != digest
    world.advance(100)
    assert (world.model.time, world.finished, world.model.names) == (3, "enough", ["b", "c"])
    assert world.statistics() == {"tick": 3, "total": 9, "level": 2.0, "double": 18}
    for key, value in (("stride", 11), ("stride", 1.5), ("strde", 1)):
        with pytest.raises(orrery.InputError, match="stride"):
            orrery.load(Counter, set={key: value})


def test_state_that_a_snapshot_would_miss_is_refused() -> None:
    world = world_of(things)
    with pytest.raises(AttributeError, match="orrery.variable"):
        world.model.count = 1
    with pytest.raises(AttributeError, match="colour"):
        world.model.first.colour = 1
    with pytest.raises(RuntimeError, match="setup"):
        orrery.Agents(world.model, "more", Thing)
    with pytest.raises(TypeError, match="keep its id"):
        type("Bad", (orrery.Agent,), {"__annotations__": {"friends": list}})


def test_properties_are_columns() -> None:
    world = world_of(things)
    first = world.model.first
    first.mass += 1
    world.kinds["things"]["turns"] += 1
    world.model.things["small"] = 255
    assert repr(first) == "Thing(id=1, mass=2.5, turns=4, small=255)"
    assert world.statistics()["things.mass"] == 1.6
    assert world.model.things.find(1) is first and world.model.things.find(99) is None
    for name, value in (("small", 256), ("turns", 0.5), ("mass", "heavy")):
        with pytest.raises(ValueError, match=name):
            setattr(first, name, value)
    with pytest.raises(ValueError, match="uint8"):
        world.model.things["small"] = -1


def test_the_dead_do_not_act_and_the_newborn_wait() -> None:
    acted = []

    def rule(thing: Thing) -> None:
        acted.append(thing.id)
        if (next_one := thing.model.things.find(thing.id + 1)) and next_one.id <= 10:
            next_one.remove()
        thing.clone()
        thing.remove()

    def step(model: Any) -> None:
        model.things.in_order(rule)
        model.things.shuffled(rule)
        assert len(model.things.batch()) == 0

    world = world_of(things, step)
    world.advance()
    assert acted == [1, 3, 5, 7, 9] and list(world.kinds["things"]["turns"]) == [3, 1, 3, 5, 7]
    assert not world.model.first.alive and world.model.first.id == 1
    with pytest.raises(ReferenceError, match="removed"):
        world.model.first.mass


def test_an_agent_follows_its_row_through_births_and_deaths() -> None:
    def step(model: Any) -> None:
        for thing in model.things:
            if thing.id != 10:
                thing.clone()
                thing.remove()

    world = world_of(things, step)
    last = world.model.things.find(10)
    world.advance(50)
    assert last.turns == 8 and next(iter(world.model.things)) is last and len(world.model.things) == 10


def test_shuffles_are_fresh_and_cover_everyone() -> None:
    def setup(model: Any) -> None:
        things(model)
        model.others = orrery.Agents(model, "others", Thing)
        model.others.add()

    model = world_of(setup, print)
    orders: list[list[Thing]] = [[], [], []]
    model.model.things.shuffled(orders[0].append)
    model.model.things.shuffled(orders[1].append)
    model.model.shuffled([model.model.things, model.model.others], orders[2].append)
    assert orders[0] != orders[1] and set(orders[0]) == set(orders[1]) == set(model.model.things)
    assert sorted(thing.id for thing in orders[2]) == list(range(1, 12))
    assert model.model.things.pick() in orders[0]


def test_the_stream_has_its_distributions() -> None:
    random = world_of(things).model.random
    assert {random.between(-1, 1) for _ in range(99)} == {-1, 0, 1} == {random.pick([-1, 0, 1]) for _ in range(99)}
    draws = [(random.uniform(2, 4), random.normal(), random.exponential(2), random.chance(0.2)) for _ in range(4000)]
    assert np.allclose(np.mean(draws, axis=0), [3, 0, 0.5, 0.2], atol=0.05)
    assert random.units((2, 3)).shape == (2, 3)


def test_events_happen_before_the_step_and_end_with_their_agent() -> None:
    log = []

    def setup(model: Any) -> None:
        things(model)
        bell = orrery.Event(model, "bell", lambda: log.append(f"bell {model.time}"))
        bell.every(2)
        assert bell.cancel(bell.after(1))
        model.age = orrery.AgentEvent(model.things, "age", lambda thing: log.append(f"age {thing.id}"))
        model.age.every(1, model.first)
        assert model.age.cancel(model.age.after(1, model.first), model.first)

    def step(model: Any) -> None:
        log.append("step")
        model.first.remove()

    world_of(setup, step).advance(2)
    assert log == ["age 1", "step", "bell 2", "step"]


def test_a_world_is_freed_at_once_and_what_is_kept_of_it_stays_safe() -> None:
    def setup(model: Any) -> None:
        things(model)
        model.heat = orrery.Grid(model, 300, 300).field("heat")
        model.heat += 2
        model.measure("total", lambda: model.heat.sum())

    gc.disable()
    try:
        world = world_of(setup)
        model, heat, first = weakref.ref(world.model), world.model.heat, world.model.first
        del world
        assert model() is None
    finally:
        gc.enable()
    assert heat.sum() == 180_000
    with pytest.raises(ReferenceError):
        first.model
    del heat
    with pytest.raises(ReferenceError):
        first.mass


def test_a_kind_must_suit_its_space() -> None:
    with pytest.raises(TypeError, match="GridAgent"):
        world_of(lambda model: orrery.Agents(orrery.Grid(model, 2, 2), "things", Thing))
    with pytest.raises(TypeError, match="from Agent"):
        world_of(lambda model: orrery.Agents(model, "walkers", Walker))
    with pytest.raises(TypeError, match="mas"):
        world_of(things).model.things.add(mas=1)


def test_the_stream_shuffles_lists_and_the_rows_of_arrays() -> None:
    random = orrery.load(Counter).model.random
    items, rows = list(range(20)), np.arange(40).reshape(20, 2)
    random.shuffle(items)
    random.shuffle(rows)
    assert items != sorted(items) == list(range(20)) == sorted(rows[:, 0] // 2)


def test_an_enum_names_the_values_of_a_property() -> None:
    class Mood(enum.IntEnum):
        CALM, CROSS = range(2)

    class Moody(orrery.Agent):
        mood: Mood = Mood.CROSS

    def setup(model: Any) -> None:
        model.folk = orrery.Agents(model, "folk", Moody)

    assert world_of(setup).model.folk.add().mood == Mood.CROSS
    assert Moody._labels == {"mood": ["calm", "cross"]}


def test_a_misspelt_option_of_a_run_is_refused() -> None:
    with pytest.raises(TypeError, match="no option 'tick'"):
        orrery.run(Counter, tick=3)  # type: ignore[call-arg]
