"""Both ends of a method that has ReturnValues. Scripts import the errors from BWTwoWay."""

from collections.abc import Callable, Iterator
from typing import Any

from . import native
from .defer import Deferred, Failure
from .errors import printable, report
from .importing import is_from

__all__ = ["BWError", "BWCustomError", "BWInternalError", "BWNoSuchCellEntityError", "BWNoSuchEntityError",
           "BWTimeoutError"]


class BWError(Exception):
    """Raised in a two-way method, its name and text go to the caller, and it is not logged."""


class BWCustomError(BWError):
    """The base of a game's own errors."""


class BWInternalError(BWError):
    """The method raised something else."""


class BWNoSuchEntityError(BWError):
    pass


class BWNoSuchCellEntityError(BWError):
    pass


class BWTimeoutError(BWError):
    pass


def _descendants(of: type[BWError]) -> Iterator[type[BWError]]:
    """The newest first, since a reload leaves older ones of the same name."""
    for each in reversed(of.__subclasses__()):
        yield from _descendants(each)
    yield of


def _error_named(name: str) -> Any:
    for known in _descendants(BWError):
        if known.__name__ == name and (known.__module__ == __name__ or is_from(known, native.side())):
            return known
    return type(name, (BWCustomError,), {"__module__": __name__})


def awaiting(deferred: Deferred) -> Callable[[list[object], str, str], None]:
    def answered(values: list[object], error: str, message: str) -> None:
        deferred.callback(Failure(_error_named(error)(message)) if error else tuple(values))

    return answered


def answer_error(question: native.Question, error: BaseException) -> bool:
    if isinstance(error, BWError):
        native.refuse(question, type(error).__name__, printable(str(error)))
    return isinstance(error, BWError)


def answer(question: native.Question, result: object) -> None:
    def failed(failure: Failure) -> None:
        if not answer_error(question, failure.value):
            native.refuse(question, "BWInternalError", "the method failed")
            report(failure.value)

    if isinstance(result, Deferred):
        result.addCallback(lambda values: answer(question, values)).addErrback(failed)
    elif result is None or isinstance(result, tuple):
        native.reply(question, result or ())
    else:
        raise TypeError(f"a two-way method returns a tuple or a Deferred, not {type(result).__name__}")
