import runpy
from pathlib import Path

import pytest

import orrery
from epidemic import Epidemic
from schelling import Schelling
from support import EXAMPLES, MEADOW
from wolf_sheep import WolfSheep


@pytest.mark.parametrize("script", ["first_steps.py", "memory.py"])
def test_the_manuals_scripts_run(script: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [script, str(MEADOW)])
    assert runpy.run_path(str(EXAMPLES / script))["world"].time >= 200


@pytest.mark.parametrize("script", ["schelling.py", "epidemic.py"])
def test_the_object_models_are_short(script: str) -> None:
    assert len((EXAMPLES / script).read_text().splitlines()) <= 60


def test_the_town_segregates() -> None:
    happy = orrery.load(Schelling).record(20)["people.happy"]
    assert happy[1] < 0.6 and happy[20] > 0.95


def test_the_illness_spreads_only_if_it_is_catching() -> None:
    for transmission, least, most in ((0, 1, 5), (0.5, 295, 300)):
        world = orrery.load(Epidemic, set={"population": 300, "transmission": transmission})
        world.advance(1000)
        assert world.finished == "nobody is ill" and least <= world.statistics()["recovered"] <= most


@pytest.mark.parametrize("sheep, wolves", [(7, 3), (3, 7)])
def test_in_one_cell_one_sheep_grazes_and_each_wolf_eats_one(sheep: int, wolves: int) -> None:
    settings = {"side": 1, "sheep_count": sheep, "wolf_count": wolves, "sheep_birth_chance": 0, "wolf_birth_chance": 0}
    world = orrery.load(WolfSheep, set=settings)
    world.model.countdown[:] = 0
    for kind in world.kinds.values():
        kind["energy"] = 10
    world.advance()
    assert world.kinds["sheep"].count == sheep - 3 and world.fields["countdown"][0, 0] == 19
    assert world.kinds["wolves"]["energy"].sum() == 9 * wolves + 3 * 13
    assert (world.kinds["sheep"]["energy"] > 9).sum() <= 1
