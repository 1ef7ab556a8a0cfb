"""The limits that the README and the docs state, each with a job of any size that meets it."""

import ctypes
import json
import os
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# Writes its files in the working folder, and gives the command.
Job = Callable[[int], list[str]]

MEMORY = "memory"
WORLD = "[world]\nticks = 2\nsize = [8, 8]\nenergy = 1000000000000\n"
GRASS = "[fields.grass]\ncap = 9\ngrowth = 1\n"
KIND = "count = 2\nenergy = 10\ncost = 0\nage = 1000000\n"
SCENARIO = f"{WORLD}{GRASS}[kinds.a]\n{KIND}"


@dataclass
class Limit:
    name: str
    most: int
    job: Job
    cause: str  # A pattern for the refusal.
    otherwise: str = ""  # Of the other refusal that may meet a job within this limit.
    is_filled_first: bool = False  # The refusal comes only after all that is within the limit has been done.


def run(*settings: str, text: str = SCENARIO, verb: str = "run", options: tuple[str, ...] = ()) -> list[str]:
    Path("s.toml").write_text(text)
    return ["orrery", verb, "s.toml", "--threads=2", *(f"--set={setting}" for setting in settings), *options]


def model(name: str, *settings: str) -> list[str]:
    return [name, "run", "--ticks=2", "--threads=2", *(f"--set={setting}" for setting in settings)]


