import pickle
from pathlib import Path
from typing import Any

import numpy
import pytest
from pettingzoo.test import api_test, seed_test
from support import SCENARIOS, assert_verifies

import tickwright
from tickwright.envs import StrategoEnv

SHORT = {"max_moves": 30}
PLACE = 3600


def play(env: StrategoEnv, seed: int) -> dict[str, tuple[float, bool, bool]]:
    env.reset(seed=seed)
    random, ends = numpy.random.default_rng(seed), {}
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        assert observation is not None
        if terminated or truncated:
            ends[agent] = (reward, terminated, truncated)
            env.step(None)
        else:
            env.step(random.choice(observation["action_mask"].nonzero()[0]))
    return ends


@pytest.mark.filterwarnings("error", "ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(
    "options",
    [{}, {"setups": "placed"}, {"sides": ["blue"], "scenario": "stratego/random"}],
    ids=str,
)
def test_it_passes_pettingzoos_tests(options: dict[str, Any]) -> None:
    api_test(StrategoEnv(set=SHORT, render_mode="ansi", **options))
    seed_test(lambda: StrategoEnv(set=SHORT, **options))


@pytest.mark.parametrize(
    "options",
    [{}, {"setups": "placed"}, {"setups": "placed", "sides": ["red"]}, {"setups": "random"}],
    ids=str,
)
def test_an_episode_saves_as_a_replay(options: dict[str, Any]) -> None:
    env = pickle.loads(pickle.dumps(StrategoEnv(set=SHORT, **options)))
    play(env, 0)
    ends = play(env, 1)
    assert ends == dict.fromkeys(env.possible_agents, (0.0, False, True))
    assert env.result().metrics["turns"] == 60
    env.save_replay("episode.replay")
    assert_verifies(Path("episode.replay"), 61, env.result().hash)


def test_a_written_game_is_played_by_its_numbers_and_rewarded() -> None:
    env = StrategoEnv("stratego/endgame")
    env.reset(seed=0)
    moves = (SCENARIOS / "stratego/endgame.inputs").read_text().split()
    for move in moves:
        agent = env.agent_selection
        action = env.action_of(agent, move)
        assert env.observe(agent)["action_mask"][action] and env.move_of(agent, action) == move
        env.step(action)
    assert env.result() == tickwright.run("stratego/endgame", 0, inputs=moves)
    assert env.rewards == {"red_0": 1, "blue_0": -1} and all(env.terminations.values())
    # Both players count squares from their own left corner, and go forward alike.
    assert env.action_of("red_0", "a4-a6") == env.action_of("blue_0", "j7-j5") == 30 * 36 + 1


@pytest.mark.parametrize("action", [0, 18, PLACE])
def test_a_forbidden_move_loses_and_the_replay_says_so(action: int) -> None:
    env = StrategoEnv()
    env.reset(seed=0)
    env.step(action)
    assert env.rewards == {"red_0": -1, "blue_0": 1} and "illegal" in env.result().reason
    env.save_replay("lost.replay")
    assert_verifies(Path("lost.replay"), 2, env.result().hash)


def test_an_agent_sees_nothing_of_hidden_ranks() -> None:
    """Two games differ only in the ranks of Blue's back pieces, until one of those is revealed."""
    front = ["2222222233", "3334444555"]
    backs = [["5666677788", "9MSBBBBBBF"], ["BBFBBBBSM9", "8877766665"]]
    setups = [{"blue.setup": front + back, "max_moves": 100} for back in backs]
    one, other = (StrategoEnv(set=setup, render_mode="ansi") for setup in setups)
    one.reset(seed=3)
    other.reset(seed=3)
    random, moves, revealed = numpy.random.default_rng(3), 0, 0
    while not any(one.truncations.values()) and not any(one.terminations.values()):
        numpy.testing.assert_equal(one.observe("red_0"), other.observe("red_0"))
        assert one.infos == other.infos == {"red_0": {}, "blue_0": {}}
        agent = one.agent_selection
        assert (one.render() == other.render()) == (agent == "red_0")
        both = one.observe(agent)["action_mask"] & other.observe(agent)["action_mask"]
        # Keeping off Blue's two back rows keeps their secrets.
        allowed = [
            a for a in both.nonzero()[0] if not {"9", "0"} & set(one.move_of(agent, a) or "")
        ]
        action = random.choice(allowed)
        one.step(action)
        other.step(action)
        moves += 1
        revealed += one.observe("red_0")["observation"][..., 12:24].sum()
    assert moves == 200
    assert revealed > 0, "no fight revealed a rank"


def test_blue_sees_nothing_of_reds_placing() -> None:
    def place(squares: range) -> StrategoEnv:
        env = StrategoEnv(setups="placed")
        env.reset(seed=0)
        for square in squares:
            assert env.agent_selection == "red_0"
            env.step(PLACE + square)
        return env

    one, other = place(range(40)), place(range(39, -1, -1))
    numpy.testing.assert_equal(one.observe("blue_0"), other.observe("blue_0"))
    assert one.observe("red_0")["observation"][0, 0, 0] == 1, "the first piece is a bomb"
    one.step(PLACE)
    with pytest.raises(tickwright.IllegalInput, match="places no piece on a free square"):
        one.step(PLACE)
    assert one.observe("blue_0")["action_mask"].sum() == 39


def test_the_board_is_drawn_as_the_mover_knows_it() -> None:
    env = StrategoEnv("stratego/endgame", render_mode="ansi")
    env.reset()
    rows = (env.render() or "").splitlines()
    assert rows[0] == " .  .  .  .  .  .  . b? b? b?"
    assert rows[5] == " .  . ~~ ~~ bM  . ~~ ~~  .  ."
    assert rows[9] == "rF rB  .  .  .  .  .  .  . r2"
