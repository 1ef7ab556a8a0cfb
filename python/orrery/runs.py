"""Runs that leave a folder, as the command line's do."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from . import _native
from .components import Component
from .interrupts import between_ticks
from .kept_code import warn_if_changed
from .loading import PathLike, Settings, Source, loader_and_code, loader_of, request_of, whole_or_none
from .model import Model
from .world import World, restore

if TYPE_CHECKING:
    from pandas import DataFrame

Lineage = bool | Literal["all"]  # True keeps the living and their ancestors.
_LINEAGES = (False, True, "all")  # In the order of the engine's scopes.


def read_csv(file: Path, **options: object) -> "DataFrame":
    import pandas

    return pandas.read_csv(file, float_precision="round_trip", **options)


class Run:
    """A run's folder, whoever made it."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()
        self.info: dict[str, Any] = json.loads((self.folder / "run.json").read_bytes())
        """All of run.json."""

    @property
    def digest(self) -> str:
        return str(self.info["digest"])

    @property
    def ticks(self) -> int:
        return int(self.info["ticks"])

    def stats(self) -> "DataFrame":
        """stats.csv, indexed by tick."""
        return read_csv(self.folder / "stats.csv", index_col="tick")

    def records(self, kind: str) -> "DataFrame":
        """What `record` kept of a kind: a row for each actor and recorded tick."""
        return read_csv(self.folder / os.fsdecode(_native.record_file(kind)))

    def lineage(self) -> "DataFrame":
        """lineage.csv, indexed by id."""
        return read_csv(self.folder / "lineage.csv", index_col="id")

    def world(
        self, model: type[Model] | None = None, *, at: int | None = None, components: Iterable[Component] = ()
    ) -> World:
        """The world of the last snapshot, or of the one kept at that tick."""
        require_model(self.folder, model)
        files = _native.snapshots(os.fsencode(self.folder))
        tick = max(files, default=0) if at is None else at
        if tick not in files:
            raise _native.InputError(f"{self.folder} has no snapshot of tick {tick}, only of {list(files)}")
        return restore(os.fsdecode(files[tick]), model, components=components)

    def __repr__(self) -> str:
        return f"<run of {self.ticks} ticks in {self.folder}>"


def require_model(folder: PathLike, model: type[Model] | None) -> None:
    """Only a scenario gives its world a size. Any other fault of the folder is the runner's to name."""
    with suppress(OSError, json.JSONDecodeError, KeyError):
        world = Run(folder).info["scenario"]["world"]
        if model is None and "size" not in world:
            raise _native.InputError(f"{folder} is a run of the model {world['name']}: give its class too")


@contextmanager
def original_errors() -> Iterator[None]:
    """The runner says where a run failed. That becomes a note on the exception that Python code raised."""
    try:
        yield
    except RuntimeError as failure:
        original = failure.__cause__
        if original is None or original.__traceback__ is None:
            raise
        original.add_note(str(failure).partition(f": {type(original).__name__}")[0])
        raise original from original.__cause__


class RunOptions(TypedDict, total=False):
    """The keywords that run(), fork(), sweep() and serve() share. Each is the command line's option of that name."""

    ticks: int | None
    seed: int | None
    set: Settings | None
    threads: int
    every: int | None
    keep_every: int | None
    record: Sequence[str]
    lineage: Lineage
    components: Iterable[Component]


def job_of(
    model: Source | None, source: Source | None, out: PathLike | None, given: RunOptions
) -> tuple[_native.Loader, _native.Request, _native.Options]:
    """What the engine needs for a run of `model` that starts from `source`."""
    if unknown := given.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"there is no option '{min(unknown)}'; a run has {', '.join(RunOptions.__annotations__)}")
    record, lineage = given.get("record", ()), given.get("lineage", False)
    if lineage not in _LINEAGES:
        raise _native.InputError(f"lineage: must be False, True or 'all', not {lineage!r}")
    return (
        loader_and_code(model, given.get("components", ()))[0],
        request_of(source, given.get("set"), given.get("seed"), given.get("ticks"), given.get("threads", 0)),
        _native.Options(
            os.fsencode(out or ""), whole_or_none("every", given.get("every"), 1),
            whole_or_none("keep_every", given.get("keep_every"), 1),
            ",".join([record] if isinstance(record, str) else record).split(",") if record else [],
            _LINEAGES.index(lineage),
        ),
    )


def ended(folder: PathLike | bytes) -> Run:
    left = Run(os.fsdecode(folder))
    if reason := left.info.get("cannot_resume"):
        warnings.warn(f"the run in {left.folder} cannot be resumed or forked: {reason}", stacklevel=3)
    return left


def run(source: Source, out: PathLike | None = None, **options: Unpack[RunOptions]) -> Run:
    """`orrery run`, for a scenario or a model. `out` is new or empty; without it, a new folder under runs/.

    The options are those of RunOptions. Ctrl-C and SIGTERM take effect once the run is saved.
    """
    job = job_of(source, source, out, options)
    with between_ticks() as keep_going, original_errors():
        folder = _native.run(*job, keep_going)
    return ended(folder)


def resume(
    folder: PathLike,
    model: type[Model] | None = None,
    *,
    ticks: int | None = None,
    threads: int = 0,
    components: Iterable[Component] = (),
) -> Run:
    """`orrery resume`: continues a run in place, to the tick `ticks` or to its planned end."""
    require_model(folder, model)
    loader, code = loader_and_code(model, components)
    with suppress(OSError, json.JSONDecodeError, KeyError):  # The runner names a folder's faults.
        warn_if_changed(Path(folder), Run(folder).info["inputs"], code)
    with between_ticks() as keep_going, original_errors():
        _native.resume(loader, request_of(folder, None, None, ticks, threads), keep_going)
    return ended(folder)


def fork(
    folder: PathLike,
    out: PathLike,
    model: type[Model] | None = None,
    *,
    at: int | None = None,
    **options: Unpack[RunOptions],
) -> Run:
    """`orrery fork`: a new run from another's last snapshot, or from the one kept `at` a tick."""
    require_model(folder, model)
    job = job_of(model, folder, out, options)
    with between_ticks() as keep_going, original_errors():
        made = _native.fork(*job, whole_or_none("at", at), keep_going)
    return ended(made)


def export(
    folder: PathLike,
    out: PathLike,
    model: type[Model] | None = None,
    *,
    at: int | None = None,
    components: Iterable[Component] = (),
) -> list[Path]:
    """`orrery export`: writes a CSV file of the living for each kind into a new or empty folder, and returns them."""
    require_model(folder, model)
    files = _native.export(loader_of(model, components), os.fsencode(folder), os.fsencode(out), whole_or_none("at", at))
    return [Path(os.fsdecode(file)) for file in files]
