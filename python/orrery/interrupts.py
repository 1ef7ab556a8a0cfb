"""Ends native work between two ticks: on Ctrl-C or SIGTERM, and when the interpreter exits."""

import atexit
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

_USUAL_HANDLERS: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
_LONGEST_WAIT = 60  # Seconds, for a tick and a snapshot.

_exiting = threading.Event()
_idle = threading.Condition()
_working: list[threading.Thread] = []


@atexit.register
def _stop_daemons() -> None:
    """Python is about to kill them, which native code does not survive."""
    _exiting.set()
    with _idle:
        _idle.wait_for(lambda: not any(thread.is_alive() for thread in _working), _LONGEST_WAIT)


@contextmanager
def _until_exit() -> Iterator[Callable[[], bool]]:
    thread = threading.current_thread()
    _working.append(thread)
    try:
        if not _exiting.is_set():
            yield lambda: not _exiting.is_set()
        if _exiting.is_set():
            raise SystemExit
    finally:
        with _idle:
            _working.remove(thread)
            _idle.notify_all()


@contextmanager
def _until_signal() -> Iterator[Callable[[], bool]]:
    held: list[int] = []
    taken = {number: handler for number, handler in _USUAL_HANDLERS.items() if signal.getsignal(number) == handler}

    def deliver() -> None:
        for number, handler in taken.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held.pop())

    def hold(number: int, frame: object) -> None:
        again, held[:] = bool(held), [number]
        if again:
            deliver()

    for number in taken:
        signal.signal(number, hold)
    try:
        yield lambda: not held
    finally:
        deliver()


def between_ticks() -> AbstractContextManager[Callable[[], bool]]:
    """Gives a function that is false once the work should end. The signal then takes effect as the block ends.

    A second signal acts at once, for code that is stuck.
    """
    return _until_signal() if threading.current_thread() is threading.main_thread() else _until_exit()
