import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import pytest

import orrery
from epidemic import Epidemic
from orrery import Actors, Array
from schelling import Schelling
from support import MEADOW, SMALL, command, model_of
from wolf_sheep import WolfSheep

MODELS: list[tuple[type[orrery.Model], dict[str, Any]]] = [
    (WolfSheep, {"side": 20, "sheep_count": 80, "wolf_count": 20}),
    (Schelling, {"side": 12, "population": 100, "wanted": 5}),
    (Epidemic, {"population": 200, "lockdown_day": 9, "recovery": 0.05}),
]


@orrery.sensor(columns={"sum": float})
def summing(actors: Actors, gain: Array = orrery.gene(0, 1)) -> Array:
    actors["sum"] += gain * actors.random("noise")
    return actors["sum"]


def stats_of(run: orrery.Run) -> bytes:
    return (run.folder / "stats.csv").read_bytes()


def test_a_run_leaves_the_command_lines_files(tmp_path: Path) -> None:
    command("run", MEADOW, "--set=world.size=[48,32]", "--ticks=12", "--seed=3", "--every=5", "--record=grazer.x,age",
            "--out", tmp_path / "theirs")
    theirs = orrery.Run(tmp_path / "theirs")
    ours = orrery.run(MEADOW, tmp_path / "ours", set=SMALL, ticks=12, seed=3, every=5, record=["grazer.x,age"])
    again = orrery.run(ours.folder / "run.json", tmp_path / "again")
    for run in (ours, again):
        assert (run.digest, run.ticks, stats_of(run)) == (theirs.digest, 12, stats_of(theirs))
        assert run.records("grazer").equals(theirs.records("grazer"))
    with pytest.raises(orrery.InputError, match="ours"):
        orrery.run(MEADOW, tmp_path / "ours")


@pytest.mark.parametrize("model, settings", [*MODELS, (None, {**SMALL, "kinds.grazer.sensors.3": {"type": "summing"}})])
def test_resuming_and_restoring_give_the_unbroken_run(tmp_path: Path, model: Any, settings: dict[str, Any]) -> None:
    source, code = model or MEADOW, [] if model else [summing]
    whole = orrery.run(source, tmp_path / "whole", ticks=14, set=settings, keep_every=7, components=code)
    orrery.run(source, tmp_path / "parts", ticks=7, set=settings, components=code)
    parts = orrery.resume(tmp_path / "parts", model, ticks=14, components=code)
    fork = orrery.fork(whole.folder, tmp_path / "fork", model, at=7, ticks=14, components=code)
    for run in (parts, fork):
        assert (run.digest, stats_of(run)) == (whole.digest, stats_of(whole))
    assert list((whole.folder / "code").iterdir())

    whole.world(model, at=7, components=code).save(tmp_path / "half.snap")
    restored = orrery.restore(tmp_path / "half.snap", model, components=code)
    restored.advance(7)
    assert restored.digest() == whole.digest == whole.world(model, components=code).digest()


@pytest.mark.parametrize("model, settings, change", [
    (None, SMALL, {"kinds.grazer.cost": 9}), (*MODELS[1], {"wanted": 8}),
])
def test_a_change_is_a_fork_in_memory(tmp_path: Path, model: Any, settings: Any, change: Any) -> None:
    first = orrery.run(model or MEADOW, tmp_path / "first", ticks=4, set=settings)
    fork = orrery.fork(first.folder, tmp_path / "fork", model, ticks=9, set=change, seed=5)
    world = orrery.load(model or MEADOW, set=settings)
    world.advance(4)
    world.change(change, seed=5)
    with pytest.raises(orrery.InputError, match="nonsense"):
        world.change({"nonsense": 1})
    world.advance(5)
    assert world.digest() == fork.digest and world.scenario["schedule"] == fork.info["scenario"]["schedule"]


