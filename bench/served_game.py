"""The example game, served on loopback for a benchmark."""

import re
import subprocess
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

QUICK_LOGINS = ["accounts.hash='cheap'", "accounts.logins_per_minute=1e6"]

Metrics = dict[str, float]


class Game:
    def __init__(self, orrery: str, settings: list[str], stack: ExitStack) -> None:
        self.orrery, self.stack = orrery, stack
        self.folder = f"{stack.enter_context(tempfile.TemporaryDirectory())}/game"
        subprocess.run([orrery, "new", self.folder, "--game"], check=True, stdout=subprocess.DEVNULL)
        self.server = self.launch("serve", self.folder, "--port=0", *(f"--set={each}" for each in settings))
        assert self.server.stdout is not None
        self.url = self.server.stdout.readline().split()[-1]

    def launch(self, *words: str) -> "subprocess.Popen[str]":
        """It is killed with the game."""
        process = self.stack.enter_context(subprocess.Popen([self.orrery, *words], stdout=subprocess.PIPE, text=True))
        self.stack.callback(process.kill)
        return process

    def bots(self, count: int, seconds: int, prefix: str = "bot") -> "subprocess.Popen[str]":
        return self.launch("bots", self.url, f"--count={count}", f"--seconds={seconds}", f"--prefix={prefix}")

    def metrics(self) -> Metrics:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{self.url}metrics") as page:
            return {name: float(at) for name, at in re.findall(r"^orrery_(\S+) (\S+)$", page.read().decode(), re.M)}


@contextmanager
def served(orrery: str, *settings: str) -> Iterator[Game]:
    with ExitStack() as stack:
        yield Game(orrery, [*QUICK_LOGINS, *settings], stack)
