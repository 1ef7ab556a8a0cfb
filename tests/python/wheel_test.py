import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import orrery
from support import MEADOW, ROOT

SCRIPT = """
import orrery, pathlib
package = pathlib.Path(orrery.__file__).parent
world = orrery.load(package / "scenarios" / "meadow.toml")
world.advance(5)
maps = pathlib.Path("/proc/self/maps").read_text().split()
assert {pathlib.Path(word).parent for word in maps if "liborrery" in word} == {package / "lib"}
assert (package / "_native.pyi").exists() and (package / "py.typed").exists()
print(world.digest())
"""


def test_the_wheel_works_away_from_the_build(tmp_path: Path) -> None:
    source = tmp_path / "source"
    shutil.copytree(ROOT / "python", source / "python")
    for name in ("setup.py", "pyproject.toml", "CMakeLists.txt", "LICENSE"):
        shutil.copy(ROOT / name, source)
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}

    def output(*command: str | Path) -> str:
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    output(sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "--no-index", source)
    venv.create(tmp_path / "venv", system_site_packages=True, symlinks=True)
    python = tmp_path / "venv" / "bin" / "python"
    output(python, "-m", "pip", "install", "--no-index", "--ignore-installed", "--no-deps", *tmp_path.glob("*.whl"))

    world = orrery.load(MEADOW)
    world.advance(5)
    assert output(python, "-c", SCRIPT).strip() == world.digest()
    assert world.digest() in output(python.with_name("orrery"), "run", MEADOW, "--ticks", "5")
    assert "Hero" in output(python.with_name("orrery"), "check", ROOT / "tests" / "script" / "manual")
