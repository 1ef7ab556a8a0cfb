#!/usr/bin/env python3
"""Runs the commands of the first experiment, and checks what the page says of them: first_experiment.py PAGE BIN"""

import csv
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

page, programs = sys.argv[1:]
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    os.environ["PATH"] = f"{programs}:{os.environ['PATH']}"

    def rows(file: str) -> list[dict[str, str]]:
        return list(csv.DictReader(Path(file).read_text().splitlines()))

    def result(folder: str) -> Any:
        return json.loads(Path(folder, "run.json").read_text())

    *early, last = re.findall(r"```sh\n(.*?)```", Path(page).read_text(), re.DOTALL)
    subprocess.run(["bash", "-ec", "".join(early)], check=True)
    first, control, digest = rows("first/stats.csv")[-1], rows("control/stats.csv")[-1], result("first")["digest"]
    assert int(control["grazer.count"]) < int(first["grazer.count"])
    assert int(control["grass.total"]) > int(first["grass.total"])

    def gain(cost: str) -> float:
        runs = [run for run in rows("costs/runs.csv") if run["kinds.grazer.cost"] == cost]
        counts = [[int(run["grazer.count"]) for run in runs if run["kinds.grazer.heredity"] == heredity]
                  for heredity in ("true", "false")]
        return statistics.mean(counts[0]) / statistics.mean(counts[1])

    assert 1.05 < gain("8") < 1.2 and 1.8 < gain("16") < 2.2

    subprocess.run(["bash", "-ec", last], check=True)
    assert result("again")["digest"] == digest
    assert result("first")["ticks"] == 4000
    assert result("drought")["ending"] == "extinct"
