"""Serves a game on loopback and visits it: visits.py VISIT SIZE. It exits with 2 if the server refuses."""

import re
import resource
import socket
import struct
import subprocess
import sys
from typing import NoReturn
from urllib.parse import urlsplit

WELCOME = 1
MOVE = bytes([2, 0, 0]) + bytes(24)  # Of no entity.
SETTINGS = ["accounts.hash='cheap'", "accounts.logins_per_minute=1e6"]
OWN_SETTINGS = {"logins": ["accounts.logins_per_minute=60"], "waiting": ["accounts.hash='strong'"],
                # Room for all, and no more messages than two cores can send.
                "players": ["limits.players=18000", "world.size=[1100, 1100]", "game.ticks_per_second=1"]}
LOGINS_AT_ONCE = 100  # Fewer than may wait.
NOT_LOOPBACK = "192.0.2.1"  # Given to the loopback device of a private network.


def refused(why: str) -> NoReturn:
    print(why, file=sys.stderr)
    sys.exit(2)


def counted(count: int) -> bytes:
    return bytes([count]) if count < 128 else bytes([count & 127 | 128]) + counted(count >> 7)


def string(text: bytes) -> bytes:
    return counted(len(text)) + text


class WebSocket:
    def __init__(self, port: int, path: str, source: str = "127.0.0.1") -> None:
        self.stream = socket.create_connection(("127.0.0.1", port), 30, (source, 0)).makefile("rwb")
        self.stream.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
                          f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode())
        self.stream.flush()
        head = list(iter(lambda: self.stream.readline().strip(), b""))
        if b" 101 " not in head[0]:
            refused(head[0].decode())

    def send(self, message: bytes) -> None:
        size = len(message)
        length = struct.pack(">B", 128 + size) if size < 126 else struct.pack(">BH", 254, size & 0xffff)
        self.stream.write(b"\x82" + (struct.pack(">BQ", 255, size) if size >> 16 else length) + bytes(4) + message)
        self.stream.flush()

    def receive(self) -> bytes:
        kind, size = self.stream.read(2)
        if size >= 126:
            size = int.from_bytes(self.stream.read(2 if size == 126 else 8))
        message = self.stream.read(size)
        if kind & 15 == 8:
            refused(f"closed with {int.from_bytes(message[:2])}: {message[2:].decode()}")
        return message


def login(name: bytes, password: bytes = b"long enough") -> bytes:
    return bytes([1, 1]) + string(name) + string(password)


def welcome(player: WebSocket) -> None:
    if (answer := player.receive())[0] != WELCOME:
        refused(answer[3:].decode())


def log_in(port: int, name: bytes = b"ann", password: bytes = b"long enough") -> tuple[WebSocket, bytes]:
    player = WebSocket(port, "/play")
    player.send(login(name, password))
    return player, player.receive()


def play(player: WebSocket, message: bytes = b"") -> None:
    if message:
        player.send(message)
    for _ in range(5):
        player.receive()


def fill(port: int, size: int) -> None:
    """Logs so many in, and has each get its next ticks."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    players: list[WebSocket] = []
    for number in range(size):
        # From several addresses of loopback, since the system is slow to find the last free ports of one.
        players.append(WebSocket(port, "/play", f"127.0.0.{1 + number % 8}"))
        players[-1].send(login(b"p%d" % number))
        if number % LOGINS_AT_ONCE == 0:  # A refusal waits for those before it, and not for a tick as a welcome does.
            log_in(port, b"late%d" % number, b"short")
    for player in players:
        welcome(player)
    for player in players * 3:
        player.receive()


def visit(what: str, size: int, port: int, token: str) -> None:
    watch = f"/operator/watch?token={token}"
    if what == "name":
        play(log_in(port, name=b"a" * size)[0])
    elif what == "password":
        play(log_in(port, password=b"a" * size)[0])
    elif what == "guesses":
        answers = [log_in(port, password=b"short")[1] for _ in range(size)]
        if b"too many" in answers[-1]:
            refused(answers[-1][3:].decode())
    elif what == "players":
        fill(port, size)
    elif what in ("logins", "waiting"):
        players = [WebSocket(port, "/play") for _ in range(size)]
        for number, player in enumerate(players):
            player.send(login(b"p%d" % number))
        for player in reversed(players):  # A refusal comes first, and to the last.
            welcome(player)
    elif what == "connections":
        subprocess.run(["ip", "address", "add", NOT_LOOPBACK, "dev", "lo"], check=True)
        try:
            players = [WebSocket(port, "/play", NOT_LOOPBACK) for _ in range(size)]
        except (ConnectionError, IndexError):
            refused("closed at once")
    elif what == "orders":
        viewer = WebSocket(port, watch)
        for _ in range(size):
            viewer.send(b'{"do": "ping"}')
        for _ in range(size):
            while viewer.receive():
                pass
    elif what == "message":
        call = bytes([3, 0, 1, 0, 0])  # Likewise to no entity.
        play(log_in(port)[0], call + string(bytes(size - len(call) - len(counted(size - 8)))))
    elif what == "requests":
        play(log_in(port)[0], MOVE * size)
    elif what == "viewers":
        for viewer in [WebSocket(port, watch) for _ in range(size)]:
            viewer.receive()
    elif what == "order":
        viewer = WebSocket(port, watch)
        viewer.send(b'{"do": "ping"}'.ljust(size))
        while viewer.receive():
            pass
    else:
        sys.exit(__doc__)


def main(what: str, size: int) -> None:
    subprocess.run(["orrery", "new", "g", "--game"], check=True)
    settings = SETTINGS + OWN_SETTINGS.get(what, [])
    command = ["orrery", "serve", "g", "--port=0", *(f"--set={setting}" for setting in settings)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            link = next(found for line in server.stdout if (found := re.search(r"(http\S+)#token=(\w+)", line)))
            visit(what, size, urlsplit(link[1]).port or 0, link[2])
        finally:
            server.terminate()
            server.communicate()  # Its last lines need a reader.


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
