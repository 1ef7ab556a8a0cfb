"""A script's exceptions: how they are shown and counted."""

import importlib
import signal
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from . import native

# Each raises NotImplementedError, and `orrery check` lists its calls.
UNSUPPORTED_METHODS = ("navigateStep", "navigate", "canNavigateTo", "navigatePathPoints", "getRandomPoints")
UNSUPPORTED_FUNCTIONS = ("addSpaceGeometryMapping", "delSpaceGeometryMapping", "getSpaceGeometryMapping", "collide",
                         "raycast")
_UNSHOWN = "<orrery_script", "<frozen importlib", str(importlib.__file__)


class ScriptInterrupted(BaseException):
    """The call took too long. It is raised again at every line, until the call has ended."""


def why_unsupported(name: str) -> str:
    return f"{name} is not supported: the server has no geometry or navigation mesh"


def why_no_account(name: str) -> str:
    return f"{name} is the account type, so its base class must derive from Proxy"


def unsupported(name: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **keywords: object) -> NoReturn:
        raise NotImplementedError(why_unsupported(name))

    return refuse


def printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def describe(error: BaseException) -> str:
    """Its traceback, without the frames of this package and of the import system."""
    whole = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = whole
    while link is not None:
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith(_UNSHOWN)]
        link = link.__cause__ or link.__context__
    return printable("".join(whole.format()).rstrip("\n"))


def report(error: BaseException) -> None:
    """Has the server log and count it."""
    native.report(describe(error))


def guard(function: Callable[..., Any], *args: object) -> Any:
    """Calls it so that its failure is reported, and stops nothing else."""
    try:
        return function(*args)
    except Exception as error:
        report(error)


def take_signal(number: int, handler: Callable[..., None]) -> None:
    signal.signal(number, handler)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # As any Python code expects.


# Importing `signal` takes Ctrl-C, which is the program's.
if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