def test_ctrl_c_saves_the_run_first(tmp_path: Path) -> None:
    def step(model: Any) -> None:
        if model.time == 3:
            signal.raise_signal(signal.SIGINT)
        model.random.unit()

    model = model_of(lambda model: None, step)
    with pytest.raises(KeyboardInterrupt):
        orrery.run(model, tmp_path, ticks=10**12, every=10**6)
    stopped = orrery.Run(tmp_path)
    assert stopped.info["ending"] == "interrupted" and stopped.world(model).digest() == stopped.digest


def test_a_second_ctrl_c_ends_a_stuck_tick() -> None:
    def step(model: Any) -> None:
        while True:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        orrery.load(model_of(lambda model: None, step)).advance()


def test_a_bad_snapshot_is_refused(tmp_path: Path) -> None:
    file = tmp_path / "town.snap"
    world = orrery.load(Schelling)
    world.save(file)
    with pytest.raises(orrery.InputError, match="unknown key"):
        orrery.restore(file, Epidemic)
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(orrery.SnapshotError, match="town.snap"):
        orrery.restore(file, Schelling)
    with pytest.raises(FileNotFoundError):
        world.save(tmp_path / "nowhere" / "town.snap")


def test_a_models_lineage_has_its_clones(tmp_path: Path) -> None:
    scopes: list[Any] = [True, "all"]
    runs = [orrery.run(WolfSheep, tmp_path / str(scope), ticks=9, set=MODELS[0][1], lineage=scope) for scope in scopes]
    pruned, whole = (run.lineage() for run in runs)
    assert len(pruned) < len(whole) == 100 + runs[1].stats().filter(like="births").sum().sum()
    assert (whole["ancestor_list"] == "[none]").sum() == 100


def test_a_models_run_asks_for_its_class(tmp_path: Path) -> None:
    orrery.run(Schelling, tmp_path, ticks=1)
    with pytest.raises(orrery.InputError, match="model Schelling"):
        orrery.resume(tmp_path, ticks=2)


