"""Many runs over a grid or a design of settings."""

import csv
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Unpack

from . import _native
from .interrupts import between_ticks
from .loading import PathLike, Source, whole, whole_or_none
from .parameters import as_toml
from .runs import Run, RunOptions, job_of, read_csv

if TYPE_CHECKING:
    from pandas import DataFrame


class Sweep:
    """A sweep's folder, whoever made it."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()

    def runs(self) -> "DataFrame":
        """runs.csv, indexed by run: the varied keys, seed, digest, how it ended, and its last statistics."""
        return read_csv(self.folder / "runs.csv", index_col="run", dtype={"digest": str, "reason": str})

    def run(self, number: int) -> Run:
        return Run(self._folders()[number])

    def stats(self) -> "DataFrame":
        """Every recorded row of every run that did not fail, beside the run's number, varied keys and seed."""
        import pandas

        runs, folders = self.runs(), self._folders()
        tables = {number: Run(folders[number]).stats() for number in runs.index[runs["ending"] != "failed"]}
        if not tables:
            raise ValueError(f"{self.folder} has no run that did not fail")
        labels = runs.iloc[:, : runs.columns.get_loc("seed") + 1]
        return labels.join(pandas.concat(tables, names=["run"]), how="inner").reset_index()

    def _folders(self) -> dict[int, Path]:
        return {int(folder.name[4:]): folder for folder in self.folder.glob("run-*") if folder.name[4:].isdigit()}

    def __repr__(self) -> str:
        return f"<sweep in {self.folder}>"


def _choice(value: object) -> str:
    """A plain word needs no quotes, and runs.csv shows each value as it is written here."""
    plain = isinstance(value, str) and re.fullmatch(r"(?!(true|false|inf|nan)$)[A-Za-z_][\w-]*", value)
    return str(value) if plain else as_toml(value)


@contextmanager
def _design_file(design: "PathLike | DataFrame | None") -> Iterator[PathLike]:
    if design is None or isinstance(design, (str, os.PathLike)):
        yield design or ""
        return
    import pandas

    if not isinstance(design, pandas.DataFrame):
        raise TypeError(f"design: must be a CSV file's path or a DataFrame, not {type(design).__name__}")
    if design.empty:
        raise _native.InputError("design: needs a column for each key, and a row for each condition")
    with TemporaryDirectory() as folder:
        file = Path(folder, "design.csv")
        with file.open("w", encoding="utf-8", newline="") as stream:
            # Its number keeps a row that leaves every key alone from looking empty.
            writer = csv.writer(stream)
            writer.writerow(["", *design.columns])
            for number, (values, gaps) in enumerate(zip(design.to_numpy(object), design.isna().to_numpy())):
                writer.writerow([number, *("" if gap else _choice(value) for value, gap in zip(values, gaps))])
        yield file


def sweep(
    source: Source | None = None,
    out: PathLike | None = None,
    *,
    vary: Mapping[str, Iterable[object]] | None = None,
    design: "PathLike | DataFrame | None" = None,
    replicates: int = 1,
    shard: tuple[int, int] | None = None,
    fork_from: PathLike | None = None,
    at: int | None = None,
    progress: Callable[[int, int], object] = lambda done, runs: None,
    **options: Unpack[RunOptions],
) -> Sweep:
    """`orrery sweep` into `out`: every combination of `vary`, or every row of `design`. The same call continues it.

    Values may also be a string as `--vary` takes it, such as "0:1:0.25". `design` is a CSV file or a DataFrame.
    `fork_from` is a run or a sweep to fork, `at` a kept snapshot or its last; `source` is then its model, or None for
    a scenario. A run that fails keeps its row, and gives a warning.
    """
    if out is None:
        raise TypeError("a sweep needs `out`, its folder")
    if source is None and fork_from is None:
        raise TypeError("a sweep needs a scenario, a model or `fork_from`")
    varied = [
        f"{key}={values if isinstance(values, str) else ','.join(map(_choice, values))}"
        for key, values in (vary or {}).items()
    ]
    with between_ticks() as keep_going, _design_file(design) as design_file:
        failure = _native.sweep(
            *job_of(source, source, out, options), os.fsencode(fork_from or ""),
            whole_or_none("at", at), varied, os.fsencode(design_file), whole("replicates", replicates, 1),
            "" if shard is None else f"{shard[0]}/{shard[1]}", keep_going, progress,
        )
    if failure:
        warnings.warn(f"some runs failed; the first was {os.fsdecode(failure)}", stacklevel=2)
    return Sweep(out)
