"""What the module BigWorld has on both sides."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

from . import native
from .components import EntityComponent
from .defer import Deferred

__all__ = ["DEFAULT_SPACE", "Deferred", "EntityComponent", "addTimer", "callback", "cancelCallback", "delTimer",
           "globalData", "hasEcosystem", "time"]

DEFAULT_SPACE = native.DEFAULT_SPACE


class Entities(Mapping[int, Any]):
    """A side's entities by id. Its keys, values and items are lists, so a loop over them may create and destroy."""

    def __init__(self, side: str) -> None:
        self._side = side

    def get(self, id: Any, default: Any = None) -> Any:
        found = native.parts(self._side).get(id)
        if found is None and isinstance(id, int) and 0 < id < 2**64:
            found = native.find(self._side, id)
        return default if found is None else found

    def __getitem__(self, id: int) -> Any:
        if (found := self.get(id)) is None:
            raise KeyError(id)
        return found

    def __contains__(self, id: object) -> bool:
        return self.get(id) is not None

    def __iter__(self) -> Iterator[int]:
        return iter(native.ids(self._side))

    def __len__(self) -> int:
        return native.count(self._side)

    def keys(self) -> Any:
        return native.ids(self._side)

    def values(self) -> Any:
        return [self[id] for id in self]

    def items(self) -> Any:
        return [(id, self[id]) for id in self]

    def __repr__(self) -> str:
        return f"<{len(self)} {self._side} entities>"


class SharedData(Mapping[Any, Any]):
    """Reading gives a copy, so only assigning and deleting a key change what others see."""

    def __init__(self, of_bases: bool) -> None:
        self._of_bases = of_bases

    def __getitem__(self, key: object) -> Any:
        if key not in self:
            raise KeyError(key)
        return native.shared_get(self._of_bases, key)

    def __contains__(self, key: object) -> bool:
        return native.shared_has(self._of_bases, key)

    def __iter__(self) -> Iterator[Any]:
        return iter(native.shared_keys(self._of_bases))

    def __len__(self) -> int:
        return native.shared_size(self._of_bases)

    def __repr__(self) -> str:
        return repr(dict(self))


class GlobalData(SharedData, MutableMapping[Any, Any]):
    def __setitem__(self, key: object, value: object) -> None:
        hash(key)
        native.shared_set(key, value)

    def __delitem__(self, key: object) -> None:
        if not native.shared_erase(key):
            raise KeyError(key)


globalData = GlobalData(of_bases=False)
hasEcosystem = native.has_ecosystem
time = native.time
delTimer = cancelCallback = native.del_callback


def addTimer(callback: Callable[[int, int], object], initialOffset: float, repeatOffset: float = 0,
             userArg: int = 0) -> int:
    return native.add_callback(callback, initialOffset, repeatOffset, userArg)


def callback(delay: float, function: Callable[[], object]) -> int:
    if not callable(function):
        raise TypeError(f"expected a function to call back, not {type(function).__name__}")
    return native.add_callback(lambda id, user_arg: function(), delay, 0, 0)
