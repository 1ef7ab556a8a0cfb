import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import orrery
from orrery import Actors, Array
from support import MEADOW, SMALL

GRAZER = "kinds.grazer."


def meadow(*components: orrery.Component, **grazer: object) -> orrery.World:
    settings = {GRAZER + key: value for key, value in grazer.items()}
    return orrery.load(MEADOW, set={**SMALL, **settings}, components=components)


def acting(act: Callable[[Actors], None], **needs: Any) -> orrery.World:
    @orrery.actuator(**needs)
    def scripted(actors: Actors) -> None:
        act(actors)

    return meadow(scripted, actuators=[{"type": "scripted"}], reflexes=[])


@orrery.sensor()
def fullness(actors: Actors, full: float) -> Array:
    return np.asarray(np.minimum(actors["energy"], full).astype(np.float32) * np.float32(1 / full))


@orrery.sensor(3)
def look(actors: Actors, of: str = "grass") -> Array:
    return np.stack([actors.field(of, angle, 1.5) for angle in (45, 0, -45)], axis=1)


@orrery.reflex()
def ripe(actors: Actors) -> Array:
    return (actors["energy"] >= 400) & (actors["age"] >= 20)


@orrery.actuator(2, grazes="grass")
def roam(actors: Actors, bite: int = orrery.parameter(40, "Grass a tick", 0)) -> None:
    steer, pace = actors.outputs.T
    actors.turn(steer * np.float32(90))
    actors.go((pace + 1) / 2)
    actors.graze(bite)


@orrery.actuator(divides=True)
def split(actors: Actors) -> None:
    actors.divide()


@pytest.mark.parametrize("size, ticks", [([48, 32], 40), ([1024, 512], 3)])
def test_python_twins_of_the_built_ins_give_their_digest(size: list[int], ticks: int) -> None:
    """The larger world has many chunks, and rows that are sorted by place."""
    settings: dict[str, object] = {"world.size": size, GRAZER + "sensors.3.full": 512}
    twins: dict[str, object] = {
        GRAZER + "sensors.3": {"type": "fullness", "full": 512},
        GRAZER + "reflexes": [{"type": "ripe", "do": "split"}],
        GRAZER + "actuators": [{"type": "roam"}, {"type": "split"}],
    }
    native = orrery.load(MEADOW, set=settings)
    python = orrery.load(MEADOW, set=settings | twins, components=[fullness, ripe, roam, split])
    for world in (native, python):
        world.advance(ticks)
    for column in ("id", "x", "y", "energy"):
        assert np.array_equal(python.kinds["grazer"][column], native.kinds["grazer"][column])
    assert np.array_equal(python.fields["grass"], native.fields["grass"])


def test_a_brain_gets_the_inputs_and_inherits_its_weights() -> None:
    seen: dict[int, Array] = {}

    @orrery.brain(weights={"gains": ("outputs", "inputs"), "bias": ("outputs",)})
    def linear(actors: Actors) -> Array:
        gains, bias = actors.weights["gains"], actors.weights["bias"]
        assert gains.shape == (len(actors), 2, 6) and np.array_equal(actors.inputs[:, :3], actors.inputs[:, 3:])
        seen.update(zip(actors["id"].tolist(), bias))
        return np.asarray((gains * actors.inputs[:, None, :]).sum(axis=2) + bias)

    sensors = [{"type": "look"}, {"type": "field", "of": "grass", "angles": [45, 0, -45], "distance": 1.5}]
    world = meadow(linear, look, brain={"type": "linear"}, sensors=sensors, mutation={"rate": 0})
    founders = world.kinds["grazer"].count
    world.advance(40)
    assert len(seen) > founders == len({tuple(bias) for bias in seen.values()})


def test_own_columns_are_kept_recorded_and_writable() -> None:
    def count(actors: Actors) -> None:
        actors["ticks"] += 1

    world = acting(count, columns={"ticks": np.int16})
    world.advance(3)
    world.kinds["grazer"]["ticks"] *= 2
    world.advance()
    assert world.kinds["grazer"]["ticks"].dtype == np.int16 and world.statistics()["grazer.ticks"] == 7
    with pytest.raises(ValueError, match="int16"):
        world.kinds["grazer"]["ticks"] = 0.5


def test_spending_and_moving_go_through_the_engine() -> None:
    paid = []

    def act(actors: Actors) -> None:
        paid.append(actors.spend(1000))
        actors.move(48 + 1, 0)

    world = acting(act)
    before = world.kinds["grazer"].frame()
    world.advance()
    after = world.kinds["grazer"].frame()
    assert np.all(paid[0] == 194) and np.all(after["energy"] == 0) and world.statistics()["tick"] == 1
    assert np.allclose(after["x"], (before["x"][after.index] + 1) % 48, atol=1e-4)


def test_senses_of_neighbours_agree_with_brute_force() -> None:
    def check(actors: Actors) -> None:
        ways = [(axis[None, :] - axis[:, None] + side / 2) % side - side / 2
                for axis, side in ((actors["x"], 48), (actors["y"], 32))]
        distances = np.hypot(*ways) + np.diag(np.full(len(actors), np.inf))
        assert np.array_equal(actors.count("grazer"), (distances <= 2).sum(axis=1))
        least = distances.min(axis=1)
        assert np.allclose(np.hypot(*actors.nearest("grazer")), np.where(least <= 2, least, np.nan), 0, 1e-4, True)
        raise StopIteration(actors.time)

    with pytest.raises(StopIteration, match="1"):
        acting(check, sees={"grazer": 2}).advance()


