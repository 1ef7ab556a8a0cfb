import os
import signal
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import orrery
from support import MEADOW, SMALL, command


def test_a_world_has_the_command_lines_digest_and_statistics(tmp_path: Path) -> None:
    command("run", MEADOW, "--seed=7", "--set=world.size=[48,32]", "--ticks=25", "--every=10", "--out", tmp_path)
    world = orrery.load(MEADOW, seed=7, set=SMALL, threads=2)
    frame = world.record(25, every=10)
    run = orrery.Run(tmp_path)
    assert (world.time, world.seed, world.name, world.digest()) == (25, 7, "meadow", run.digest)
    assert list(frame.index) == [0, 10, 20, 25]
    assert frame.astype(float).equals(run.stats().astype(float))
    assert world.scenario["kinds"] == run.info["scenario"]["kinds"]


def test_columns_and_fields_add_up_to_the_ledger() -> None:
    world = orrery.load(MEADOW, set=SMALL)
    world.advance(30)
    grazers = world.kinds["grazer"]
    assert {"id", "x", "y", "energy", "age", "generation"} <= set(grazers)
    assert np.all(grazers["id"][1:] > grazers["id"][:-1])
    assert 32 < grazers["x"].max() < 48 and grazers["y"].max() < 32
    assert (grazers["energy"] - 10**6).max() < 0
    assert grazers["genes"].shape == (grazers.count, 90)
    assert world.fields["grass"].shape == (32, 48)
    held = sum(kind["energy"].sum() for kind in world.kinds.values()) + world.fields["grass"].sum()
    assert held == world.statistics()["energy.bound"]
    assert list(grazers.frame()["age"]) == list(grazers["age"])


def test_a_field_is_indexed_by_y_and_x() -> None:
    world = orrery.load(MEADOW, set={**SMALL, "kinds.hunter.count": 0})
    world.advance()
    eaten = np.zeros((32, 48), bool)
    eaten[world.kinds["grazer"]["y"].astype(int), world.kinds["grazer"]["x"].astype(int)] = True
    assert np.array_equal(world.fields["grass"] == 0, eaten)


def test_arrays_outlive_ticks_and_their_world() -> None:
    world = orrery.load(MEADOW, set=SMALL)
    energy, grass = world.kinds["grazer"]["energy"], world.fields["grass"]
    world.advance(60)
    del world
    assert np.all(energy == 200) and np.all(grass == 20)


@pytest.mark.parametrize("column", ["energy", "x", "id", "genes"])
def test_writes_that_would_break_the_world_are_refused(column: str) -> None:
    world = orrery.load(MEADOW, set=SMALL)
    digest = world.digest()
    with pytest.raises(ValueError, match="cannot be written"):
        world.kinds["grazer"][column] += 1
    with pytest.raises(ValueError, match="read-only"):
        world.kinds["grazer"][column][0] = 1
    with pytest.raises(ValueError, match="read-only"):
        world.fields["grass"][0, 0] = 1
    assert world.digest() == digest


def test_settings_take_python_and_numpy_values() -> None:
    name = 'a "b" \\ é'
    settings = {"world.size": np.array([9, 8]), "world.name": name, "kinds.grazer.heredity": False,
                "kinds.grazer.mutation": {"rate": np.float32(0.5), "sigma": 1e-7}}
    world = orrery.load(MEADOW, set=settings)
    grazer = world.scenario["kinds"]["grazer"]
    assert (world.name, grazer["heredity"], grazer["mutation"]) == (name, False, {"rate": 0.5, "sigma": 1e-7})


@pytest.mark.parametrize("options, message", [
    ({"set": {"kinds.grazer.cots": 1}}, "cost"),
    ({"set": {"world.size": [0, 4]}}, "world.size"),
    ({"seed": -1}, "seed"),
    ({"threads": -1}, "threads"),
])
def test_bad_input_names_its_cause(options: dict[str, Any], message: str) -> None:
    with pytest.raises(orrery.InputError, match=message):
        orrery.load(MEADOW, **options)


def test_unknown_names_are_errors() -> None:
    with pytest.raises(orrery.InputError, match="missing.toml"):
        orrery.load("missing.toml")
    world = orrery.load(MEADOW, set=SMALL)
    with pytest.raises(KeyError, match="energy"):
        world.kinds["grazer"]["enrgy"]
    assert "moss" not in world.fields and list(world.fields) == ["grass"]


def test_a_notebook_gets_a_picture() -> None:
    world = orrery.load(MEADOW, set=SMALL)
    before = world._repr_png_()
    world.advance(3)
    assert before is not None and before.startswith(b"\x89PNG") and before != world.picture()
    assert repr(world).startswith("<meadow at tick 3, ")


def test_other_threads_run_during_ticks_and_ctrl_c_stops_between_them() -> None:
    world = orrery.load(MEADOW, set=SMALL, threads=1)

    def interrupt_once_busy() -> None:
        with pytest.raises(RuntimeError, match="busy on another thread"):
            while True:
                world.time
        os.kill(os.getpid(), signal.SIGINT)

    thread = threading.Thread(target=interrupt_once_busy, daemon=True)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        world.advance(10**12)
    thread.join()
    unbroken = orrery.load(MEADOW, set=SMALL)
    unbroken.advance(world.time)
    assert world.digest() == unbroken.digest()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_asking_twice_gives_the_same_statistics() -> None:
    world = orrery.load(MEADOW, set=SMALL)
    world.advance(60)
    first = world.statistics()
    world.change({"kinds.grazer.cost": 5})
    assert first["grazer.births"] > 0 and world.statistics() == first
    world.advance(5)
    row = world.statistics()
    assert row["grazer.count"] == first["grazer.count"] + row["grazer.births"] - row["grazer.deaths"]


def test_restocked_founders_are_not_births() -> None:
    barren = {"kinds.grazer.restock": 30, "kinds.grazer.actuators": [], "kinds.grazer.reflexes": []}
    rows = orrery.load(MEADOW, set={**SMALL, **barren}).record(100, every=20)
    assert rows["grazer.restocked"].iloc[-1] >= 30 and not rows["grazer.births"].any()


def test_a_replaced_model_and_a_fraction_in_a_whole_variable_are_refused() -> None:
    class Counter(orrery.Model):
        rate = orrery.parameter(1)
        total = orrery.variable(0)

    world = orrery.load(Counter)
    old = world.model
    with pytest.raises(TypeError, match="'total' is whole"):
        old.total += 0.5
    world.advance()
    old.total = 3
    world.change({"rate": 2})
    with pytest.raises(ReferenceError, match="world.model"):
        old.total = 4
    assert world.model.total == 3
    with pytest.raises(TypeError, match="savetxt"):
        orrery.load(MEADOW, set={"fields.grass.cap": np.ones((4, 4))})
