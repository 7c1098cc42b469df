"""Deterministic simulations: the same scenario, seed and inputs give the same run everywhere.

`tickwright.envs` has the PettingZoo environments, and `tickwright.ray` works on a cluster.
"""

from . import _native
from ._errors import BadInput, Error, IllegalInput, Problem
from ._results import Grid, Odds, Rows
from ._scenario import Scenario, load, parse, scenarios
from ._simulation import Entity, Run, Simulation, Snapshot, Verdict, run, verify
from ._sweep import sweep

__version__ = _native.VERSION

__all__ = [
    "BadInput",
    "Entity",
    "Error",
    "Grid",
    "IllegalInput",
    "Odds",
    "Problem",
    "Rows",
    "Run",
    "Scenario",
    "Simulation",
    "Snapshot",
    "Verdict",
    "load",
    "parse",
    "run",
    "scenarios",
    "sweep",
    "verify",
]
