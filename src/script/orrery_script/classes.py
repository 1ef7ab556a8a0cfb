"""Finds the class of each type in a side's scripts, and gives it the declared members."""

from collections.abc import Iterable
from inspect import getattr_static
from types import FunctionType
from typing import Any, NamedTuple

from . import kbengine, native
from .base import Base, Proxy
from .cell import CellPart, Entity
from .components import EntityComponent, components_method, owners_property
from .importing import Importer, is_from, misnamed_scripts
from .parts import Opaque
from .signatures import Call, Method, Parameters, calls_of


class Declared(NamedTuple):
    name: str
    has_client: bool
    # Name, descriptor unless it is opaque, whether clients see it, and whether it is persistent.
    properties: list[tuple[str, object, bool, bool]]
    methods: list[Method]
    components: list[tuple[str, str]]  # Name and type.


def _class_for(importer: Importer, name: str, required: type, default: type) -> Any:
    """A type without a script has no logic on this side."""
    if not importer.has(name):
        return type(name, (default,), {})
    module = importer.module(name)
    if not hasattr(module, name) and not (module.__file__ and module.__loader__.get_data(module.__file__).strip()):
        return type(name, (default,), {})
    found = getattr(module, name, None)
    if not (isinstance(found, type) and issubclass(found, required)):
        raise TypeError(f"{module.__file__} must define a class {name}, derived from BigWorld.{default.__name__} or "
                        "its counterpart in KBEngine")
    return found if is_from(found, importer.side) else type(name, (found,), {})


def _declare(made: type, name: str, descriptor: object) -> None:
    if isinstance(vars(made).get(name), (FunctionType, classmethod, staticmethod)):
        raise TypeError(f"{made.__module__}.{made.__name__} has a method '{name}', which is a declared property")
    setattr(made, name, descriptor)


def _own(made: type, table: str) -> Any:
    if table not in vars(made):
        setattr(made, table, {})
    return vars(made)[table]


def _check_signatures(made: type, calls: Iterable[Call]) -> None:
    for call in calls:
        function = getattr_static(made, call.name) if hasattr(made, call.name) else None
        if isinstance(function, FunctionType) and (fault := call.fault(Parameters.of(function))):
            raise TypeError(f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}: {fault}")


def _entity_class(importer: Importer, declared: Declared) -> Any:
    if importer.side == "cell":
        made = _class_for(importer, declared.name, CellPart, Entity)
    else:
        made = _class_for(importer, declared.name, Base, Proxy if declared.has_client else Base)
    components = {name: _class_for(importer, type_name, EntityComponent, EntityComponent)
                  for name, type_name in declared.components}
    _own(made, "_bw_components")[declared.name] = components
    _own(made, "_bw_opaque")[declared.name] = [name for name, descriptor, *_ in declared.properties if not descriptor]
    for name, descriptor, is_shown, is_persistent in declared.properties:
        _declare(made, name, descriptor or Opaque(name, is_shown, is_persistent))
        component, _, member = name.partition(".")
        if member and component in components:
            _declare(components[component], member, owners_property(member))
    for name, _, _ in declared.methods:
        component, _, member = name.partition(".")
        if member and component in components:
            setattr(made, name, components_method(component, member))
    is_kbengine = issubclass(made, (kbengine.Entity, kbengine.CellEntity))
    for owner, its_class in {"": made, **components}.items():
        methods = [(name.rpartition(".")[2], count, has_caller) for name, count, has_caller in declared.methods
                   if name.rpartition(".")[0] == owner]
        _check_signatures(its_class, calls_of(methods, importer.side, is_kbengine))
    return made


def entity_classes(importer: Importer) -> dict[str, Any]:
    types = [Declared(*each) for each in native.declared_types(importer.side)]
    misnamed = misnamed_scripts(importer.folders)
    for declared in types:
        if declared.name in misnamed and not importer.has(declared.name):
            raise ImportError("{}: {}".format(*misnamed[declared.name]))
    return {declared.name: _entity_class(importer, declared) for declared in types}
