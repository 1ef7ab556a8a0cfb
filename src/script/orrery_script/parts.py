"""What the base and cell parts of an entity share, in both dialects.

Hooks have no empty defaults: in `class Avatar(Entity, Mixin)`, one would hide the mixin's.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from . import native
from .errors import describe, guard
from .importing import run_as

# What createBase() was given beyond the declared properties, on its way to the new object.
_undeclared: dict[str, object] = {}
# Opaque properties that clients see: those that have been used, and those that a script can change without a use.
_touched: dict[tuple[int, str], "Part"] = {}
_reachable: dict[tuple[int, str], "Part"] = {}


def create(make: Callable[..., Any], type_name: str, given: dict[str, object], *args: object) -> Any:
    """Calls `make` with the type, `args` and the properties. The rest become plain attributes of its entity."""
    declared = {}
    try:
        for name, value in given.items():
            if name in ("position", "direction", "spaceID") or native.declares(type_name, name):
                declared[name] = value
            else:
                _undeclared[name] = value
        return make(type_name, *args, declared)
    finally:
        _undeclared.clear()


def _fetch(part: "Part", name: str) -> object:
    return run_as(native.side_of(part), native.copy_property, part, name)


def _store(part: "Part", name: str) -> None:
    """A value that the setter refuses is reported once, and the property is stale until it takes one."""
    if name not in vars(part) or native.is_destroyed(part):
        return
    try:
        run_as(native.side_of(part), native.set_property, part, name, vars(part)[name])
    except Exception as error:
        if name not in part._bw_stale:
            native.report(f"{part!r}: the changes to '{name}' can be neither saved nor sent:\n{describe(error)}")
        part._bw_stale |= {name}
    else:
        _freshen(part, name)


def _freshen(part: "Part", name: str) -> None:
    if name in part._bw_stale:
        part._bw_stale -= {name}


def _store_touched() -> None:
    due = list(_touched.items())
    _touched.clear()
    for (id, name), part in due:
        _store(part, name)
        if not native.is_destroyed(part) and native.is_reachable(vars(part), name):
            if not _reachable:
                native.add_callback(_touch_reachable, 0, 0, 0)
            _reachable[id, name] = part


def _touch_reachable(timer: int, user_arg: int) -> None:
    due = list(_reachable.items())
    _reachable.clear()
    for (_, name), part in due:
        _touch(part, name)


def _touch(part: "Part", name: str) -> None:
    if not _touched:
        native.post(_store_touched)
    _touched[native.id_of(part), name] = part


class Opaque:
    """A property that holds a script's own objects: PYTHON, or `implementedBy`.

    The entity keeps the object, so that changes inside it last. It goes through the setter again before it is saved
    and, if clients see it, in the pass after each use and in every tick while a script keeps a reference into it.
    For the database, any use counts as a change.
    """

    def __init__(self, name: str, is_shown: bool, is_persistent: bool) -> None:
        self._name = name
        self._is_shown = is_shown
        self._is_persistent = is_persistent

    def __get__(self, part: "Part | None", owner: object = None) -> Any:
        if part is None:
            return self
        kept = part.__dict__
        if self._name not in kept:
            kept[self._name] = _fetch(part, self._name)
        if self._is_shown:
            _touch(part, self._name)
        if self._is_persistent:
            native.mark_unsaved(part)
        return kept[self._name]

    def __set__(self, part: "Part", value: object) -> None:
        run_as(native.side_of(part), native.set_property, part, self._name, value)
        _freshen(part, self._name)
        stored = _fetch(part, self._name)
        vars(part)[self._name] = value if type(value) is type(stored) else stored
        if self._is_shown:
            _touch(part, self._name)


class Part(native.Part):
    # By the name of each type that the class serves.
    _bw_opaque: ClassVar[dict[str, list[str]]]
    _bw_components: ClassVar[dict[str, dict[str, Any]]]
    _bw_stale: frozenset[str] = frozenset()  # Opaque properties whose objects the setter last refused.

    id = property(native.id_of)
    className = property(native.type_name)
    isDestroyed = property(native.is_destroyed)
    client = property(native.client)
    ownClient = property(native.client)
    energy = property(native.energy)

    def addTimer(self, initialOffset: float, repeatOffset: float = 0, userArg: int = 0) -> int:
        if userArg == native.COMPONENT_TIMER:
            raise ValueError(f"a timer's userArg must be above {native.COMPONENT_TIMER}")
        return native.add_timer(self, initialOffset, repeatOffset, userArg)

    def delTimer(self, id: int) -> bool:
        return native.del_timer(self, id)

    def spendEnergy(self, amount: int) -> bool:
        return native.spend_energy(self, amount)

    def giveEnergy(self, receiver: Any, amount: int) -> bool:
        return native.give_energy(self, getattr(receiver, "id", receiver), amount)

    def __repr__(self) -> str:
        return f"<{native.side_of(self)} {native.type_name(self)} {native.id_of(self)}>"

    def _bw_attached(self) -> list[Any]:
        names = self._bw_components[native.type_name(self)]
        return [vars(self)[name] for name in names if name in vars(self)] if names else []

    def _bw_hear(self, hook: str, *args: object) -> Any:
        """Calls the hook on each component that has it, then on the entity if it has."""
        for component in self._bw_attached():
            if hasattr(component, hook):
                guard(getattr(component, hook), *args)
        own = getattr(self, hook, None)
        return None if own is None else own(*args)

    def _bw_enter(self) -> None:
        if _undeclared:  # vars() gives an object a dict, which slows all its attributes.
            vars(self).update(_undeclared)
            _undeclared.clear()
        components = []
        for name, made in self._bw_components[native.type_name(self)].items():
            component = vars(self)[name] = made.__new__(made)
            component.owner, component.name, component._bw_timers = self, name, {}
            components.append(component)
        for component in components:
            guard(component.__init__)
        type(self).__init__(self)
        for component in components:
            if hasattr(component, "onAttached"):
                guard(component.onAttached, self)

    def _bw_leave(self) -> None:
        try:
            self._bw_hear("onDestroy")
        finally:
            del native.parts(native.side_of(self))[native.id_of(self)]
            for component in self._bw_attached():
                if hasattr(component, "onDetached"):
                    guard(component.onDetached, self)
            self._bw_settle()

    def _bw_settle(self) -> list[str]:
        """Stores the opaque properties that it has read, and names them."""
        names = [name for name in self._bw_opaque[native.type_name(self)] if name in vars(self)]
        for name in names:
            _store(self, name)
        return names

    def _bw_stay_unsaved(self) -> None:
        """At a write. If a script keeps a way to change what is written, the next transaction must look again."""
        names = ["cellData", *(name for name in self._bw_opaque[native.type_name(self)]
                               if native.is_persistent(self, name))]
        if any(native.is_reachable(vars(self), name) for name in names):
            native.post(lambda: native.mark_unsaved(self))

    def _bw_component_timer(self, id: int) -> None:
        for component in self._bw_attached():
            if id in component._bw_timers:
                user_arg, repeats = component._bw_timers[id]
                if not repeats:
                    del component._bw_timers[id]
                component.onTimer(id, user_arg)