def test_python_may_exit_while_a_daemon_thread_runs(tmp_path: Path) -> None:
    script = f"""
import orrery, os, threading, time
options = dict(source={str(MEADOW)!r}, ticks=10**12, set={SMALL}, out="run")
threading.Thread(target=orrery.run, kwargs=options, daemon=True).start()
while not os.path.exists("run/stats.csv"):
    time.sleep(0.01)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert orrery.Run(tmp_path / "run").info["ending"] == "interrupted"


def test_a_sweep_is_the_command_lines(tmp_path: Path) -> None:
    command("sweep", MEADOW, "--set=world.size=[48,32]", "--ticks=4", "--vary=world.edges=wrap,wall",
            "--vary=kinds.grazer.cost=4:6:2", "--replicates=2", "--out", tmp_path / "theirs")
    vary: dict[str, Any] = {"world.edges": ["wrap", "wall"], "kinds.grazer.cost": np.array([4, 6])}
    ours = orrery.sweep(MEADOW, tmp_path / "ours", set=SMALL, ticks=4, vary=vary, replicates=2)
    assert ours.runs().equals(orrery.Sweep(tmp_path / "theirs").runs()) and ours.runs()["digest"].nunique() == 8
    assert ours.run(8).digest == ours.runs()["digest"][8]
    assert list(ours.stats().groupby(["world.edges", "tick"]).size()) == [4] * 4


def test_a_models_sweep_goes_by_shards_and_designs_and_forks(tmp_path: Path) -> None:
    (tmp_path / "design.csv").write_text("wanted,radius\n3,1\n8,2\n")
    options: dict[str, Any] = {"set": MODELS[1][1], "ticks": 3, "design": tmp_path / "design.csv", "replicates": 2}
    assert len(orrery.sweep(Schelling, tmp_path / "first", shard=(1, 2), **options).runs()) == 2
    told: list[object] = []
    first = orrery.sweep(Schelling, tmp_path / "first", progress=lambda *news: told.append(news), **options)
    assert list(first.runs()["wanted"]) == [3, 3, 8, 8] and told[-1] == (4, 4)
    world = orrery.load(Schelling, seed=first.runs()["seed"][4], set={**MODELS[1][1], "wanted": 8, "radius": 2})
    world.advance(3)
    assert world.digest() == first.runs()["digest"][4]
    forks = orrery.sweep(Schelling, tmp_path / "forks", fork_from=first.folder, vary={"wanted": "0:1:1"}, ticks=5)
    assert list(forks.runs()["tick"]) == [5] * 8


def test_a_failed_run_keeps_its_row(tmp_path: Path) -> None:
    class Brittle(orrery.Model):
        divisor = orrery.parameter(1)

        def step(self) -> None:
            self.finish(str(1 / self.divisor))

    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        runs = orrery.sweep(Brittle, tmp_path, vary={"divisor": range(2)}).runs()
    assert list(runs["ending"]) == ["failed", "finished"]


@pytest.mark.parametrize("model, settings, advice", [
    (*MODELS[0], "give its class"), (None, {**SMALL, "kinds.grazer.sensors.3": {"type": "summing"}}, "as components="),
])
def test_export_takes_the_code(tmp_path: Path, capfd: Any, model: Any, settings: Any, advice: str) -> None:
    code = [] if model else [summing]
    run = orrery.run(model or MEADOW, tmp_path / "run", ticks=4, set=settings, every=2, keep_every=2, components=code)
    files = orrery.export(run.folder, tmp_path / "actors", model, at=2, components=code)
    assert [len(pandas.read_csv(file)) for file in files] == list(run.stats().filter(like=".count").loc[2])
    with pytest.raises(subprocess.CalledProcessError):
        command("export", run.folder, "--out", tmp_path / "none")
    assert advice in capfd.readouterr().err


def test_a_design_may_be_a_data_frame_and_a_fork_needs_no_source(tmp_path: Path) -> None:
    design = pandas.DataFrame({
        "kinds.grazer.cost": [4, None, None], "world.size": [[16, 16], [24, 16], None],
        "world.name": ["a, b", "7", None],
    })
    first = orrery.sweep(MEADOW, tmp_path / "first", design=design, set=SMALL, ticks=4, keep_every=2)
    worlds = [first.run(number).info["scenario"]["world"] for number in (1, 2, 3)]
    assert [world["size"][0] for world in worlds] == [16, 24, 48] and [w["name"] for w in worlds[:2]] == ["a, b", "7"]
    assert first.run(1).info["scenario"]["kinds"]["grazer"]["cost"] == 4
    forks = orrery.sweep(out=tmp_path / "forks", fork_from=first.folder, at=2, ticks=3)
    assert list(forks.runs()["forked_at"]) == [2] * 3
    with pytest.raises(TypeError, match="or a DataFrame, not dict"):
        orrery.sweep(MEADOW, tmp_path / "none", design={"world.edges": ["wall"]})


def test_an_extinct_kind_has_no_means_and_any_name_has_records(tmp_path: Path) -> None:
    settings = {**SMALL, 'kinds."E. coli"': {"count": 3, "energy": 9, "cost": 5, "age": 99}}
    run = orrery.run(MEADOW, tmp_path, ticks=10, set=settings, record="E. coli.energy")
    assert list(run.stats()["E. coli.generation"].isna()) == [False, True]
    assert list(run.records("E. coli")["energy"]) == [9] * 3


def test_a_world_with_a_raster_opens_from_its_run_and_from_a_file_alone(tmp_path: Path) -> None:
    raster = tmp_path / "cap.csv"
    raster.write_text("40,30,20\n20,25,35\n")
    settings = {"world.size": [3, 2], "fields.grass.cap": str(raster)}
    run = orrery.run(MEADOW, tmp_path / "run", set=settings, ticks=3)
    world = orrery.load(MEADOW, set=settings)
    world.advance(3)
    world.save(tmp_path / "alone.snap")
    raster.unlink()
    assert run.world().digest() == orrery.restore(tmp_path / "alone.snap").digest() == run.digest
