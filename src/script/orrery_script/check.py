"""Finds what would keep a game's scripts from working, without running them.

It reads text rather than a syntax tree, because a file of Python 2 has no tree, and its other faults matter too.
"""

import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from pathlib import Path

from .errors import UNSUPPORTED_FUNCTIONS, UNSUPPORTED_METHODS, printable, why_unsupported
from .fitting import Expected, misfits
from .importing import SIDES, folders_of
from .modules import provided

Finding = tuple[int, str]

_STRING_OR_COMMENT = re.compile(r"""#.*|("{3}|'{3})(?:\\[\s\S]|[^\\])*?\1|(["'])(?:\\[\s\S]|[^\\\n])*?\2""")
_STATEMENT = r"(?:^|[:;])[ \t]*"
_WORDS = r"(?:[^,()\[\]\n]|\([^()\n]*\))+"
# Looked for only in a file that Python 3 refuses.
_OLD_SYNTAX = {
    _STATEMENT + r"print(?:[ \t]*(?:>>|[\"'\[])|[ \t]+[\w`{]|[ \t]*$)": "a print statement; call print(...)",
    _STATEMENT + r"exec(?:[ \t]*[\"']|[ \t]+\w)": "an exec statement; call exec(...)",
    rf"\bexcept\b{_WORDS},[ \t]*\w+[ \t]*:": "'except X, e'; write 'except X as e'",
    _STATEMENT + r"raise[ \t]+[\w.]+[ \t]*,": "'raise X, message'; write 'raise X(message)'",
    r"<>": "'<>'; write '!='",
    r"`[^`\n]*`": "backticks; call repr()",
    r"(?<![\w.])(?<![eE][-+])0+[1-9]\d*(?![\w.])": "an octal number; begin it with 0o",
    r"(?<![\w.])(?:\d+|0[xX][\da-fA-F]+)[lL]\b": "a long number; drop the L",
    r"\b[uU][rR][\"']": "a ur string; drop the u",
}
_OLD_FUNCTIONS = {"xrange": "range", "unicode": "str", "basestring": "str", "long": "int", "unichr": "chr",
                  "raw_input": "input"}
_OLD_METHODS = {"has_key": "'in'", "iteritems": "items()", "itervalues": "values()", "iterkeys": "keys()"}
_OLD_MODULES = {"cPickle": "pickle", "cStringIO": "io", "StringIO": "io", "Queue": "queue", "urllib2": "urllib.request",
                "ConfigParser": "configparser", "__builtin__": "builtins"}


def _blanked(source: str) -> str:
    """Without comments and the insides of strings, but with the same lines."""
    return _STRING_OR_COMMENT.sub(lambda hit: "" if hit[0][0] == "#" else '""' + "\n" * hit[0].count("\n"), source)


def _matches(pattern: str, code: str) -> Iterator[tuple[int, re.Match[str]]]:
    line, counted = 1, 0
    for found in re.finditer(pattern, code, re.MULTILINE):
        line += code.count("\n", counted, found.start())
        counted = found.start()
        yield line, found


def _syntax(source: str, code: str) -> Iterator[Finding]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        old = [(line, f"Python 2: {advice}") for pattern, advice in _OLD_SYNTAX.items()
               for line, _ in _matches(pattern, code)]
        refused = getattr(error, "lineno", None) or 1
        if all(line != refused for line, _ in old):
            yield refused, f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        yield from old


def _old_names(code: str, own: set[str]) -> Iterator[Finding]:
    patterns = (r"(?<![\w.])({})(?=[ \t]*\()", _OLD_FUNCTIONS), (r"\.({})\b", _OLD_METHODS), (
        r"^[ \t]*(?:from|import(?:[\w \t.]*,)*)[ \t]+({})\b", _OLD_MODULES)
    for pattern, names in patterns:
        for line, found in _matches(pattern.format("|".join(names)), code):
            if found[1] not in own:
                yield line, f"Python 2: {found[1]}; use {names[found[1]]}"


def _calls(code: str, own: set[str], api: dict[str, set[str]], where: str) -> Iterator[Finding]:
    for line, found in _matches(rf"\.({'|'.join(UNSUPPORTED_METHODS)})[ \t]*\(", code):
        if found[1] not in own:
            yield line, why_unsupported(found[1])
    for line, found in _matches(r"(?<![\w.])(BigWorld|KBEngine|Math)\.(\w+)|^[ \t]*from[ \t]+(BigWorld|KBEngine|Math)"
                                r"[ \t]+import[ \t]+(\([^)]*\)|.*)", code):
        module = found[1] or found[3]
        for name in re.findall(r"(\w+)(?:\s+as\s+\w+)?", found[2] or found[4]):
            if name in UNSUPPORTED_FUNCTIONS:
                yield line, why_unsupported(name)
            elif name not in api[module] and f"{module}.{name}" not in own:
                yield line, f"{module}.{name} is not supported{where}"


def _read(file: Path) -> str:
    raw = file.read_bytes()
    return re.sub("\r\n?", "\n", raw.decode(tokenize.detect_encoding(io.BytesIO(raw).readline)[0]))


def check(scripts: str, parts: list[Expected], default_account_type: str) -> list[str]:
    sides_of: dict[Path, set[str]] = {}
    for side in SIDES:
        for file in (file for folder in folders_of(scripts, side) for file in Path(folder).rglob("*.py")):
            sides_of.setdefault(file, set()).add(side)
    found: set[tuple[Path, int, str]] = set()
    sources = {}
    for file in sides_of:
        try:
            sources[file] = _read(file)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            found.add((file, line, f"this is not {error.encoding}; save the file as UTF-8, or name its coding"))
        except (OSError, SyntaxError) as error:
            found.add((file, 1, f"it cannot be read: {error}"))
    codes = {file: _blanked(source) for file, source in sources.items()}
    # What the game defines anywhere may be what a call means.
    defined = r"\b(?:def|class)[ \t]+(\w+)|^[ \t]*([\w.]+)[ \t]*=(?!=)"
    own = {match[1] or match[2] for code in codes.values() for _, match in _matches(defined, code)}
    own |= {file.stem for file in sides_of}
    modules = {side: provided(side) for side in SIDES}
    for file, code in codes.items():
        sides = sorted(sides_of[file])
        api = {name: {each for side in sides for each in dir(modules[side][name])} for name in modules["base"]}
        where = f" on the {sides[0]}" if len(sides) == 1 else ""
        for line, what in (*_syntax(sources[file], code), *_old_names(code, own), *_calls(code, own, api, where)):
            found.add((file, line, what))
    found.update(misfits(scripts, sources, parts, default_account_type))
    return [printable(f"{file}:{line}: {what}") for file, line, what in sorted(found)]
