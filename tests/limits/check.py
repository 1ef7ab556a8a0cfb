#!/usr/bin/env python3
"""Tries each limit of limits.py under caps on memory and time: check.py BUILD_DIR [WORD IN ITS NAME]...

At a limit the job is done, for no more than its share of what a quarter of it costs. One past it, and with too little
memory, the program ends quickly with a message that names the cause.
"""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from game_limits import GAME_LIMITS
from limits import LIMITS, MEMORY, SHORTAGES, Job, Limit

CAP_BYTES = 4 << 30
CAP_SECONDS = 60
REFUSAL_SECONDS = 2
# Four times the job may cost this many times as much, which leaves room for caches and noise but not for a square.
MOST_GROWTH = 9
NOISE_SECONDS = 0.3
NOISE_MEGABYTES = 30


@dataclass
class Outcome:
    status: int
    message: str
    seconds: float  # Of the processor, so that other work on the machine does not count.
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"

    def faults(self, statuses: set[int], cause: str) -> Iterator[str]:
        if self.status not in statuses or not re.search(cause, self.message):
            yield f"wanted status {statuses} and '{cause}', got {self.status}: {self.message[-300:]}"


def attempt(build: Path, job: Job, size: int, cap: int = CAP_BYTES) -> Outcome:
    programs = os.pathsep.join([str(build / "bin"), str(build / "examples/models"), os.environ["PATH"]])
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), tempfile.TemporaryFile() as errors:
        command = ["timeout", "--signal=KILL", str(CAP_SECONDS), "prlimit", f"--as={cap}", "--core=0", *job(size)]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=os.environ | {"PATH": programs})
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        message = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
    return Outcome(child.returncode, message, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def check(build: Path, limit: Limit) -> tuple[str, list[str]]:
    quarter, at, past = (attempt(build, limit.job, size) for size in (limit.most // 4, limit.most, limit.most + 1))
    faults = [f"past it: {fault}" for fault in past.faults({2}, limit.cause)]
    if past.seconds > REFUSAL_SECONDS + (2 * at.seconds if limit.is_filled_first else 0):
        faults.append("the refusal is slow")
    for where, outcome in (("at a quarter", quarter), ("at it", at)):
        if outcome.status != 0:
            allowed = {1, 2} if limit.otherwise else {0}
            faults += [f"{where}: {fault}" for fault in outcome.faults(allowed, limit.otherwise)]
    if quarter.status == at.status:
        if at.seconds > MOST_GROWTH * quarter.seconds + NOISE_SECONDS:
            faults.append("time grows faster than the job")
        if at.megabytes > MOST_GROWTH * quarter.megabytes + NOISE_MEGABYTES:
            faults.append("memory grows faster than the job")
    return f"a quarter {quarter}; at it {at}{' (refused)' if at.status else ''}; past it {past}", faults


def starve(build: Path, job: Job) -> tuple[str, list[str]]:
    outcomes = {cap: attempt(build, job, 0, cap << 20) for cap in (200, 300, 500)}
    faults = [f"in {cap} MiB: {fault}" for cap, outcome in outcomes.items() for fault in outcome.faults({1, 2}, MEMORY)]
    return outcomes[500].message[-150:], faults


def main(build: Path, words: list[str]) -> int:
    trials = {limit.name: partial(check, build, limit) for limit in LIMITS + GAME_LIMITS}
    trials |= {f"no memory for {name}": partial(starve, build, job) for name, job in SHORTAGES.items()}
    failed = passed = 0
    for name, trial in trials.items():
        if words and not any(word in name for word in words):
            continue
        figures, faults = trial()
        print(f"{name}: {figures}", *(f"\n    FAILED: {fault}" for fault in faults), flush=True)
        failed += bool(faults)
        passed += not faults
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
