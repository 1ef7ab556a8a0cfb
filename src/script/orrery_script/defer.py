"""The part of Twisted's Deferred that two-way methods need. Scripts import it as twisted.internet.defer."""

from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import wraps
from typing import Any

from .errors import report

__all__ = ["AlreadyCalledError", "Deferred", "Failure", "fail", "inlineCallbacks", "succeed"]

Step = Callable[[Any], Any]


class AlreadyCalledError(Exception):
    pass


class Failure:
    def __init__(self, value: Exception) -> None:
        self.value = value
        self.type = type(value)

    def getErrorMessage(self) -> str:
        return str(self.value)

    def check(self, *types: Any) -> Any:
        """The first of these that it is, or None."""
        return next((each for each in types if isinstance(self.value, each)), None)

    def trap(self, *types: Any) -> Any:
        """Likewise, but passes the failure on to the next errback if it is none of them."""
        if not self.check(*types):
            raise self.value
        return self.check(*types)


def _pass_on(result: object) -> object:
    return result


class Deferred:
    """A result that comes later. Each callback gets what the one before returned, and an errback what it raised."""

    def __init__(self) -> None:
        self.called = False
        self.result: Any = None
        self._steps: deque[tuple[Step, Step]] = deque()
        self._busy = False

    def addCallbacks(self, callback: Step, errback: Step | None = None) -> "Deferred":
        self._steps.append((callback, errback or _pass_on))
        self._run()
        return self

    def addCallback(self, callback: Callable[..., Any], *args: object, **keywords: object) -> "Deferred":
        return self.addCallbacks(lambda result: callback(result, *args, **keywords))

    def addErrback(self, errback: Callable[..., Any], *args: object, **keywords: object) -> "Deferred":
        return self.addCallbacks(_pass_on, lambda failure: errback(failure, *args, **keywords))

    def addBoth(self, either: Callable[..., Any], *args: object, **keywords: object) -> "Deferred":
        def step(result: object) -> Any:
            return either(result, *args, **keywords)

        return self.addCallbacks(step, step)

    def callback(self, result: object) -> None:
        if self.called:
            raise AlreadyCalledError("this Deferred has its result already")
        self.called = True
        self._resume(result)

    def errback(self, error: Exception | Failure) -> None:
        self.callback(error if isinstance(error, Failure) else Failure(error))

    def _resume(self, result: object) -> None:
        self.result, self._busy = result, False
        self._run()

    def _run(self) -> None:
        while self.called and self._steps and not self._busy:
            step = self._steps.popleft()[isinstance(self.result, Failure)]
            self._busy = True
            try:
                self.result = step(self.result)
            except Exception as error:
                self.result = Failure(error)
            if isinstance(self.result, Deferred):
                self.result.addBoth(self._resume)
                return
            self._busy = False

    def __del__(self) -> None:
        """A failure that no errback took must not pass in silence."""
        if isinstance(self.result, Failure):
            with suppress(RuntimeError):  # The game has ended.
                report(self.result.value)


def succeed(result: object) -> Deferred:
    deferred = Deferred()
    deferred.callback(result)
    return deferred


def fail(error: Exception | Failure) -> Deferred:
    deferred = Deferred()
    deferred.errback(error)
    return deferred


def _drive(steps: Generator[Any, Any, Any], result: object, done: Deferred) -> None:
    while True:
        try:
            result = steps.throw(result.value) if isinstance(result, Failure) else steps.send(result)
        except StopIteration as end:
            return done.callback(end.value)
        except Exception as error:
            return done.errback(error)
        if not isinstance(result, Deferred):
            continue
        if result.called and not result._busy:  # A loop, where a callback would soon overflow the stack.
            ready = result
            result, ready.result = ready.result, None
        else:
            result.addBoth(lambda arrived: _drive(steps, arrived, done))
            return


def inlineCallbacks(function: Callable[..., Generator[Any, Any, Any]]) -> Callable[..., Deferred]:
    """Lets a generator wait for a Deferred by yielding it."""

    @wraps(function)
    def start(*args: object, **keywords: object) -> Deferred:
        done = Deferred()
        _drive(function(*args, **keywords), None, done)
        return done

    return start
