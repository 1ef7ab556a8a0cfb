"""All that the C++ side calls by name."""

from .components import ComponentMailbox
from .containers import Array, FixedDict, Record
from .converting import dumps, from_dict, from_stream, loads, to_dict, to_stream
from .defer import Deferred
from .loading import initialise, load, ready, reload, stop
from .prompt import end_session, evaluate
from .two_way import answer, answer_error, awaiting
from .vectors import Vector2, Vector3, Vector4

__all__ = ["Array", "ComponentMailbox", "Deferred", "FixedDict", "Record", "Vector2", "Vector3", "Vector4", "answer",
           "answer_error", "awaiting", "dumps", "end_session", "evaluate", "from_dict", "from_stream", "initialise",
           "load", "loads", "ready", "reload", "stop", "to_dict", "to_stream"]
