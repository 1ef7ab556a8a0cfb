"""From what a caller names, a scenario or a model, to what the engine builds."""

import inspect
import operator
import os
from collections.abc import Iterable, Mapping

from . import _native
from .components import Component
from .kept_code import code_of
from .model import Model
from .parameters import Parameter, as_toml

PathLike = str | os.PathLike[str]
Source = PathLike | type[Model]
Settings = Mapping[str, object]


def loader_of(model: Source | None, components: Iterable[Component]) -> _native.Loader:
    """Of a model's class, or else of scenarios."""
    components = list(components)
    if not all(isinstance(component, Component) for component in components):
        raise TypeError("a component needs @orrery.sensor(), reflex(), brain() or actuator()")
    if not isinstance(model, type):
        return _native.scenario_loader(components)
    if not issubclass(model, Model):
        raise TypeError(f"{model.__name__} is not a subclass of orrery.Model")
    if components:
        raise TypeError("components belong to scenarios, not to models")
    declared = {name: value for name, value in inspect.getmembers(model) if isinstance(value, Parameter)}
    return _native.model_loader(
        model.__name__, declared, model._build, model.ticks, model.every, model.ends_when_all_have_died
    )


def loader_and_code(model: Source | None, components: Iterable[Component]) -> tuple[_native.Loader, dict[str, bytes]]:
    """A loader whose runs keep the user's code, and that code."""
    components = list(components)
    loader = loader_of(model, components)
    code = code_of([model] if isinstance(model, type) else [each.function for each in components])
    return loader.with_sources(code), code


def whole(name: str, value: int, low: int = 0, high: int = 2**63 - 1) -> int:
    if not low <= operator.index(value) <= high:
        raise _native.InputError(f"{name}: must be from {low} to {high}, not {value}")
    return operator.index(value)


def whole_or_none(name: str, value: int | None, low: int = 0) -> int | None:
    return None if value is None else whole(name, value, low)


def as_settings(settings: Settings | None) -> list[str]:
    return [f"{key}={as_toml(value)}" for key, value in (settings or {}).items()]


def request_of(
    source: Source | None, settings: Settings | None, seed: int | None, ticks: int | None, threads: int
) -> _native.Request:
    file = os.fsencode("" if source is None or isinstance(source, type) else source)
    seed, ticks = whole_or_none("seed", seed), whole_or_none("ticks", ticks)
    return _native.Request(file, as_settings(settings), seed, ticks, whole("threads", threads, 0, 1024))
