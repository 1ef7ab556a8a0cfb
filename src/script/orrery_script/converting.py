"""Objects that are not plain data: those that `implementedBy` converts, and those that are pickled."""

import io
import os
import pickle
from collections.abc import Mapping
from functools import cache, reduce
from types import FunctionType
from typing import Any

from . import native
from .importing import SIDES, importers, is_from

# Ids start again at a restart, so a mailbox that was saved must not reach whoever has its id now.
_THIS_RUN = os.urandom(8)


def _named(side: str, module: str, name: str) -> Any:
    return reduce(getattr, name.split("."), importers[side].module(module))


class _Pickler(pickle.Pickler):
    def persistent_id(self, thing: Any) -> object:
        if isinstance(thing, (native.Part, native.Mailbox, native.View)):
            return "mailbox", _THIS_RUN, native.address(thing)
        # Without its side, so that the other side, and the scripts after a reload, find their own.
        if isinstance(thing, (type, FunctionType)) and any(is_from(thing, side) for side in SIDES):
            if "<" not in thing.__qualname__:
                return "script", thing.__module__.partition(".")[2], thing.__qualname__
        return None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, known: Any) -> Any:
        kind, first, second = known
        if kind == "script":
            return _named(native.side(), first, second)
        return native.mailbox_at(*second) if first == _THIS_RUN else None

    def find_class(self, module: str, name: str) -> Any:
        if importers[native.side()].has(module.partition(".")[0]):
            return _named(native.side(), module, name)
        return super().find_class(module, name)


def dumps(thing: object) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream, protocol=5).dump(thing)
    return stream.getvalue()


def loads(pickled: bytes) -> object:
    """Only for what the server's own code wrote: the decoder refuses a pickle from a client."""
    return _Unpickler(io.BytesIO(pickled)).load()


@cache
def converter(side: str, name: str) -> Any:
    module, _, attribute = name.rpartition(".")
    if not module:
        raise ValueError(f"implementedBy needs MODULE.OBJECT, not '{name}'")
    found = _named(side, module, attribute)
    return found() if isinstance(found, type) else found


def to_dict(name: str, thing: object) -> object:
    own = converter(native.side(), name)
    is_converted = own.isSameType(thing) if hasattr(own, "isSameType") else not isinstance(thing, Mapping)
    return own.getDictFromObj(thing) if is_converted else thing


def from_dict(name: str, fields: object) -> object:
    return converter(native.side(), name).createObjFromDict(fields)


def to_stream(name: str, thing: object) -> object:
    return converter(native.side(), name).addToStream(thing)


def from_stream(name: str, stream: bytes) -> object:
    own = converter(native.side(), name)
    return own.defaultValue() if not stream and hasattr(own, "defaultValue") else own.createFromStream(stream)
