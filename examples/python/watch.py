"""Serves a model until Ctrl-C."""

import orrery
from schelling import Schelling

orrery.serve(Schelling, set={"side": 100, "population": 8000})
