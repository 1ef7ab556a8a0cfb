"""Python's models beside Mesa's, and a scenario from Python beside the command line: python_models.py ORRERY"""

import gc
import importlib.util
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import orrery
from epidemic import Epidemic
from schelling import Schelling
from wolf_sheep import WolfSheep

MEADOW = Path(__file__).resolve().parent.parent / "scenarios" / "meadow.toml"
SEEDS = (1, 2, 3)


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def against_mesa(
    model: type[orrery.Model], settings: dict[str, int], ticks: int, target: int, outcome: Callable[[orrery.World], int]
) -> None:
    """Times the ticks alone, since Mesa's set-up is slower still. The outcomes show that the rules are the same."""
    import mesa_models

    ours, theirs = [], []
    for seed in SEEDS:
        world = orrery.load(model, seed=seed, set=settings, threads=1)
        ours.append((seconds(lambda: world.advance(ticks)), outcome(world)))
        twin = getattr(mesa_models, model.__name__)(seed, world.scenario["parameters"])
        theirs.append((seconds(lambda: [twin.step() for _ in range(ticks)]), twin.outcome()))
        vars(twin).clear()
    (our_time, our_outcome), (mesa_time, mesa_outcome) = np.median([ours, theirs], axis=1)
    ratio = mesa_time / our_time
    print(f"{model.__name__} {settings}, {ticks} ticks: {our_time * 1e3:.1f} ms, Mesa {mesa_time * 1e3:.1f} ms "
          f"(outcome {our_outcome:.0f}, Mesa {mesa_outcome:.0f}); {ratio:.1f} x; at least {target} x is "
          f"{verdict(ratio >= target)}", flush=True)


def against_command_line(program: str, side: int, ticks: int) -> None:
    """Each side loads the meadow, runs it and writes its folder."""
    ours, theirs = [], []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as out:
            command = [program, "run", str(MEADOW), f"--set=world.size=[{side},{side}]", f"--ticks={ticks}", "--quiet"]
            theirs.append(seconds(lambda: subprocess.run([*command, f"--out={out}/a"], check=True)))
            ours.append(seconds(lambda: orrery.run(MEADOW, f"{out}/b", ticks=ticks, set={"world.size": [side, side]})))
            assert orrery.Run(f"{out}/a").digest == orrery.Run(f"{out}/b").digest
    our_time, their_time = statistics.median(ours), statistics.median(theirs)
    print(f"meadow at side {side}, {ticks} ticks: {our_time * 1e3:.0f} ms from Python, {their_time * 1e3:.0f} ms from "
          f"the command line; within 5% is {verdict(our_time <= 1.05 * their_time)}", flush=True)


def main() -> None:
    against_command_line(sys.argv[1], 256, 3000)
    if importlib.util.find_spec("mesa") is None:
        print("The comparisons with Mesa are skipped: it was not found, nor micromamba to get it.")
        return

    def animals(world: orrery.World) -> int:
        return sum(kind.count for kind in world.kinds.values())

    def happy(world: orrery.World) -> int:
        return int(world.kinds["people"]["happy"].sum())

    def ever_ill(world: orrery.World) -> int:
        return int((world.kinds["people"]["health"] != 0).sum())

    against_mesa(WolfSheep, {"side": 400, "sheep_count": 80_000, "wolf_count": 20_000}, 5, 20, animals)
    against_mesa(Schelling, {"side": 40, "population": 1000}, 20, 1, happy)
    against_mesa(Schelling, {"side": 100, "population": 8000, "radius": 2, "wanted": 8}, 20, 1, happy)
    against_mesa(Epidemic, {"population": 10_000, "first_cases": 100}, 39, 1, ever_ill)


if __name__ == "__main__":
    main()
