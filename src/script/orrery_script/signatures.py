"""What the server calls a script's methods with. Loading holds classes to it, and `orrery check` their text."""

from collections.abc import Iterator
from inspect import CO_VARARGS
from types import FunctionType
from typing import NamedTuple

Method = tuple[str, int, bool]  # Its name, how many arguments it declares, and whether the caller's id comes first.

TRAPS = "onEnterTrap", "onLeaveTrap"
# Each hook's parameters after self. One that ends in "=" is not always given.
_HOOKS = {
    "base": {"onGetCell": "", "onLoseCell": "", "onCreateCellFailure": "", "onWriteToDB": "cellData",
             "onPreArchive": "", "onEntitiesEnabled": "", "onClientDeath": "", "onLogOnAttempt": "ip port logOnData"},
    "cell": {"onWriteToDB": "", "onGetWitness": "", "onLoseWitness": "", "onWitnessed": "flag",
             "onTeleportSuccess": "nearby", "onMove": "id userArg", "onMoveFailure": "id userArg",
             **dict.fromkeys(TRAPS, "entity range id userArg=")},
}
_OF_BOTH_SIDES = {"onTimer": "id userArg", "onDestroy": "", "onRestore": ""}
_OF_KBENGINE = {
    "base": {"onClientEnabled": ""},
    "cell": {"onMoveOver": "id userArg", **dict.fromkeys(TRAPS, "entity rangeXZ rangeY id userArg")},
}


class Parameters(NamedTuple):
    """Of a function, with self among them."""

    positional: int
    defaults: int
    takes_more: bool
    needs_keyword: bool

    @staticmethod
    def of(function: FunctionType) -> "Parameters":
        code = function.__code__
        return Parameters(code.co_argcount, len(function.__defaults__ or ()), bool(code.co_flags & CO_VARARGS),
                          code.co_kwonlyargcount > len(function.__kwdefaults__ or ()))

    def take(self, count: int) -> bool:
        fits = self.positional - self.defaults <= count and (count <= self.positional or self.takes_more)
        return fits and not self.needs_keyword


class Call(NamedTuple):
    name: str
    counts: set[int]  # Of its arguments, with self. A function must take one of them.
    wanted: str

    def fault(self, parameters: Parameters) -> str | None:
        return None if any(map(parameters.take, self.counts)) else f"'{self.name}' must take {self.wanted}"


def calls_of(methods: list[Method], side: str, is_kbengine: bool) -> Iterator[Call]:
    """The declared methods, and the hooks whose names they have not taken."""
    for name, count, has_caller in methods:
        first = "self, the caller's id (it is exposed)" if has_caller else "self"
        yield Call(name, {1 + has_caller + count}, f"{first} and the arguments that it declares, which are {count}")
    hooks = _OF_BOTH_SIDES | _HOOKS[side] | (_OF_KBENGINE[side] if is_kbengine else {})
    for name in sorted(hooks.keys() - {name for name, _, _ in methods}):
        words = ["self", *hooks[name].split()]
        fewest = len(words) - hooks[name].endswith("=")
        yield Call(name, {fewest, len(words)}, f"({', '.join(words).replace('=', '=0')})")
