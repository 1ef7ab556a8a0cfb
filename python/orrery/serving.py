"""A world that is watched and steered in a browser."""

import os
from collections.abc import Callable, Iterable, Sequence

from . import _native
from .components import Component
from .interrupts import between_ticks
from .loading import PathLike, Settings, Source, loader_of, request_of, whole
from .model import Model
from .runs import Run, ended, options_of, original_errors, require_model


def _print_link(link: str) -> None:
    print(f"Watch it at {link}", flush=True)


def serve(
    source: Source,
    model: type[Model] | None = None,
    *,
    out: PathLike | None = None,
    ticks: int | None = None,
    seed: int | None = None,
    set: Settings | None = None,
    threads: int = 0,
    every: int | None = None,
    keep_every: int | None = None,
    record: Sequence[str] = (),
    components: Iterable[Component] = (),
    port: int | None = None,
    listen: str = "127.0.0.1",
    cert: PathLike = "",
    key: PathLike = "",
    public_url: str = "",
    on_ready: Callable[[str], object] = _print_link,
    until: Callable[[], bool] = lambda: False,
) -> Run:
    """`orrery serve`, for a scenario, a model, or a run's folder and the `model` that it is a run of, if any.

    `on_ready` is given the link. It serves until Ctrl-C, or until `until()` is true, and returns the last run.
    """
    if not hasattr(_native, "serve"):
        raise RuntimeError("this build of Orrery has no server; build it with -DORRERY_SERVER=ON")
    if not isinstance(source, type) and os.path.isdir(source):
        require_model(source, model)
    loader, request = loader_of(model or source, components), request_of(source, set, seed, ticks, threads)
    options = options_of(out, every, keep_every, record, False)
    chosen_port = None if port is None else whole("port", port, 0, 65535)
    with between_ticks() as keep_going, original_errors():
        folder = _native.serve(
            loader, request, options, listen, chosen_port, os.fsencode(cert), os.fsencode(key), public_url, on_ready,
            lambda: keep_going() and not until(),
        )
        if not keep_going():  # The signal takes effect as this block ends, so nothing is returned.
            left = ended(folder)
            print(f"Stopped at tick {left.ticks:,}. The run is in {left.folder}", flush=True)
    return ended(folder)
