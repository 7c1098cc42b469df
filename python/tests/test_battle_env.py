import copy
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.utils import parallel_to_aec
from support import assert_verifies

import tickwright
from tickwright.envs import BattleEnv

WAIT, AUTO, EAST, ATTACK, APPROACH = 0, 1, 2, 10, 15

MELEE = """Battle(
    max_ticks: 30,
    monsters: {
        "Orc": (hp: 9, armor: 10, speed: 30, melee: (name: "axe", bonuses: [5], damage: "1d8")),
        "Elf": (hp: 6, armor: 12, speed: 45, ranged: (name: "bow", bonuses: [5], damage: "1d4")),
        "Tree": (hp: 20, armor: 5, speed: 0),
    },
    teams: [
        (name: "Orcs", units: [(monster: "Orc", count: 40, at: (0, 0, 0), step: (3, 2, 0))]),
        (name: "High Elves", units: [(monster: "Elf", count: 30, at: (150, 0, 7), step: (0, 4, 0))]),
        (name: "Wood", units: [(monster: "Tree", count: 2, at: (50, 50, 0))]),
    ],
)"""


def healers() -> BattleEnv:
    return BattleEnv("battle/healers", set={"max_ticks": 40}, render_mode="ansi")


@pytest.mark.filterwarnings("error", "ignore:Observation numpy array is all zeros")
def test_it_passes_pettingzoos_tests() -> None:
    parallel_api_test(BattleEnv(set={"max_ticks": 12}))
    parallel_api_test(BattleEnv(tickwright.parse(MELEE), sides=["orcs", "Wood"]))
    parallel_seed_test(healers)
    api_test(parallel_to_aec(healers()))
    seed_test(lambda: parallel_to_aec(healers()))


def test_agents_that_follow_the_stock_rule_play_the_ordinary_run() -> None:
    env = BattleEnv("battle/healers", death_reward=0, win_reward=0)
    env.reset(seed=5)
    returns = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        _, rewards, terminations, truncations, _ = env.step(dict.fromkeys(env.agents, AUTO))
        for agent, reward in rewards.items():
            returns[agent] += reward
    run = tickwright.run("battle/healers", 5)
    assert env.result() == run
    assert all(terminations.values()) and not any(truncations.values())
    # A survivor has seen its enemies lose everything, and its own team the rest.
    team, whole = ("company", 290) if run.winner == "Company" else ("furies", 284)
    survivor = next(agent for agent in returns if agent.startswith(team) and alive(env, agent))
    assert returns[survivor] * whole == pytest.approx(run.metrics[f"hp.{run.winner}"])


def alive(env: BattleEnv, agent: str) -> bool:
    return bool(env.state()[env.entity_ids[agent], 0] > 0)


def test_winning_dying_and_running_out_of_time() -> None:
    env = BattleEnv("battle/healers", damage_reward=0, win_reward=3, death_reward=-2)
    env.reset(seed=5)
    last: dict[str, float] = {}
    while env.agents:
        last |= env.step(dict.fromkeys(env.agents, AUTO))[1]
    assert last == {agent: 3 if alive(env, agent) else -2 for agent in env.possible_agents}

    env = BattleEnv("battle/healers", set={"max_ticks": 1})
    env.reset()
    _, _, terminations, truncations, _ = env.step(dict.fromkeys(env.agents, WAIT))
    assert all(truncations.values()) and not any(terminations.values()) and not env.agents


@pytest.mark.parametrize(("orcs", "ticks"), [(40, 30), (600, 3)], ids=["by pairs", "by trees"])
def test_agents_see_and_may_do_what_a_search_of_the_field_gives(orcs: int, ticks: int) -> None:
    env = BattleEnv(
        tickwright.parse(MELEE), set={"teams.0.units.0.count": orcs, "max_ticks": ticks}
    )
    observations, _ = env.reset(seed=1)
    random, attacks = numpy.random.default_rng(1), 0
    while env.agents:
        state = env.state()
        feet = numpy.rint(state[:, 1:4] * 100)
        for agent in env.agents:
            own, (seen, mask) = env.entity_ids[agent], observations[agent].values()
            assert env.observation_space(agent).contains(observations[agent])
            assert (seen[:4] == state[own, :4]).all()
            distances = numpy.linalg.norm(feet - feet[own], axis=1)
            others = (state[:, 0] > 0) & (numpy.arange(len(state)) != own)
            is_ally = state[:, 4] == state[own, 4]
            enemies, allies = seen[11:].reshape(2, 5, 11)
            for rows, chosen in [(enemies, ~is_ally), (allies, is_ally)]:
                nearest = numpy.sort(distances[others & chosen])[:5]
                assert rows[:, 0].sum() == len(nearest)
                assert numpy.allclose(rows[: len(nearest), 5] * 100, nearest, rtol=1e-4, atol=0.01)
            reach, moves = {"orcs": (10, 1), "high-elves": (100, 1), "wood": (0, 0)}[
                agent.rsplit("_", 1)[0]
            ]
            in_reach = int((distances[others & ~is_ally] < reach).sum())
            assert mask[ATTACK:APPROACH].tolist() == [place < in_reach for place in range(5)]
            assert mask[EAST:ATTACK].tolist() == [moves] * 8
            attacks += in_reach
        masks = {agent: observations[agent]["action_mask"] for agent in env.agents}
        actions = {agent: random.choice(mask.nonzero()[0]) for agent, mask in masks.items()}
        observations = env.step(actions)[0]
    assert attacks > 0