def padded(size: int) -> list[str]:
    return run(text=(SCENARIO + ("#" * 99 + "\n") * (size // 100))[:size])


def repeated(count: int, entry: str) -> list[str]:
    return run(text=SCENARIO + "".join(entry.replace("@", str(number)) for number in range(count)))


def sensing(inputs: int, rest: str = "") -> list[str]:
    sizes = [min(500, inputs - first) for first in range(0, inputs, 500)]
    sensors = "".join(f"{{ type = 'field', of = 'grass', angles = {[0] * size} }},\n" for size in sizes)
    return run(text=f"{SCENARIO}sensors = [{sensors}]\n{rest}")


def genes(count: int) -> list[str]:
    """With one layer and no outputs, each neuron has a weight for each of 1,023 inputs, and a bias."""
    return sensing(1023, f"brain = {{ type = 'network', hidden = [{-(-count // 1024)}] }}")


def founders(size: int) -> list[str]:
    """From a file that is mostly a hole, so that it takes no room on the disk."""
    Path("a.csv").write_text("x,y\n")
    os.truncate("a.csv", size)
    return run(text=SCENARIO.replace("count = 2", "founders = 'a.csv'"))


def sweep(*options: str) -> list[str]:
    return run(verb="sweep", options=("--out=sweep", *options))


def runs(count: int) -> list[str]:
    """Plans them all, and runs the first."""
    return sweep(f"--replicates={count}", f"--shard=1/{count}")


def design(rows: int) -> list[str]:
    with open("d.csv", "w") as file:
        file.writelines(f"{row or 'kinds.a.age'}\n" for row in range(rows + 1))
    return sweep("--design=d.csv", f"--shard=1/{rows}")


def edges(text: str) -> list[str]:
    Path("e.csv").write_text(text)
    return model("epidemic", "edges=e.csv")


def snapshot(directory: bytes) -> list[str]:
    """Exports from a snapshot that is only this directory, in one block."""
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
    xxh3.argtypes, xxh3.restype = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64], ctypes.c_uint64
    room = ctypes.create_string_buffer(len(directory) + 1000)
    packed = ctypes.CDLL("libzstd.so.1").ZSTD_compress(room, len(room), directory, len(directory), 1)
    block = room.raw[: max(packed, -(-len(directory) // 256))]
    table = struct.pack("<IIQ", packed, len(directory), xxh3(block, len(block), 0))
    header = b"\x89ORRERY\n" + struct.pack("<IIQQ", 1, 1, 40 + len(block) + len(table), len(directory))
    header += struct.pack("<Q", xxh3(table, len(table), xxh3(header, len(header), 0)))
    Path("r/snapshots").mkdir(parents=True)
    Path("r/snapshots/000000001.snap").write_bytes(header + block + table)
    Path("r/run.json").write_text(json.dumps({"scenario": {}}))
    return ["orrery", "export", "r", "--out=export"]


def group(name: bytes) -> bytes:
    """The start of a group whose only member is a group of this name."""
    return struct.pack("<IIH", 0, 1, len(name)) + name


ONE_VALUE = struct.pack("<IHcBQI", 1, 1, b"v", 2, 0, 0)
NO_ORIGIN = "origin|scenario"
MOVE = "[[kinds.a.actuators]]\ntype = 'move'\n"

LIMITS = [
    Limit("bytes of a scenario", 1 << 20, padded, "1 MiB"),
    Limit("bytes of a line", 10_000, lambda n: run(text=SCENARIO + "#" * n), "10000 bytes"),
    Limit("nesting", 32, lambda n: run(text=".".join("x" * n) + f" = 1\n{SCENARIO}"), "32 deep", "unknown key"),
    Limit("kinds", 1000, lambda n: repeated(n - 1, f"[kinds.k@]\n{KIND}"), "1000 entries"),
    Limit("fields", 1000, lambda n: repeated(n - 1, "[fields.f@]\ncap = 9\ngrowth = 1\n"), "1000 entries"),
    Limit("entries of a list", 1000, lambda n: repeated(n, MOVE), "1000 entries"),
    Limit("scheduled changes", 1000, lambda n: repeated(n, "[[schedule]]\nat = 1\nset.kinds.a.age = 9@\n"), "1000"),
    Limit("bytes of a name", 64, lambda n: repeated(1, f"[kinds.{'k' * n}]\n{KIND}"), "64 bytes"),
    Limit("a side", 65_536, lambda n: run(f"world.size=[{n}, 256]"), "65,?536"),
    Limit("cells", 1 << 30, lambda n: run(f"world.size=[32768, {-(-n // 32768)}]", verb="check"), "cells", MEMORY),
    Limit("the budget", 10**18, lambda n: run(f"world.energy={n}"), "world.energy"),
    Limit("a cell of a field", 2**31 - 1, lambda n: run(f"fields.grass.cap={n}", f"fields.grass.growth={n}"), "grass"),
    Limit("actors of a kind", 2**31, lambda n: run(f"kinds.a.count={n}"), "count.*2,?147,?483,?648", MEMORY),
    Limit("inputs of a kind", 4096, sensing, "4,?096"),
    Limit("neurons of a layer", 4096, lambda n: sensing(2, f"brain = {{ type = 'network', hidden = [{n}] }}"), "4096"),
    Limit("genes of a kind", 1 << 20, genes, "genes"),
    Limit("the seed", 2**63 - 1, lambda n: run(options=(f"--seed={n}",)), "--seed"),
    Limit("bytes of a CSV file", 4 << 30, founders, "4096 MiB", f"{MEMORY}|UTF-8"),
    Limit("replicates of a sweep", 10**6, runs, "1,?000,?000"),
    Limit("steps of a range", 10**6, lambda n: sweep(f"--vary=kinds.a.age=1:{n}:1", f"--shard=1/{n}"), "1,?000,?000"),
    Limit("rows of a design", 10**6, design, "1,?000,?000"),
    Limit("groups of a snapshot", 64, lambda n: snapshot(group(b"g") * n + ONE_VALUE), "nest|deep", NO_ORIGIN),
    Limit("a block of a snapshot", 1 << 20, lambda n: snapshot(ONE_VALUE.ljust(n, b"\0")), "block", "directory"),
    Limit("a name in a snapshot", 1024, lambda n: snapshot(group(b"g" * n) + ONE_VALUE), "name", NO_ORIGIN),
    Limit("a line of an edge list", 1 << 16, lambda n: edges(f"a b\nb c\nc {'d' * (n - 2)}\n"), "e.csv:3.*line"),
    Limit("edges of a network", 1 << 30, lambda n: model("epidemic", f"population={-(-n // 16)}", "contacts=32"),
          "edges", MEMORY),
]

SHORTAGES: dict[str, Job] = {
    "fields": lambda _: run("world.size=[30000, 30000]"),
    "founders": lambda _: run("kinds.a.count=100000000"),
    "a population that grows": lambda _: run(
        "world.ticks=99", "fields.grass={ cap = 2000000000, growth = 2000000000 }", "kinds.a.energy=1",
        "kinds.a.actuators=[{ type = 'graze', on = 'grass', bite = 9 }, { type = 'divide' }]"),
    "a restocking": lambda _: run("kinds.a.restock=100000000"),
    "a scheduled change": lambda _: run("kinds.a.restock=0", "schedule=[{ at = 1, set.kinds.a.restock = 100000000 }]"),
    "a CSV file": lambda _: founders(1 << 30),
    "a model's grid": lambda _: model("schelling", "side=30000"),
    "a model's network": lambda _: model("epidemic", "population=100000000"),
}
