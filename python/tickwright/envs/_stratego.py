"""Stratego, with one side or both played by agents."""

from collections.abc import Sequence
from typing import Any, Literal, SupportsIndex

import numpy
from gymnasium import spaces
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv

from .. import _native
from .._errors import BadInput, IllegalInput
from .._scenario import ScenarioLike, load
from .._values import Overrides, whole
from ._episodes import Episodes, Observation

_AGENTS = ("red_0", "blue_0")
_RANKS = "BS23456789MF"
_HIDDEN_ENEMY, _LAKES = 24, 27


class StrategoEnv(Episodes, AECEnv[str, Observation, int | None]):
    """A `Stratego` scenario through PettingZoo's AEC API.

    The agents are `red_0` and `blue_0`. A colour that is not in `sides` is played by the scenario's
    `player`. An agent whose setup the scenario leaves open gets a `sound` or a `random` one, or has
    each piece `placed` by an action. A move that its mask forbids costs the rules' penalty.
    """

    metadata = {  # noqa: RUF012
        "name": "tickwright_stratego_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }
    _native: _native.StrategoEpisodes

    def __init__(
        self,
        scenario: ScenarioLike = "stratego/classic",
        *,
        set: Overrides | None = None,
        sides: Sequence[str] | None = None,
        setups: Literal["sound", "random", "placed"] = "sound",
        render_mode: str | None = None,
    ) -> None:
        self.scenario = load(scenario, set=set)
        EzPickle.__init__(self, self.scenario, sides=sides, setups=setups, render_mode=render_mode)
        chosen = [sides] if isinstance(sides, str) else sides
        self._native = _native.StrategoEpisodes(self.scenario._native, chosen, setups)
        self.possible_agents = [_AGENTS[colour] for colour in self._native.agents()]
        self.agents = []
        planes, self._actions = self._native.sizes()
        self._set_up(spaces.Box(0, 1, (10, 10, planes), numpy.float32), self._actions, render_mode)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        to_act = self._native.reset(self._episode_seed(seed))
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self._skip_agent_selection = None  # type: ignore[assignment]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._hand_over(to_act)

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise IllegalInput("no episode is under way: call reset()")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            self._hand_over(self._native.step(action))

    def observe(self, agent: str) -> Observation:
        planes, mask = self._native.observe(_seat(agent))
        return {
            "observation": numpy.frombuffer(planes, numpy.float32).reshape(10, 10, -1),
            "action_mask": numpy.frombuffer(mask, numpy.int8),
        }

    def action_of(self, agent: str, move: str) -> int:
        """The action with which `agent` plays a move such as `a4-a5`."""
        return self._native.action_of(move, _seat(agent))

    def move_of(self, agent: str, action: SupportsIndex) -> str | None:
        """The reverse of `action_of`; `None` for a placement, or a move off the board."""
        number = whole("action", action, most=self._actions - 1)
        return self._native.move_of(number, _seat(agent))

    def render(self) -> str | None:
        """The board as the agent that is to act knows it, with its own side at the bottom."""
        if self.render_mode is None:
            return None
        self._require_episode()
        own, enemy = "rb" if self.agent_selection == _AGENTS[0] else "br"
        symbols = {
            plane: colour + rank
            for plane, (colour, rank) in enumerate((c, r) for c in (own, enemy) for r in _RANKS)
        } | {_HIDDEN_ENEMY: f"{enemy}?", _LAKES: "~~"}
        rows = self.observe(self.agent_selection)["observation"][::-1]
        return "\n".join(
            " ".join(next((symbols[p] for p in symbols if square[p]), " .") for square in row)
            for row in rows
        )

    def _hand_over(self, to_act: int | None) -> None:
        if to_act is not None:
            self.agent_selection = _AGENTS[to_act]
            return
        winner, is_out_of_moves = self._native.ending()
        for agent in self.agents:
            if winner is not None:
                self.rewards[agent] = 1.0 if agent == _AGENTS[winner] else -1.0
            self.terminations[agent] = not is_out_of_moves
            self.truncations[agent] = is_out_of_moves
        self._accumulate_rewards()


def _seat(agent: str) -> int:
    if agent not in _AGENTS:
        raise BadInput(f"{agent!r} is no agent: they are {' and '.join(_AGENTS)}")
    return _AGENTS.index(agent)
