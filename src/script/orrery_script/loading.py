"""Loads and reloads a game's scripts, and calls its personality."""

import gc
import inspect
import sys
from contextlib import suppress
from functools import reduce
from types import ModuleType
from typing import Any, NamedTuple

from . import native
from .base import Proxy
from .classes import entity_classes
from .converting import converter
from .errors import guard, why_no_account
from .importing import SIDES, Importer, importers, is_from, run_as
from .modules import provided


class Loaded(NamedTuple):
    classes: dict[str, Any]
    personality: ModuleType | None


_personalities: list[str] = []
_running: dict[str, Loaded] = {}


def _load_side(side: str, also: list[str]) -> Loaded:
    importer = importers[side]
    personality = next((importer.module(name) for name in _personalities if importer.has(name)), None)
    classes = entity_classes(importer)
    for name in also:
        try:
            importer.module(name)
        except ModuleNotFoundError as missing:
            if not f"{side}.{name}.".startswith(f"{missing.name}.") and importer.has(name.partition(".")[0]):
                raise
    return Loaded(classes, personality)


def _adopt(loaded: dict[str, Loaded]) -> None:
    _running.update(loaded)
    for side in SIDES:
        for name, made in loaded[side].classes.items():
            native.set_class(name, side, made, issubclass(made, Proxy))


def load(scripts: str, personality: str, account_type: str) -> None:
    _personalities[:] = [personality] if personality else ["BWPersonality", "kbemain"]
    for side in SIDES:
        importers[side] = Importer(scripts, side, provided(side))
        sys.meta_path.insert(0, importers[side])
    if personality and not any(importer.has(personality) for importer in importers.values()):
        raise ModuleNotFoundError(f"the settings name a personality '{personality}', which is not in {scripts}")
    loaded = {side: run_as(side, _load_side, side, []) for side in SIDES}
    account = loaded["base"].classes.get(account_type)
    if account is not None and is_from(account, "base") and not issubclass(account, Proxy):
        raise TypeError(f"{sys.modules[account.__module__].__file__}: {why_no_account(account_type)}")
    _adopt(loaded)


def _move_entities(loaded: dict[str, Loaded]) -> None:
    for side in SIDES:
        for part in list(native.parts(side).values()):
            part.__class__ = loaded[side].classes[native.type_name(part)]
            for name, made in part._bw_components[native.type_name(part)].items():
                vars(part)[name].__class__ = made


def _move_other_objects() -> None:
    """Whatever else is of a script's class takes the class that now has its name, where Python allows that."""
    successors: dict[type, Any] = {}
    for thing in gc.get_objects():
        old = type(thing)
        if old not in successors:
            is_scripts = any(is_from(old, side) for side in SIDES) and not issubclass(old, native.Part)
            module = sys.modules.get(old.__module__) if is_scripts else None
            successors[old] = reduce(lambda at, name: getattr(at, name, None), old.__qualname__.split("."), module)
        if successors[old] not in (None, old):
            with suppress(TypeError):
                object.__setattr__(thing, "__class__", successors[old])


def reload() -> None:
    old = {side: importers[side].start_afresh() for side in SIDES}
    try:
        # What the old code imported late is loaded now, so that a mistake in it shows while there is a way back.
        used = {side: [name.partition(".")[2] for name in old[side] if name != side] for side in SIDES}
        loaded = {side: run_as(side, _load_side, side, used[side]) for side in SIDES}
        for name, made in loaded["base"].classes.items():
            if issubclass(made, Proxy) != issubclass(_running["base"].classes[name], Proxy):
                raise TypeError(f"only a restart can change whether {name} is a Proxy")
        _move_entities(loaded)
    except BaseException:
        native.calm()
        _move_entities(_running)
        for side in SIDES:
            importers[side].start_afresh()
            sys.modules.update(old[side])
        raise
    finally:
        converter.cache_clear()
    _adopt(loaded)
    _move_other_objects()


def _tell(side: str, hook: str, *args: object) -> None:
    """With as many of the arguments as it takes, since the dialects differ in that."""
    if (function := getattr(_running[side].personality, hook, None)) is None:
        return
    code = inspect.unwrap(function).__code__
    taken = args if code.co_flags & inspect.CO_VARARGS else args[:code.co_argcount]
    run_as(side, function, *taken)


def initialise(is_reload: bool) -> None:
    try:
        _tell("base", "onInit", is_reload)
    finally:
        if is_reload:  # The cell's new code runs whatever became of the base's.
            _tell("cell", "onInit", True)
    if not is_reload:
        _tell("cell", "onInit", False)


def ready(did_auto_load: bool) -> None:
    guard(_tell, "cell", "onCellAppReady", did_auto_load)
    guard(_tell, "base", "onBaseAppReady", True, did_auto_load)
    for side in SIDES:
        guard(_tell, side, "onAppReady", True, did_auto_load)


def stop() -> None:
    guard(_tell, "base", "onBaseAppShutDown", 0)
    for side in SIDES:
        guard(_tell, side, "onFini")
