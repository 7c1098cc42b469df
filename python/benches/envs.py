"""Agent-steps a CPU-second through PettingZoo's Parallel API: our battle beside MAgent2's.

    pip install 'tickwright[envs]' magent2
    python python/benches/envs.py

One loop drives both, on one thread, with about 160 agents and uniformly random actions. It times
`reset` and `step`, and the freeing of what they return, but not the choosing of actions. The games
differ, and so do the sizes of their observations, which are printed.
"""

import argparse
import os
import statistics
import time
from collections import deque
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"

import numpy
from gymnasium.spaces.utils import flatdim
from magent2.environments import battle_v4

from tickwright.envs import BattleEnv

EPISODE_STEPS = 200


def rate(env: Any, episodes: int, keep: int) -> tuple[float, float]:
    """Agent-steps a second, and the mean number of agents."""
    random = numpy.random.default_rng(1)
    choices = env.action_space(env.possible_agents[0]).n
    agent_steps, steps, seconds = 0, 0, 0.0
    kept: deque[object] = deque(maxlen=keep)
    for seed in range(episodes):
        started = time.process_time()
        env.reset(seed=seed)
        seconds += time.process_time() - started
        while env.agents:
            chosen = random.integers(choices, size=len(env.agents))
            actions = dict(zip(env.agents, chosen, strict=True))
            started = time.process_time()
            kept.append(env.step(actions))
            seconds += time.process_time() - started
            agent_steps, steps = agent_steps + len(actions), steps + 1
    return agent_steps / seconds, agent_steps / steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--passes", type=int, default=9)
    parser.add_argument("--episodes", type=int, default=5, help="in each pass")
    parser.add_argument("--neighbours", type=int, default=5, help="35 matches MAgent2's size")
    parser.add_argument("--keep", type=int, default=1, help="how many steps' results are held")
    options = parser.parse_args()
    # Random play kills next to nobody in MAgent2, so our units get the hp to last too.
    lasting = {"monsters.Spearman.hp": 3000, "monsters.Archer.hp": 2000, "max_ticks": EPISODE_STEPS}
    envs = {
        "tickwright": BattleEnv(set=lasting, neighbours=options.neighbours),
        "MAgent2": battle_v4.parallel_env(max_cycles=EPISODE_STEPS),
    }
    passes = [
        [rate(env, options.episodes, options.keep) for env in envs.values()]
        for _ in range(options.passes)
    ]
    for (name, env), results in zip(envs.items(), zip(*passes, strict=True), strict=True):
        first = env.possible_agents[0]
        print(
            f"{name}: {statistics.median(speed for speed, _ in results):,.0f} agent-steps a second;"
            f" {len(env.possible_agents)} agents, {results[0][1]:.0f} alive on average;"
            f" {flatdim(env.observation_space(first))} numbers an observation"
        )
    ratio = statistics.median(ours / theirs for (ours, _), (theirs, _) in passes)
    print(f"{ratio:.2f}x MAgent2 (target: at least 3)")


if __name__ == "__main__":
    main()
