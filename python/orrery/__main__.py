"""The `orrery` command: the program that the wheel carries."""

import os
import sys
from pathlib import Path


def main() -> None:
    # So that a game's scripts have the packages of the environment that the wheel is in.
    os.environ.setdefault("ORRERY_INTERPRETER", sys.executable)
    os.execv(Path(__file__).parent / "bin" / "orrery", ["orrery", *sys.argv[1:]])


if __name__ == "__main__":
    main()
