"""Reruns every comparison, and prints the table that docs/performance.md holds.

    python3 benches/table.py [BENCHMARK...]

Each benchmark's output is kept in target/figures. Those that are not named keep their last figures,
and with no name all of them run. A row whose peer or data is missing says "not measured".
"""

import os
import re
import resource
import shlex
import subprocess
import sys
from pathlib import Path

from targets import TARGETS, Target

ROOT = Path(__file__).resolve().parent.parent
FIGURES = ROOT / "target/figures"
PYTHON = str(ROOT / "target/peers/bin/python")
TICKWRIGHT = str(ROOT / "target/release/tickwright")
CARGO_BENCHES = "battle corewar stratego debugging viewer quest studies bots search".split()  # noqa: SIM905
# Ray is only ever started where there is no network but loopback.
ISOLATED = [
    "unshare",
    "--net",
    "--map-root-user",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]

COMMANDS = {
    **{name: ["cargo", "bench", "--locked", "--bench", name] for name in CARGO_BENCHES},
    "million": [
        sys.executable,
        __file__,
        "--peak",
        TICKWRIGHT,
        "run",
        "battle/army_1m",
        "--ticks",
        "20",
    ],
    "magent2": [PYTHON, "benches/magent2_battle.py", TICKWRIGHT],
    "envs": [PYTHON, "python/benches/envs.py"],
    "sweeps": [*ISOLATED, PYTHON, "python/benches/sweeps.py", TICKWRIGHT],
}


def prepare(names: list[str]) -> None:
    """Builds everything first, so that no compiler runs beside a benchmark."""
    steps = [["cargo", "bench", "--locked", "--no-run", *(f"--bench={it}" for it in CARGO_BENCHES)]]
    if "search" in names or any(PYTHON in COMMANDS[name] for name in names):
        reuse = "--config-settings=build-args=--features as-tested"
        steps += [
            [sys.executable, "-m", "venv", "target/peers"],
            [
                PYTHON,
                "-m",
                "pip",
                "install",
                "-q",
                reuse,
                "./python[envs,ray]",
                "magent2",
                "tantivy",
            ],
        ]
    for step in steps:
        subprocess.run(step, cwd=ROOT, stdout=sys.stderr, check=True)


def run(name: str) -> bool:
    print(shlex.join(COMMANDS[name]), file=sys.stderr)
    with (FIGURES / f"{name}.log").open("w") as log:
        variables = {**os.environ, "PYTHON": PYTHON}
        ran = subprocess.run(COMMANDS[name], cwd=ROOT, env=variables, stdout=log, check=False)
    return ran.returncode == 0


def row(target: Target) -> str:
    log = FIGURES / f"{target.benchmark}.log"
    found = re.findall(target.pattern, log.read_text() if log.exists() else "")
    figures = [target.convert(text) for text in found]
    return f"| {target.work} | {target.aim()} | {target.judge(figures)} |"


def main(names: list[str]) -> None:
    if names[:1] == ["--peak"]:
        subprocess.run(names[1:], check=True)
        print(f"peak {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6:.0f} MB")
        return
    if not set(names) <= set(COMMANDS):
        sys.exit(f"{__doc__}\nThe benchmarks: {', '.join(COMMANDS)}")
    names = names or list(COMMANDS)
    FIGURES.mkdir(parents=True, exist_ok=True)
    prepare(names)
    failed = [name for name in names if not run(name)]
    print("| Work | Aim | Measured |\n|---|---|---|", *map(row, TARGETS), sep="\n")
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
