"""The operator's Python prompt."""

import codeop
import io
import sys
from typing import Any, NamedTuple

from . import native
from .errors import describe, printable
from .importing import importers

MOST_CHARACTERS = 1 << 20  # Of one statement, and of what one line prints.


class Answer(NamedTuple):
    output: str
    wants_more: bool
    failed: bool


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        room = MOST_CHARACTERS - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n(the rest is left out)\n")
        return len(text)


class _Session:
    def __init__(self) -> None:
        self.pending: list[str] = []
        self._variables: dict[str, dict[str, Any]] = {}

    def push(self, line: str) -> None:
        lines, self.pending = [*self.pending, line], []
        source = "\n".join(lines)
        if len(source) > MOST_CHARACTERS:
            raise OverflowError(f"a statement may have {MOST_CHARACTERS} characters")
        if (code := codeop.compile_command(source, "<prompt>")) is None:
            self.pending = lines
            return
        importer = importers[native.side()]
        if importer.side not in self._variables:
            given = {name: importer.module(name) for name in ("BigWorld", "KBEngine", "Math")}
            self._variables[importer.side] = {"__builtins__": importer.builtins, "__name__": "__prompt__", **given}
        variables = self._variables[importer.side]
        sys.displayhook = lambda value: _show(value, variables)
        exec(code, variables)


def _show(value: object, variables: dict[str, Any]) -> None:
    if value is not None:
        variables["_"] = value
        print(repr(value))


_sessions: dict[int, _Session] = {}


def evaluate(id: int, text: str) -> Answer:
    session = _sessions.setdefault(id, _Session())
    output = _Output()
    outer = sys.stdin, sys.stdout, sys.stderr, sys.displayhook
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), output, output
    failure = ""
    try:
        for line in text.splitlines() or [""]:
            session.push(line)
    except BaseException as error:
        native.calm()
        if isinstance(error, SyntaxError) and error.filename == "<prompt>":
            error.__traceback__ = error.__context__ = None
        if isinstance(error, SystemExit) and not error.code:
            output.write("The game goes on. Ctrl-D leaves the console, and SIGTERM stops the server.\n")
        else:
            failure = f"{describe(error)}\n"
    finally:
        sys.stdin, sys.stdout, sys.stderr, sys.displayhook = outer
    return Answer(printable(output.getvalue()) + failure, bool(session.pending), bool(failure))


def end_session(id: int) -> None:
    _sessions.pop(id, None)
