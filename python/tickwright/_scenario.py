"""Scenarios: from a file, from text, or built in."""

import difflib
import os
from collections.abc import Callable
from pathlib import Path

from . import _native
from ._errors import BadInput, Problem
from ._values import Overrides, StrPath, assignments

_BUILT_IN = Path(__file__).parent / "data" / "scenarios"


def scenarios() -> list[str]:
    """The names of the built-in scenarios, such as `battle/solar`."""
    return sorted(f"{file.parent.name}/{file.stem}" for file in _BUILT_IN.glob("*/*.ron"))


class Scenario:
    """A checked scenario of any game. It never changes, and it pickles with all its files."""

    def __init__(self, native: _native.Scenario) -> None:
        """Use `tickwright.load` or `tickwright.parse`."""
        self._native = native

    @property
    def game(self) -> str:
        """`Battle`, `CoreWar`, `Stratego`, `Quest` or `Box`."""
        return self._native.game

    @property
    def name(self) -> str:
        """Its file's name."""
        return self._native.name

    @property
    def sides(self) -> list[str]:
        """Those who can win."""
        return self._native.sides

    @property
    def seed(self) -> int | None:
        """Its own `seed`, if it has one."""
        return self._native.seed

    @property
    def max_ticks(self) -> int:
        """The tick that ends a run in a draw."""
        return self._native.max_ticks

    @property
    def warnings(self) -> list[Problem]:
        """What `tickwright check` warns of, such as a monster's abilities that are ignored."""
        return self._native.warnings

    def __repr__(self) -> str:
        return f"<{self.game} scenario {self.name!r}>"

    def __reduce__(self) -> tuple[Callable[[bytes], "Scenario"], tuple[bytes]]:
        return _unpack, (self._native.pack(),)


#: A scenario, a file, or the name of a built-in scenario.
ScenarioLike = Scenario | StrPath


def load(scenario: ScenarioLike, *, set: Overrides | None = None) -> Scenario:
    """Loads a file or a built-in scenario, or makes a changed copy of a loaded one."""
    overrides = assignments(set)
    if isinstance(scenario, Scenario):
        scenario._native.check_unchanged()
        return Scenario(scenario._native.changed(overrides)) if overrides else scenario
    return Scenario(_native.Scenario.load(locate(scenario), overrides))


def parse(text: str, *, folder: StrPath = ".", set: Overrides | None = None) -> Scenario:
    """Loads a scenario from its text. The files that it names are looked for in `folder`."""
    return Scenario(_native.Scenario.parse(text, os.path.abspath(folder), assignments(set)))


def locate(scenario: StrPath) -> StrPath:
    """A file of that name comes before a built-in scenario."""
    if isinstance(scenario, str) and "\n" in scenario:
        raise BadInput("this is text, not the name of a file: give it to tickwright.parse")
    if not isinstance(scenario, str) or Path(scenario).suffix:
        return scenario
    if os.path.exists(scenario) and not os.path.isdir(scenario):
        return scenario
    names = scenarios()
    if scenario in names:
        return _BUILT_IN / f"{scenario}.ron"
    alike = [name for name in names if name.endswith(f"/{scenario}")]
    alike += difflib.get_close_matches(scenario, names, n=1)
    advice = f"did you mean `{alike[0]}`?" if alike else "tickwright.scenarios() lists those"
    raise BadInput(f"`{scenario}` is neither a file nor a built-in scenario ({advice})")


def _unpack(parcel: bytes) -> Scenario:
    return Scenario(_native.Scenario.unpack(parcel))
