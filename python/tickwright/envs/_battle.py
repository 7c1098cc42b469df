"""A battle in which every unit is an agent."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, SupportsIndex, TypeVar

import numpy
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from .. import _native
from .._scenario import ScenarioLike, load
from .._values import Overrides
from ._episodes import Episodes, Observation
from ._sights import Sight

Infos = dict[str, dict[str, Any]]
Flags = dict[str, bool]
T = TypeVar("T")

# Two coordinates of 32 bits are at most this many hundreds of feet apart.
_FARTHEST = 2**33 / 100


class BattleEnv(Episodes, ParallelEnv[str, Observation, Any]):
    """A `Battle` scenario through PettingZoo's Parallel API.

    Each unit of `sides`, by default of all, is an agent such as `red_0`; the scenario plays the
    other teams. An agent sees its `neighbours` nearest enemies and as many allies. Its actions are
    0 wait, 1 the stock rule, 2 to 9 move east, north-east and so on, then an attack on each enemy
    that it sees, then an approach to each. An action that its mask forbids is a wait.
    """

    metadata = {"name": "tickwright_battle_v0", "render_modes": ["ansi"]}  # noqa: RUF012
    _native: _native.BattleEpisodes

    def __init__(
        self,
        scenario: ScenarioLike = "battle/companies",
        *,
        set: Overrides | None = None,
        sides: Sequence[str] | None = None,
        neighbours: int = 5,
        damage_reward: float = 1.0,
        win_reward: float = 1.0,
        death_reward: float = -0.1,
        render_mode: str | None = None,
    ) -> None:
        self.scenario = load(scenario, set=set)
        rewards = {
            "damage_reward": damage_reward,
            "win_reward": win_reward,
            "death_reward": death_reward,
        }
        EzPickle.__init__(
            self,
            self.scenario,
            sides=sides,
            neighbours=neighbours,
            render_mode=render_mode,
            **rewards,
        )
        chosen = [sides] if isinstance(sides, str) else sides
        weights = list(rewards.values())
        self._native = _native.BattleEpisodes(self.scenario._native, chosen, neighbours, weights)
        #: Each agent's entity in a replay.
        self.entity_ids = dict(self._native.agents())
        self.possible_agents = list(self.entity_ids)
        self.agents = []
        self._features, self._actions, units = self._native.sizes()
        box = spaces.Box(-_FARTHEST, _FARTHEST, (self._features,), numpy.float32)
        self._set_up(box, self._actions, render_mode)
        self.state_space = spaces.Box(-_FARTHEST, _FARTHEST, (units, 5), numpy.float32)
        self._all_false: Flags = {}
        self._last_sight: Sight | None = None
        self._older_sight: Sight | None = None

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        sight = self._native.reset(self._episode_seed(seed))
        self.agents = self.possible_agents.copy()
        self._all_false = dict.fromkeys(self.agents, False)
        return self._observations(*sight), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[dict[str, Observation], dict[str, float], Flags, Flags, Infos]:
        given = actions if isinstance(actions, dict) else dict(actions)
        sight, earned, ended, is_truncated = self._native.step(given)
        acted = self._all_false
        terminations, truncations = acted.copy(), acted.copy()
        observations = self._observations(*sight)
        rewards = self._by_agent(earned)
        infos: Infos = self._by_agent([{} for _ in earned])
        if ended or is_truncated:
            for agent in ended:
                terminations[agent] = True
                del acted[agent]
            if is_truncated:
                truncations.update(dict.fromkeys(acted, True))
                acted = {}
            # Only a dict without holes is quick to copy.
            self.agents = list(acted)
            self._all_false = dict.fromkeys(self.agents, False)
        return observations, rewards, terminations, truncations, infos

    def state(self) -> NDArray[numpy.float32]:
        """A row for each unit by id: its share of hp, x, y, z and team; zeros once it is dead."""
        return numpy.frombuffer(self._native.state(), numpy.float32).reshape(-1, 5)

    def render(self) -> str | None:
        """The tick, and what each team has left."""
        if self.render_mode is None:
            return None
        run = self.result()
        lines = (
            f"{team}: {run.metrics[f'survivors.{team}']} units, {run.metrics[f'hp.{team}']} hp"
            for team in self.scenario.sides
        )
        return "\n".join([f"Tick {run.ticks}", *lines])

    def _observations(self, features: bytearray, masks: bytearray) -> dict[str, Observation]:
        agents = self._all_false
        # The caller mostly still holds the last step's, but not those of the step before.
        sight, self._older_sight = self._older_sight, self._last_sight
        if sight is None or len(sight.rows) < len(agents) or not sight.is_free():
            sight = Sight(len(agents), self._features, self._actions)
        self._last_sight = sight
        sight.fill(features, masks)
        return self._by_agent(map(dict.copy, sight.rows))

    def _by_agent(self, values: Iterable[T]) -> dict[str, T]:
        # Copying a dict is several times faster than building one.
        filled: dict[str, Any] = self._all_false.copy()
        filled.update(zip(self._all_false, values, strict=False))
        return filled
