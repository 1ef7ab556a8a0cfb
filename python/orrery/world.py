"""A world in memory, which Python advances and looks into."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .arrays import Array, column_of, each, frozen
from .components import Component
from .interrupts import between_ticks
from .loading import PathLike, Settings, Source, as_settings, loader_of, request_of, whole, whole_or_none
from .model import Model

if TYPE_CHECKING:
    from pandas import DataFrame


class Kind(Mapping[str, Array]):
    """The columns of one kind of actor, by name. Each is a read-only copy with a row an actor, oldest first."""

    def __init__(self, world: "World", name: str) -> None:
        self._world = world
        self._native = world._native
        self.name = name

    @property
    def count(self) -> int:
        """The living."""
        return self._native.count(self.name)

    def __getitem__(self, column: str) -> Array:
        return column_of(self._native.read(self.name, column), column in self._world._writable(self.name))

    def __setitem__(self, column: str, values: ArrayLike) -> None:
        """Writes a column that Python code declared."""
        dtype = self[column].dtype
        if column not in self._world._writable(self.name):
            raise ValueError(
                f"'{column}' cannot be written: the engine keeps it in step with the energy ledger and the spatial "
                "index. Only columns that Python code declared can be"
            )
        self._native.write(self.name, column, each(values, self.count, dtype, f"'{column}'"))

    def __contains__(self, column: object) -> bool:
        return column in self._native.columns(self.name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._native.columns(self.name))

    def __len__(self) -> int:
        return len(self._native.columns(self.name))

    def frame(self) -> "DataFrame":
        """The columns of one value an actor, indexed by id."""
        import pandas

        columns = {name: np.asarray(self[name]) for name in self}
        return pandas.DataFrame({name: cells for name, cells in columns.items() if cells.ndim == 1}).set_index("id")

    def __repr__(self) -> str:
        return f"<{self.count} of {self.name}: {', '.join(self)}>"


class Fields(Mapping[str, Array]):
    """Each field as a read-only copy, indexed [y, x]. Row 0 is the south."""

    def __init__(self, native: _native.World) -> None:
        self._native = native

    def __getitem__(self, name: str) -> Array:
        return frozen(self._native.field(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._native.fields())

    def __len__(self) -> int:
        return len(self._native.fields())

    def __repr__(self) -> str:
        return f"<fields: {', '.join(self)}>"


class World:
    """Made by load() or restore(). One thread may use it at a time, and different worlds run side by side."""

    def __init__(self, native: _native.World, components: Iterable[Component]) -> None:
        self._native = native
        self._own_columns = {name for component in components for name in component.needs.columns}
        self._shown: Model | None = None
        native.statistics()  # A change carries the last row over to the new model, so there must be one.

    @property
    def model(self) -> Any:
        """The instance of a Python model, which a change of settings replaces; None for a scenario."""
        self._shown = self._native.model()
        return self._shown

    @property
    def name(self) -> str:
        return self._native.name()

    @property
    def time(self) -> int:
        """Ticks since the start."""
        return self._native.time()

    @property
    def seed(self) -> int:
        return self._native.seed()

    @property
    def scenario(self) -> Any:
        """What the world was built from, with the defaults and the changes since, as run.json has it."""
        return json.loads(self._native.scenario())

    @property
    def finished(self) -> str | None:
        """The reason that a model gave to finish(). Such a world no longer advances."""
        return self._native.finish_reason() or None

    @property
    def kinds(self) -> Mapping[str, Kind]:
        return {name: Kind(self, name) for name in self._native.kinds()}

    @property
    def fields(self) -> Mapping[str, Array]:
        return Fields(self._native)

    def advance(self, ticks: int = 1) -> None:
        """Ctrl-C raises KeyboardInterrupt between two ticks, so the world can go on afterwards."""
        try:
            with between_ticks() as keep_going:
                self._native.advance(whole("ticks", ticks), keep_going)
        finally:
            self._retire_replaced_model()

    def change(self, set: Settings | None = None, *, seed: int | None = None) -> None:
        """Goes on from the present state with other settings or another seed, as a fork does."""
        self._native.change(as_settings(set), whole_or_none("seed", seed))
        self._retire_replaced_model()

    def save(self, file: PathLike) -> None:
        """Writes a snapshot for restore(). An old file is replaced only by a whole new one."""
        self._native.save(os.fsencode(file))

    def digest(self) -> str:
        """A hash of the whole state, in hex, as the command line prints it."""
        return self._native.digest()

    def statistics(self) -> dict[str, int | float]:
        """A row of stats.csv. Births and deaths are since the last earlier tick that was asked about, or loading."""
        return self._native.statistics()

    def record(self, ticks: int, every: int = 1) -> "DataFrame":
        """Advances, and returns the statistics of now, of each multiple of `every` and of the end, indexed by tick."""
        import pandas

        end = self.time + whole("ticks", ticks)
        every = whole("every", every, 1)
        rows = [self.statistics()]
        while self.time < end and not self.finished:
            self.advance(min(every - self.time % every, end - self.time))
            rows.append(self.statistics())
        return pandas.DataFrame(rows).set_index("tick")

    def picture(self) -> bytes | None:
        """A PNG of the world from above, which a notebook shows by itself. None without a grid or a plane."""
        return self._native.picture()

    def _repr_png_(self) -> bytes | None:
        return self.picture()

    def __repr__(self) -> str:
        counts = "".join(f", {kind.count} of {name}" for name, kind in self.kinds.items())
        return f"<{self.name} at tick {self.time}{counts}>"

    def _retire_replaced_model(self) -> None:
        if (old := self._shown) is not None and old is not self.model:
            old._retire()

    def _writable(self, kind: str) -> Iterable[str]:
        return self._own_columns if self.model is None else list(self.model._kinds[kind]._dtypes)


def load(
    source: Source,
    *,
    seed: int | None = None,
    set: Settings | None = None,
    threads: int = 0,
    components: Iterable[Component] = (),
) -> World:
    """Builds a world at tick 0 from a scenario, an earlier run.json or a subclass of Model.

    `set` has the keys of `--set`. `threads` never changes a result; 0 means all.
    """
    components = list(components)
    request = request_of(source, set, seed, None, threads)
    return World(_native.World(loader_of(source, components), request, False), components)


def restore(
    file: PathLike, model: type[Model] | None = None, *, threads: int = 0, components: Iterable[Component] = ()
) -> World:
    """The world of a snapshot. A snapshot holds no code, so name its model or its components again."""
    components = list(components)
    request = request_of(file, None, None, None, threads)
    return World(_native.World(loader_of(model, components), request, True), components)
