"""The command, which the package must agree with."""

import doctest
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
SCENARIOS = ROOT / "scenarios"
BINARY = os.environ.get("TICKWRIGHT", str(ROOT / "target/debug/tickwright"))
#: Starts a program that hears Ctrl-C, which the child of a background job would not.
LISTENING = ["env", "--default-signal=INT"]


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


def is_offline() -> bool:
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def _output_of(arguments: list[str]) -> str:
    return subprocess.check_output([BINARY, *arguments], text=True)


def check_page(page: str, output_of: Callable[[list[str]], str] = _output_of) -> None:
    """Runs a page's `pycon` and `console` blocks in order. `...` stands for any text."""
    blocks = re.findall(r"```(pycon|console)\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    runner, names = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS), dict[str, Any]()
    for language, text in blocks:
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page, page, 0)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs
            continue
        for step in text.split("$ ")[1:]:
            line, _, shown = step.partition("\n")
            printed = output_of(shlex.split(line)[1:])
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


def interrupt(program: str) -> str:
    """Presses Ctrl-C on a Python program just after its first line, and gives what it then says."""
    with subprocess.Popen(
        [*LISTENING, sys.executable, "-uc", program],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            assert process.stdout
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=60)[0]
        finally:
            process.kill()
