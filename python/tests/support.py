"""The command, which the package must agree with."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
SCENARIOS = ROOT / "scenarios"
BINARY = os.environ.get("TICKWRIGHT", str(ROOT / "target/debug/tickwright"))


def command(*arguments: object) -> subprocess.CompletedProcess[str]:
    words = [BINARY, *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=120, check=False)


def command_json(*arguments: object) -> list[Any]:
    ran = command(*arguments, "--json")
    assert ran.returncode == 0, ran.stderr
    return [json.loads(line) for line in ran.stdout.splitlines()]


def assert_verifies(replay: Path, ticks: int, last_hash: str) -> None:
    [verdict] = command_json("verify", replay)
    assert (verdict["ok"], verdict["complete"], verdict["ticks"]) == (True, True, ticks)
    assert command_json("inspect", replay, "--tick", ticks)[0]["hash"] == last_hash


def interrupt(program: str) -> str:
    """Presses Ctrl-C on a Python program just after its first line, and gives what it then says."""
    with subprocess.Popen(
        [sys.executable, "-uc", program],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A shell's background job would inherit a deaf ear.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=60)[0]
        finally:
            process.kill()
