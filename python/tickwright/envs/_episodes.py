"""What the two environments share."""

import random
from typing import Any

import numpy
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from .. import _native
from .._errors import BadInput, IllegalInput
from .._simulation import Level, Run, read_run
from .._values import StrPath, pick_seed

#: `observation`, of float32, and `action_mask`, of int8.
Observation = dict[str, NDArray[Any]]


class Episodes(EzPickle):
    """An environment pickles as its arguments, so the copy needs a `reset`."""

    _native: _native.BattleEpisodes | _native.StrategoEpisodes
    _seeds: random.Random | None = None
    possible_agents: list[str]
    observation_spaces: dict[str, spaces.Space[Any]]
    action_spaces: dict[str, spaces.Space[Any]]
    render_mode: str | None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def result(self) -> Run:
        """The episode's seed, outcome, hash and metrics so far. It is not for the agents' eyes."""
        self._require_episode()
        return read_run(self._native.result())

    def save_replay(self, path: StrPath, *, level: Level = "full") -> None:
        """Writes the episode so far as an ordinary replay, for `tickwright view` or `verify`."""
        self._require_episode()
        self._native.save_replay(path, level)

    def close(self) -> None:
        """Does nothing: an environment holds only memory."""

    def _set_up(self, box: spaces.Box, actions: int, render_mode: str | None) -> None:
        if render_mode not in (None, "ansi"):
            advice = "for pictures, save a replay and use `tickwright view` or `export`"
            raise BadInput(f'`render_mode` must be "ansi" or None ({advice})')
        self.render_mode = render_mode
        seen = spaces.Dict(observation=box, action_mask=spaces.Box(0, 1, (actions,), numpy.int8))
        self.observation_spaces = dict.fromkeys(self.possible_agents, seen)
        # Each has a generator of its own.
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}

    def _episode_seed(self, seed: int | None) -> int:
        """One seed fixes its episode, and all that follow without one."""
        if seed is None and self._seeds is not None:
            return int(self._seeds.random() * 2**53)
        seed = pick_seed(seed)
        self._seeds = random.Random(seed)
        return seed

    def _require_episode(self) -> None:
        if self._seeds is None:
            raise IllegalInput("no episode is under way: call reset()")
