"""One run: whole, or a tick at a time."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from os import PathLike
from typing import Any, Literal

from . import _native
from ._errors import BadInput
from ._results import Tabular, columns_of
from ._scenario import ScenarioLike, load
from ._values import U64_MAX, Overrides, StrPath, pick_seed, whole

#: A metric, or a field of the state.
Value = int | bool | str | None
#: What a replay holds: every change with its cause, or only inputs and hashes.
Level = Literal["full", "inputs"]
#: Inputs in the game's own notation: a list of them, or a file with one a line.
Inputs = StrPath | Iterable[str]


@dataclass(frozen=True)
class Run:
    """How a run ended, or how it stands: what `tickwright run --json` prints."""

    game: str
    seed: int
    ticks: int
    winner: str | None
    reason: str
    hash: str
    metrics: dict[str, Value]


def read_run(text: str) -> Run:
    written = json.loads(text)
    return Run(*(written[key.name] for key in fields(Run)))


@dataclass(frozen=True)
class Entity:
    """One entity of a snapshot."""

    id: int
    name: str
    fields: dict[str, Value]


class Snapshot(Tabular):
    """The whole state at one tick. It pickles, and as a frame it has a row for each entity."""

    def __init__(self, native: _native.Snapshot, scenario_name: str) -> None:
        """Use `Simulation.snapshot`."""
        self._native, self._scenario_name = native, scenario_name

    @property
    def tick(self) -> int:
        """How many ticks had run."""
        return self._native.tick()

    @property
    def hash(self) -> str:
        """The state hash."""
        return self._native.hash()

    @cached_property
    def entities(self) -> list[Entity]:
        """The living, in id order."""
        return [Entity(*row) for row in self._rows if row[0] is not None]

    @cached_property
    def world(self) -> dict[str, Value]:
        """The state that is no entity's, such as Core War's `core.4000`."""
        return next((values for id, _, values in self._rows if id is None), {})

    @cached_property
    def _rows(self) -> list[Any]:
        return list(json.loads(self._native.entities()))

    def _columns(self) -> dict[str, Any]:
        return columns_of([{"id": e.id, "name": e.name, **e.fields} for e in self.entities])

    def __repr__(self) -> str:
        return f"<snapshot of tick {self.tick}, {self.hash}>"


class Simulation:
    """A scenario and a seed, at some tick. Use each from one thread at a time."""

    def __init__(
        self, scenario: ScenarioLike, seed: int | None = None, *, set: Overrides | None = None
    ) -> None:
        """Spawns tick 0. With no `seed` it takes the scenario's, or else a random one."""
        self.scenario = load(scenario, set=set)
        seed = pick_seed(seed, self.scenario.seed)
        self._native = _native.Simulation(self.scenario._native, seed)

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self._native.tick()

    @property
    def seed(self) -> int:
        """The run's seed."""
        return self._native.seed()

    @property
    def is_over(self) -> bool:
        """Whether the run has ended."""
        return self._native.is_over()

    @property
    def to_move(self) -> list[int]:
        """The seats from which the next tick needs one input each."""
        return self._native.seats_to_move()

    def step(self, *inputs: str) -> bool:
        """Runs a tick on these inputs or, with none, on the players'. False if the run was over."""
        return self._native.step(inputs)

    def ask(self, seat: int) -> str | None:
        """Has the scenario's player of a seat that is to move decide. Give that to `step`."""
        return self._native.ask(whole("seat", seat, most=2**32 - 1))

    def run(self, *, ticks: int | None = None, inputs: Inputs | None = None) -> Run:
        """Steps to the end; or to tick `ticks`, or to the last of `inputs`, if that is sooner."""
        last_tick = U64_MAX if ticks is None else whole("ticks", ticks)
        if inputs is None or isinstance(inputs, str | PathLike):
            self._native.run(last_tick, inputs, None)
        else:
            self._native.run(last_tick, None, list(inputs))
        return self.result()

    def result(self) -> Run:
        """The outcome, hash and metrics so far."""
        return read_run(self._native.result())

    def snapshot(self) -> Snapshot:
        """A copy of the state."""
        return Snapshot(self._native.snapshot(), self.scenario.name)

    def restore(self, snapshot: Snapshot) -> None:
        """Takes on a snapshot's state, tick and seed. The scenario's players start afresh."""
        if (theirs := snapshot._scenario_name) != self.scenario.name:
            raise BadInput(f"this is a snapshot of {theirs}, not of {self.scenario.name}")
        self._native.restore(snapshot._native)

    def save_replay(self, path: StrPath, *, level: Level = "full") -> None:
        """Writes the run so far as a replay, by playing its inputs again."""
        self._native.save_replay(path, level)

    def __repr__(self) -> str:
        return f"<simulation of {self.scenario.name!r}, seed {self.seed}, at tick {self.tick}>"


def run(
    scenario: ScenarioLike,
    seed: int | None = None,
    *,
    set: Overrides | None = None,
    ticks: int | None = None,
    inputs: Inputs | None = None,
    record: StrPath | None = None,
    level: Level = "full",
) -> Run:
    """Runs a scenario once, as `tickwright run` does, and writes its replay to `record`."""
    simulation = Simulation(scenario, seed, set=set)
    if isinstance(inputs, str | PathLike) and record is not None and _are_one(inputs, record):
        raise BadInput(f"{record}: the output would replace a file that this command reads")
    simulation._native.check_replay(record, level)
    result = simulation.run(ticks=ticks, inputs=inputs)
    if record is not None:
        simulation.save_replay(record, level=level)
    return result


def _are_one(path: StrPath, other: StrPath) -> bool:
    return os.path.realpath(path) == os.path.realpath(other)


@dataclass(frozen=True)
class Verdict:
    """Whether a replay still plays as it was recorded. It is true if so."""

    ok: bool
    ticks: int
    #: What `tickwright verify` prints, which names the first tick and field that differ.
    text: str

    def __bool__(self) -> bool:
        return self.ok


def verify(replay: StrPath) -> Verdict:
    """Runs a replay again, and compares every tick."""
    return Verdict(*_native.verify(replay))