def test_hunting_and_mating_are_claims() -> None:
    hunting = acting(lambda actors: actors.hunt(1), hunts="grazer")
    hunting.advance()
    assert hunting.kinds["grazer"]["energy"].max() > 200
    mating = acting(lambda actors: actors.mate(), mates=5)
    mating.advance()
    assert mating.statistics()["grazer.births"] > 0


def test_random_numbers_are_keyed_by_tick_and_purpose() -> None:
    draws: list[Array] = []
    world = acting(lambda actors: draws.extend([actors.random("a"), actors.random("a"), actors.random("b")]))
    world.advance(2)
    assert np.array_equal(draws[0], draws[1]) and len({numbers[0] for numbers in draws}) == 4


def test_an_exception_keeps_its_traceback(tmp_path: Path) -> None:
    @orrery.sensor()
    def faulty(actors: Actors) -> float:
        return 1 / (actors.time - 2)

    settings = {**SMALL, GRAZER + "sensors": [{"type": "faulty"}]}
    with pytest.raises(ZeroDivisionError) as loaded:
        orrery.load(MEADOW, set=settings, components=[faulty]).advance(5)
    with pytest.raises(ZeroDivisionError) as ran:
        orrery.run(MEADOW, tmp_path, set=settings, components=[faulty])
    for caught in (loaded, ran):
        assert traceback.extract_tb(caught.tb)[-1].name == "faulty"


@pytest.mark.parametrize("act, error, message", [
    (lambda actors: actors.__setitem__("energy", 5), ValueError, "columns"),
    (lambda actors: actors.spend(-1), ValueError, "-1"),
    (lambda actors: actors.go([1, 2]), ValueError, "shape"),
    (lambda actors: actors.graze(1), RuntimeError, "grazes"),
    (lambda actors: actors.count("hunter"), KeyError, "sees"),
    (lambda actors: actors.field("moss"), KeyError, "moss"),
    (lambda actors: actors.field("grass", distance=np.nan), ValueError, "distance"),
    (lambda actors: actors.inputs, TypeError, "brain"),
])
def test_misuse_is_refused(act: Callable[[Actors], None], error: type[Exception], message: str) -> None:
    world = acting(act)
    with pytest.raises(error, match=message):
        world.advance()
    assert world.statistics()["tick"] == 1


def test_a_batch_ends_with_its_call_and_a_tick_cannot_nest() -> None:
    kept: list[Actors] = []
    world = acting(kept.append)
    world.advance()
    with pytest.raises(RuntimeError, match="until the component returns"):
        kept[0]["x"]
    world = acting(lambda actors: world.advance())
    with pytest.raises(RuntimeError, match="middle of a tick"):
        world.advance()


def test_declarations_are_checked_when_loading() -> None:
    with pytest.raises(orrery.InputError, match="bite"):
        meadow(roam, reflexes=[], actuators=[{"type": "roam", "bite": -1}])
    with pytest.raises(orrery.InputError, match="full"):
        meadow(fullness, sensors=[{"type": "fullness"}])
    with pytest.raises(orrery.InputError, match="unknown kind 'huntr'"):
        acting(print, sees={"huntr": 1})
    with pytest.raises(orrery.InputError, match="already has a column 'energy'"):
        acting(print, columns={"energy": int})


def test_a_gene_evolves_within_its_bounds_and_a_scenario_can_fix_it() -> None:
    @orrery.sensor(columns={"seen": np.float32})
    def mood(actors: Actors, level: Array = orrery.gene(2, 3, start=2.5, cost=2)) -> Array:
        actors["seen"] = level
        return level

    def world_with(**entry: object) -> orrery.World:
        return meadow(mood, sensors=[dict(entry, type="mood")], mutation={"rate": 1, "sigma": 1})

    evolving, free, fixed = world_with(), world_with(level={"cost": 0}), world_with(level=7)
    for world in (evolving, free, fixed):
        world.advance()
    assert free.kinds["grazer"]["energy"].max() - evolving.kinds["grazer"]["energy"].max() == 5
    assert np.all(fixed.kinds["grazer"]["seen"] == 7) and "level" not in fixed.kinds["grazer"]
    evolving.advance(40)
    grazers = evolving.kinds["grazer"]
    assert 2 <= grazers["level"].min() < 2.5 < grazers["level"].max() <= 3
    assert np.array_equal(grazers["seen"][grazers["age"] > 0], grazers["level"][grazers["age"] > 0])
    assert evolving.statistics()["grazer.level.mean"] == pytest.approx(grazers["level"].mean())


@pytest.mark.parametrize("value", [np.nan, -np.inf])
def test_a_signal_must_be_finite(value: float) -> None:
    @orrery.sensor()
    def dizzy(actors: Actors) -> Array:
        return np.where(actors["id"] == actors["id"][2], value, 0)

    @orrery.brain()
    def addled(actors: Actors) -> Array:
        return np.full((len(actors), 2), value)

    with pytest.raises(ValueError, match=f"the sensor 'dizzy' returned {value} for actor"):
        meadow(dizzy, sensors=[{"type": "dizzy"}]).advance()
    with pytest.raises(ValueError, match="the brain 'addled' returned"):
        meadow(addled, brain={"type": "addled"}).advance()
