"""A world that is watched and steered in a browser."""

import os
from collections.abc import Callable
from typing import Unpack

from . import _native
from .interrupts import between_ticks
from .loading import PathLike, Source, whole
from .model import Model
from .runs import Run, RunOptions, ended, job_of, original_errors, require_model


def _print_link(link: str) -> None:
    print(f"Watch it at {link}", flush=True)


def serve(
    source: Source,
    model: type[Model] | None = None,
    *,
    out: PathLike | None = None,
    port: int | None = None,
    listen: str = "127.0.0.1",
    cert: PathLike = "",
    key: PathLike = "",
    public_url: str = "",
    on_ready: Callable[[str], object] = _print_link,
    until: Callable[[], bool] = lambda: False,
    **options: Unpack[RunOptions],
) -> Run:
    """`orrery serve`, for a scenario, a model, or a run's folder and the `model` that it is a run of, if any.

    `on_ready` is given the link. It serves until Ctrl-C, or until `until()` is true, and returns the last run.
    """
    if not hasattr(_native, "serve"):
        raise RuntimeError("this build of Orrery has no server; build it with -DORRERY_SERVER=ON")
    if not isinstance(source, type) and os.path.isdir(source):
        require_model(source, model)
    job = job_of(model or source, source, out, options)
    chosen_port = None if port is None else whole("port", port, 0, 65535)
    with between_ticks() as keep_going, original_errors():
        folder = _native.serve(
            *job, listen, chosen_port, os.fsencode(cert), os.fsencode(key), public_url, on_ready,
            lambda: keep_going() and not until(),
        )
        if not keep_going():  # The signal takes effect as this block ends, so nothing is returned.
            left = ended(folder)
            print(f"Stopped at tick {left.ticks:,}. The run is in {left.folder}", flush=True)
    return ended(folder)
