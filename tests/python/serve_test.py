import json
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest

import orrery
from schelling import Schelling
from support import EXAMPLES, MEADOW, SMALL, model_of


def watch(link: str, frames: list[Any], order: bytes) -> None:
    """Gives one order, and collects the frames' heads until the world ends or answers."""
    address = urlsplit(link)
    with socket.create_connection(("127.0.0.1", address.port or 0), 30) as line, line.makefile("rb") as arriving:
        line.sendall(
            f"GET /watch?{address.fragment} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
        )
        while arriving.readline().strip():
            pass
        message = order
        while not frames or not (frames[-1]["status"]["ending"] or frames[-1]["answers"]):
            line.sendall(bytes([0x81, 0x80 | len(message), 0, 0, 0, 0]) + message)
            opcode, size = arriving.read(2)
            if opcode != 0x82:
                return
            frame = arriving.read(int.from_bytes(arriving.read(2 if size == 126 else 8), "big"))
            frames.append(json.loads(frame[4:4 + struct.unpack_from("<I", frame)[0]]))
            message = b'{"do":"ack"}'


def served(*source: Any, order: bytes = b'{"do":"speed","speed":0}', **options: Any) -> tuple[orrery.Run, list[Any]]:
    frames: list[Any] = []
    watchers: list[threading.Thread] = []

    def start(link: str) -> None:
        watchers.append(threading.Thread(target=watch, args=(link, frames, order)))
        watchers[0].start()

    return orrery.serve(*source, port=0, on_ready=start, until=lambda: not watchers[0].is_alive(), **options), frames


def test_a_model_is_served_and_then_its_folder(tmp_path: Path) -> None:
    town = {"side": 12, "population": 100}
    run, frames = served(Schelling, out=tmp_path / "first", ticks=3, set=town)
    assert frames[0]["world"]["name"] == "Schelling" and frames[0]["picture"]["kinds"][0]["ids"][1] == 100
    assert frames[0]["picture"]["legend"]["groups"] == [{"label": f"group {n}", "shade": n} for n in (0, 1)]
    later, _ = served(run.folder, Schelling, out=tmp_path / "later", ticks=6)
    assert later.digest == orrery.run(Schelling, tmp_path / "plain", ticks=6, set=town).digest
    with pytest.raises(orrery.InputError, match="give its class too"):
        orrery.serve(run.folder)


def test_a_models_refusal_is_only_its_message(tmp_path: Path) -> None:
    class Picky(Schelling):
        def setup(self) -> None:
            if self.wanted > 8:
                raise ValueError("nobody has so many neighbours")
            super().setup()

    _, frames = served(Picky, out=tmp_path / "run", order=b'{"do":"set","name":"wanted","value":"9"}')
    [answer] = frames[-1]["answers"]
    assert answer["text"] == "ValueError: nobody has so many neighbours" and not answer["suitsNewWorld"]


def test_a_scenario_is_served(tmp_path: Path) -> None:
    run, frames = served(MEADOW, out=tmp_path / "run", ticks=20, set=SMALL)
    assert run.ticks == frames[-1]["status"]["tick"] == 20


def test_a_models_exception_ends_the_serving(tmp_path: Path) -> None:
    with pytest.raises(ZeroDivisionError):
        served(model_of(lambda model: None, lambda model: 1 / 0), out=tmp_path / "run")


def test_the_manuals_script_serves_until_it_is_interrupted(tmp_path: Path) -> None:
    command = [sys.executable, str(EXAMPLES / "watch.py")]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        line = server.stdout.readline() if server.stdout else ""
        server.terminate()
        farewell = server.communicate()[0]
    assert line.startswith("Watch it at http://127.0.0.1:")
    run = orrery.Run(next(tmp_path.glob("runs/*")))
    assert run.info["ending"] == "interrupted"
    assert farewell == f"Stopped at tick 0. The run is in {run.folder}\n"
