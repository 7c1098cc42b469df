"""Agent-steps a CPU-second: 10,000 monsters beside the core of MAgent2's battle.

    pip install magent2
    python benches/magent2_battle.py target/release/tickwright

The two play by different rules, so this compares the price of a step and nothing more.
MAgent2 is timed at its best: only its C++ core, with random actions made beforehand and no
observations, while our figure includes choosing every target.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"

import numpy
from magent2.environments import battle_v4

ARMY = Path(__file__).parent.parent / "scenarios/battle/army_10k.ron"
MAP_SIZE = 350  # Gives 9,800 agents.
STEPS = 500
PASSES = 11


def magent2_rate() -> float:
    wrapper = battle_v4.parallel_env(map_size=MAP_SIZE, max_cycles=STEPS)
    wrapper.reset(seed=1)
    core, random = wrapper.env, numpy.random.default_rng(1)
    teams = core.get_handles()
    agent_steps, seconds = 0, 0.0
    for _ in range(STEPS):
        actions = [
            random.integers(core.get_action_space(team)[0], size=core.get_num(team), dtype="int32")
            for team in teams
        ]
        agent_steps += sum(map(len, actions))
        started = time.process_time()
        for team, chosen in zip(teams, actions, strict=True):
            core.set_action(team, chosen)
        core.step()
        core.clear_dead()
        seconds += time.process_time() - started
    return agent_steps / seconds


def tickwright_rate(binary: str) -> float:
    command = [binary, "bench", str(ARMY), "--threads", "1", "--seconds", "1.5", "--json"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return float(report["entity_ticks_per_second"])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    pairs = [(tickwright_rate(sys.argv[1]), magent2_rate()) for _ in range(PASSES)]
    ours, theirs = (statistics.median(rates) / 1e6 for rates in zip(*pairs, strict=True))
    ratio = statistics.median(one / other for one, other in pairs)
    print(f"tickwright {ours:.1f} M, MAgent2 {theirs:.1f} M agent-steps a second: {ratio:.2f}x")


if __name__ == "__main__":
    main()