def test_moves_go_where_they_say_and_a_forbidden_action_waits() -> None:
    env = BattleEnv("battle/healers")
    first, _ = env.reset(seed=0)
    kept = first["company_0"]["observation"].copy()
    before = env.state()
    actions = [EAST + 2, EAST + 5, ATTACK, APPROACH, WAIT]
    env.step(dict(zip(env.agents, actions, strict=True)))
    moved = numpy.rint((env.state() - before)[:, 1:3] * 100).tolist()
    assert moved == [[0, 20], [-14, -14], [0, 0], [-40, 0], [0, 0]]
    assert (first["company_0"]["observation"] == kept).all()


@pytest.mark.parametrize(
    ("scenario", "sides"), [("battle/companies", None), ("battle/kiting", ["Ogres"])]
)
def test_an_episode_saves_as_a_replay(scenario: str, sides: list[str] | None) -> None:
    env = pickle.loads(pickle.dumps(BattleEnv(scenario, sides=sides, set={"max_ticks": 10})))
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    for seed in (1, None):
        observations, _ = env.reset(seed)
        while env.agents:
            masks = {agent: observations[agent]["action_mask"] for agent in env.agents}
            observations = env.step({a: env.action_space(a).sample(m) for a, m in masks.items()})[0]
    env.save_replay("episode.replay")
    assert_verifies(Path("episode.replay"), env.result().ticks, env.result().hash)


def test_one_seed_fixes_the_episodes_that_follow_and_none_shows_the_dice() -> None:
    def seeds(env: BattleEnv) -> list[int]:
        return [env.reset(seed) and env.result().seed for seed in (4, None, None)]

    assert seeds(healers()) == seeds(healers()) and len(set(seeds(healers()))) == 3
    numpy.testing.assert_equal(healers().reset(seed=1), healers().reset(seed=2))


def stepped(actions: dict[str, Any]) -> None:
    env = healers()
    env.reset()
    try:
        env.step({a: x for a, x in (dict.fromkeys(env.agents, 0) | actions).items() if x != "out"})
    finally:
        assert env.result().ticks == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: BattleEnv("corewar/nano"), "a CoreWar scenario, not a Battle one"),
        (lambda: BattleEnv(sides=["Rde"]), "no side named `Rde`"),
        (lambda: BattleEnv(sides=[]), "must name a side"),
        (lambda: BattleEnv(neighbours=0), "from 1 to 64"),
        (lambda: BattleEnv(render_mode="human"), "save a replay"),
        (lambda: healers().step({}), "call reset"),
        (lambda: healers().save_replay("x.replay"), "call reset"),
        (
            lambda: stepped({"furies_1": 20}),
            "furies_1: an action is an integer from 0 to 19, not 20",
        ),
        (lambda: stepped({"furies_1": 1.5}), "not 1.5"),
        (lambda: stepped({"furies_1": "out"}), "furies_1 was given no action"),
    ],
)
def test_bad_input_names_its_cause(call: Callable[[], object], cause: str) -> None:
    with pytest.raises(tickwright.Error, match=cause):
        call()


@pytest.mark.parametrize(
    "hold",
    [
        lambda seen: seen["observation"],
        lambda seen: seen["observation"][1:],
        lambda seen: memoryview(seen["observation"]),
        lambda seen: seen["action_mask"],
    ],
)
def test_whatever_is_held_of_an_observation_never_changes(hold: Any) -> None:
    env = BattleEnv()
    held = hold(env.reset(seed=1)[0]["red_0"])
    before = numpy.array(held)
    changes = 0
    while "red_0" in env.agents:
        latest = env.step(dict.fromkeys(env.agents, 1))[0]
        changes += not numpy.array_equal(hold(latest["red_0"]), before)
        assert numpy.array_equal(held, before)
    assert changes > 0


def test_observations_are_the_same_whether_or_not_older_ones_are_held() -> None:
    def play(keep: Any) -> list[Any]:
        env = BattleEnv("battle/solar")
        kept = []
        for seed in (1, 2):
            kept.append(keep(env.reset(seed=seed)[0]))
            while env.agents:
                kept.append(keep(env.step(dict.fromkeys(env.agents, 1))[0]))
        return kept

    numpy.testing.assert_equal(play(copy.deepcopy), play(lambda seen: seen))
