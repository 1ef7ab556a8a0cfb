"""What the tests share."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orrery

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples" / "python"
MEADOW = ROOT / "scenarios" / "meadow.toml"
SMALL: dict[str, Any] = {"world.size": [48, 32]}


def command(*arguments: object) -> None:
    program = Path(os.environ["ORRERY_BUILD_DIR"], "bin", "orrery")
    subprocess.run([program, *map(str, arguments), "--quiet"], check=True)


def model_of(setup: Callable[[Any], object], step: Callable[[Any], object] = lambda model: None) -> type[orrery.Model]:
    return type("Scripted", (orrery.Model,), {"setup": setup, "step": step})


def world_of(setup: Callable[[Any], object], step: Callable[[Any], object] = lambda model: None) -> orrery.World:
    return orrery.load(model_of(setup, step))
