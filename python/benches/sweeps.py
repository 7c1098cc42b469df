"""The time of a sweep from Python, and through a local Ray, over the command's.

    pip install 'tickwright[ray]'
    unshare --net sh -c 'ip link set lo up; python python/benches/sweeps.py target/release/tickwright'

The seeds are as many as the command runs in the time asked for, on every core. Each figure is the
wall time of a whole process, so it includes starting Python, and starting and stopping Ray.
"""

import argparse
import json
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path

SCENARIO = str(Path(__file__).parents[2] / "scenarios/battle/fury_v_riders.ron")


def timed(words: list[str]) -> tuple[float, str]:
    """A sweep's seconds and its hash."""
    started = time.perf_counter()
    printed = subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout
    return time.perf_counter() - started, json.loads(printed)["hash"]


def by_command(binary: str, seeds: int) -> tuple[float, str]:
    return timed([binary, "sweep", SCENARIO, "--seeds", f"0..{seeds}", "--json"])


def by_python(module: str, seeds: int) -> tuple[float, str]:
    sweep = f"{module}.sweep({SCENARIO!r}, range({seeds}))"
    program = f"import json, {module}; print(json.dumps({{'hash': {sweep}.hash}}))"
    return timed([sys.executable, "-c", program])


def compare(binary: str, module: str, seeds: int, passes: int, target: float) -> None:
    pairs = [(by_python(module, seeds), by_command(binary, seeds)) for _ in range(passes)]
    if len({result[1] for pair in pairs for result in pair}) != 1:
        sys.exit(f"the hashes differ: {pairs}")
    ratio = statistics.median(ours[0] / theirs[0] for ours, theirs in pairs)
    ours, theirs = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    print(
        f"{module}.sweep, {seeds:,} seeds: {ours:.1f} s against the command's {theirs:.1f} s,"
        f" {ratio:.2f}x (target: at most {target})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary", help="the command, built in the wheel's profile")
    parser.add_argument("--seconds", type=float, default=5, help="of work for Python")
    parser.add_argument("--ray-seconds", type=float, default=60, help="of work for Ray; 0 skips it")
    parser.add_argument("--passes", type=int, default=5, help="Ray gets one")
    options = parser.parse_args()
    if options.ray_seconds and [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("run this in a network namespace with only loopback: see the top of the file")

    seeds = 100
    while (seconds := by_command(options.binary, seeds)[0]) < min(1, options.seconds / 2):
        seeds *= 4
    a_second = seeds / seconds
    compare(options.binary, "tickwright", int(a_second * options.seconds), options.passes, 1.1)
    if options.ray_seconds:
        compare(options.binary, "tickwright.ray", int(a_second * options.ray_seconds), 1, 1.3)


if __name__ == "__main__":
    main()
