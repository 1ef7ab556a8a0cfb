"""The methods of lists and dicts, for ARRAYs and FIXED_DICTs."""

from collections.abc import Iterable, Iterator, MutableMapping, MutableSequence
from typing import Any

from . import native


class Record(dict[str, Any]):
    """A FIXED_DICT that is no part of a property, such as an argument. Its fields are attributes too."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no field '{name}'")
        return self[name]

    def __setattr__(self, name: str, value: object) -> None:
        self.__getattr__(name)
        self[name] = value

    def __reduce__(self) -> tuple[Any, ...]:
        return Record, (dict(self),)


class Joined(native.Container):
    """A part of a property: changing it changes the property."""

    __slots__ = ()

    def copy(self) -> Any:
        """Plain lists and dicts, all the way down."""
        return native.copy_container(self)

    def __eq__(self, other: object) -> Any:
        return self.copy() == other

    def __reduce__(self) -> tuple[Any, ...]:
        plain = self.copy()
        return type(plain), (plain,)

    def __repr__(self) -> str:
        return repr(self.copy())


class Array(Joined, MutableSequence[Any]):
    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return native.iterate(self)

    def __contains__(self, value: object) -> bool:
        return value in native.iterate(self)

    def pop(self, index: int = -1) -> Any:
        return native.pop(self, index)

    def append(self, value: object) -> None:
        native.append(self, value)

    def extend(self, values: Iterable[object]) -> None:
        self[len(self):] = values

    def insert(self, index: int, value: object) -> None:
        self[index:index] = (value,)

    def clear(self) -> None:
        self[:] = ()

    def reverse(self) -> None:
        self[:] = self.copy()[::-1]

    def sort(self, **order: Any) -> None:
        self[:] = sorted(self.copy(), **order)

    def __add__(self, other: Iterable[object]) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Iterable[object]) -> list[Any]:
        return [*other, *self]

    def _get_slice(self, where: slice) -> list[Any]:
        return [self[index] for index in range(len(self))[where]]

    def _set_slice(self, where: slice, values: Iterable[object]) -> None:
        items = list(values)
        first, last, step = where.indices(len(self))
        if step == 1:
            native.splice(self, first, max(first, last), items)
        else:
            whole = self.copy()
            whole[where] = items
            self[:] = whole

    def _delete(self, where: int | slice) -> None:
        chosen = range(len(self))[where]
        if isinstance(chosen, int):
            native.pop(self, chosen)
        elif chosen.step == 1:
            self[chosen.start:chosen.stop] = ()
        else:
            for index in sorted(chosen, reverse=True):
                native.pop(self, index)


class FixedDict(Joined, MutableMapping[str, Any]):
    __slots__ = ()

    def __iter__(self) -> Iterator[str]:
        return iter(native.field_names(self))

    def _delete(self, name: str) -> None:
        raise TypeError("a FIXED_DICT cannot lose a field")
