"""The limits that the docs of games and of the viewer state."""

import sys
from pathlib import Path

from limits import Job, Limit

OWN_NETWORK = str(Path(__file__).resolve().parents[2] / "scripts/own-network")
SAVED = "<Flags>BASE</Flags><Persistent/>"


def game(members: str = "", **files: str) -> None:
    """In g/, with these members in the type Account. A keyword is another type."""
    for folder in "entity_defs", "base", "cell":
        Path("g/scripts", folder).mkdir(parents=True)
    listed = "".join(f"<{name}/>" for name in ["Account", *files] if not name.startswith("Parent"))
    Path("g/scripts/entities.xml").write_text(f"<root><ClientServerEntities>{listed}</ClientServerEntities></root>")
    for name, text in {"Account": members, **files}.items():
        Path(f"g/scripts/entity_defs/{name}.def").write_text(f"<root>{text}</root>")


def checked(members: str = "", **files: str) -> list[str]:
    game(members, **files)
    return ["orrery", "check", "g"]


def numbered(count: int, entry: str) -> str:
    return "".join(entry.replace("@", str(number)) for number in range(count))


def holding(of: str) -> str:
    return f"<Properties><p><Type>{of}</Type>{SAVED}</p></Properties>"


def ancestors(count: int) -> list[str]:
    """Account's own file counts."""
    parents = {f"Parent{n}": f"<Parent>Parent{n + 1}</Parent>" for n in range(1, count - 1)}
    return checked("<Parent>Parent1</Parent>", **parents, **{f"Parent{count - 1}": ""})


def scripted(statement: str, of: str = "PYTHON") -> Job:
    """The statement runs at the start, with the size as `n`, and a base whose property is `p` as `e`."""
    def job(size: int) -> list[str]:
        game(holding(of) + "<BaseMethods><m><Arg>BLOB</Arg></m></BaseMethods>")
        Path("g/scripts/base/BWPersonality.py").write_text(
            "import functools, os, BigWorld\n"
            f"def onInit():\n    n, e = {size}, BigWorld.createBase('Account')\n    {statement}\n    os._exit(0)\n")
        return ["orrery", "serve", "g", "--port=0"]
    return job


def setting(key: str) -> Job:
    def job(size: int) -> list[str]:
        command = checked()
        Path("g/game.toml").write_text(f"{key} = {size}\n")
        return command
    return job


def visited(visit: str) -> Job:
    return lambda size: [sys.executable, str(Path(__file__).with_name("visits.py")), visit, str(size)]


FIELD = "<f@><Type>INT8</Type></f@>"
MAILBOX = "e.p = e; box = e.p"

GAME_LIMITS = [
    Limit("game: a definition's file", 8 << 20, lambda n: checked(" " * (n - len("<root></root>"))), "Account.def.*8"),
    Limit("game: types", 4096, lambda n: checked(**{f"T{number}": "" for number in range(n - 1)}), "4,?096"),
    Limit("game: properties", 4096,
          lambda n: checked(f"<Properties>{numbered(n, f'<p@><Type>INT8</Type>{SAVED}</p@>')}</Properties>"), "4,?096"),
    Limit("game: methods", 4096, lambda n: checked(f"<BaseMethods>{numbered(n, '<m@/>')}</BaseMethods>"), "4,?096"),
    Limit("game: parents", 64, ancestors, "64"),
    Limit("game: detail levels", 6,
          lambda n: checked(f"<LoDLevels>{numbered(n, '<level>1@<label>L@</label></level>')}</LoDLevels>"), "6 detail"),
    Limit("game: depth of a type", 32, lambda n: checked(holding("ARRAY<of>" * n + "INT8" + "</of>" * n)), "32"),
    Limit("game: parts of a type", 1 << 16,
          lambda n: checked(holding(f"ARRAY<of>INT8</of><size>{n - 1}</size>")), "65,?536"),
    Limit("game: fields of a dict", 1024,
          lambda n: checked(holding(f"FIXED_DICT<Properties>{numbered(n, FIELD)}</Properties>")), "1,?024"),
    Limit("game: depth of a value", 32,
          scripted("e.p = functools.reduce(lambda inner, _: [inner], range(n), 0); e.writeToDB()"), "32 deep"),
    Limit("game: parts of a value", 1 << 20, scripted("e.p = [0] * n; e.writeToDB()"), "1048576 parts"),
    Limit("game: parts that are appended", 1 << 20,
          scripted("e.p = [[]]; _ = [e.p[0].append(1) for _ in range(n - 1)]; e.writeToDB()",
                   "ARRAY<of>ARRAY<of>INT8</of></of>"), "1048576 parts"),
    Limit("game: a string", (1 << 24) - 1, scripted("e.p = 'a' * n; e.writeToDB()", "STRING"), "16777215 bytes"),
    Limit("game: MB of a saved entity", 256,
          scripted("e.p = [bytes((1 << 20) - 100)] * n; e.writeToDB()", "ARRAY<of>BLOB</of>"), "saved entity may"),
    Limit("game: MB of mail", 64,
          scripted(f"{MAILBOX}; _ = [box.m(bytes(1024 - 18)) for _ in range(n << 10)]", "MAILBOX"), "queue is full"),
    Limit("game: a coordinate", 10**6, scripted("BigWorld.createBase('Account', position=(n, 0, -n))"),
          "within 1000000"),
    Limit("game: players in its settings", 18_000, setting("limits.players"), "18,?000"),
    Limit("game: ticks a second", 1000, setting("game.ticks_per_second"), "1,?000"),
    Limit("game: a name", 64, visited("name"), "64 bytes"),
    Limit("game: a password", 1024, visited("password"), "1024 bytes"),
    Limit("game: guesses", 10, visited("guesses"), "too many logins"),
    Limit("game: logins from one address", 60, visited("logins"), "too many logins"),
    Limit("game: logins that wait", 128, visited("waiting"), "too many logins"),
    Limit("game: connections from one address", 256, lambda n: [OWN_NETWORK, *visited("connections")(n)], "at once"),
    Limit("game: players at once", 18_000, visited("players"), "full", is_filled_first=True),
    Limit("game: a client's message", 1 << 16, visited("message"), "1009|too long"),
    Limit("game: requests at once", 1000, visited("requests"), "too many requests"),
    Limit("viewer: viewers", 64, visited("viewers"), "503"),
    Limit("viewer: messages at once", 200, visited("orders"), "closed with"),
    Limit("viewer: a message", 4096, visited("order"), "1009"),
]
