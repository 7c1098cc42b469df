"""Real Rays, which are only started where there is no network but loopback: see .ci/python."""

import importlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import pytest
from support import (
    LISTENING,
    ROOT,
    SCENARIOS,
    check_page,
    command,
    command_json,
    is_offline,
)

import tickwright
import tickwright.ray
from tickwright import _native
from tickwright.ray.__main__ import main
from tickwright.ray._home import living_in, new_home

pytestmark = pytest.mark.skipif(not is_offline(), reason="Ray needs `unshare --net`")

RIDERS = SCENARIOS / "battle/fury_v_riders.ron"
WARRIORS = ROOT / "engine/corewar/warriors"
COUNT = "teams.1.units.0.count"
RAY_BINARY = str(Path(sys.executable).with_name("tickwright-ray"))


def ray_command(*arguments: object, **environment: str) -> subprocess.CompletedProcess[str]:
    words, variables = [RAY_BINARY, *map(str, arguments)], os.environ | environment
    return subprocess.run(
        words, env=variables, capture_output=True, text=True, timeout=300, check=False
    )


def packets_without_a_route() -> int:
    """Here, whatever was meant for another machine."""
    names, counts = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    return int(counts[names.index("OutNoRoutes")])


def listeners() -> list[str]:
    tables = (Path("/proc/net", name) for name in ("tcp", "tcp6"))
    rows = (line.split() for t in tables if t.exists() for line in t.read_text().splitlines())
    return [row[1] for row in rows if row[3] == "0A"]


def test_the_command_starts_a_ray_that_calls_nobody_and_leaves_nothing(tmp_path: Path) -> None:
    flags = ["sweep", RIDERS, "--seeds=0..300", f"--vary={COUNT}=11,12"]
    home, before = tmp_path / "home", packets_without_a_route()
    home.mkdir()
    homes = set(Path("/tmp").glob("tw-*"))
    ours = ray_command(*flags, "--out=ours.csv", "--address=local", "--cpus=1", HOME=str(home))
    assert ours.returncode == 0, ours.stderr
    assert ours.stdout == command(*flags, "--out=theirs.csv").stdout
    assert Path("ours.csv").read_bytes() == Path("theirs.csv").read_bytes()
    assert "600 runs" in ours.stderr and set(Path("/tmp").glob("tw-*")) <= homes
    assert (packets_without_a_route(), listeners(), os.listdir(home)) == (before, [], [])


def test_a_local_ray_gets_the_home_that_keeps_it_quiet() -> None:
    with mock.patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="1"), living_in(new_home()) as home:
        config = Path("~/ray_bootstrap_config.yaml").expanduser()
        assert (str(config.parent), config.read_text()) == (home, "provider: {type: local}\n")
        switches = ("RAY_USAGE_STATS_ENABLED", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER")
        assert [os.environ[name] for name in switches] == ["0", "0"]
    assert not os.path.exists(home)


def test_bad_input_is_refused_before_any_ray_starts() -> None:
    flags = ["sweep", str(RIDERS), "--seeds=0..10"]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"--address=127.0.0.1:{deaf.getsockname()[1]}"
        for arguments, cause in [
            ([*flags, "--vary=team.0.hp=1,2"], "has no `team`"),
            (["sweep", str(RIDERS), "--seeds=9..3"], "the range is empty"),
            (["hill", str(WARRIORS), "--preset=95"], "invalid value '95'"),
            (["hill", ".", "--csv=hill.csv"], ".red"),
            ([*flags, "--cpus=2"], "only for a Ray that is started here"),
            (["hill", str(WARRIORS), "--csv=hill.csv"], "cannot be used: [Errno 111]"),
        ]:
            ran = ray_command(*arguments, address)
            assert (ran.returncode, ran.stdout) == (2, "") and cause in ran.stderr
            assert "Traceback" not in ran.stderr and not os.listdir()


@pytest.fixture(scope="module")
def cluster() -> Iterator[Any]:
    """A head that does no work, and two worker nodes. This process has joined it."""
    with (
        mock.patch.dict(os.environ),
        living_in(new_home()) as home,
        pytest.MonkeyPatch.context() as patch,
    ):
        import ray
        from ray.cluster_utils import Cluster

        # The workers would import the sources from python/, and not the wheel.
        patch.chdir(home)
        # Ray would take some twenty seconds to be sure that a node is dead.
        quick = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 200}
        plain: dict[str, Any] = {"resources": {"TPU": 0}}
        nodes = Cluster()
        try:
            nodes.add_node(num_cpus=0, include_dashboard=False, _system_config=quick, **plain)
            for _ in range(2):
                nodes.add_node(num_cpus=1, **plain)
            ray.init(nodes.address)
            yield nodes
        finally:
            ray.shutdown()
            nodes.shutdown()


def test_a_grid_to_a_precision_has_the_local_rows_and_report(cluster: Any) -> None:
    options: Any = {"vary": {COUNT: [2, 12, 13]}, "precision": "6%", "rows": True}
    spread = tickwright.ray.sweep(RIDERS, report="spread.html", **options)
    local = tickwright.sweep(RIDERS, report="local.html", **options)
    assert spread == local and len({point.runs for point in spread}) > 1
    assert spread.rows.to_polars().equals(local.rows.to_polars())
    assert Path("spread.html").read_bytes() == Path("local.html").read_bytes()


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("battle/kiting", {"max_ticks": 5}),
        ("corewar/nano", {"rounds": 2}),
        ("stratego/barrage", {"blue.player": "lua:raider.lua", "max_moves": 3}),
        ("quest/sample", {"max_ticks": 5}),
    ],
)
def test_workers_need_none_of_the_files(cluster: Any, name: str, changes: Any) -> None:
    shutil.copytree(SCENARIOS, "copy")
    expected = tickwright.sweep(f"copy/{name}.ron", 20, set=changes)
    left = []

    def remove_the_files(done: int, total: int) -> None:
        shutil.rmtree("copy", ignore_errors=True)
        left.append(total - done)

    spread = tickwright.ray.sweep(f"copy/{name}.ron", 20, set=changes, progress=remove_the_files)
    assert spread == expected and left[0] > 10


def test_a_workers_error_is_the_local_one(cluster: Any) -> None:
    errors = []
    for sweep in (tickwright.sweep, tickwright.ray.sweep):
        with pytest.raises(tickwright.BadInput, match="seed 5: ") as raised:
            sweep(tickwright.parse("Stratego()"), range(5, 50))
        errors.append(raised.value.problems)
    assert errors[0] == errors[1]


def test_a_worker_of_another_build_is_refused(cluster: Any) -> None:
    with (
        mock.patch.object(_native, "BUILD", "0.0.1+old"),
        pytest.raises(tickwright.ray.ClusterError, match="install the same wheel"),
    ):
        tickwright.ray.sweep(RIDERS, 10)


@pytest.mark.parametrize("preset", ["94", "multi"])
def test_a_hill_is_the_commands(cluster: Any, preset: str) -> None:
    shutil.copytree(WARRIORS, "hill")
    # Its score depends on the rounds before, so its matches cannot be cut.
    learner = "ldp.ab #1, n\nadd #1, n\nstp.b n, #1\nmod #3, n\njmz 0, n\nn dat 0, 0\n"
    Path("hill/learner.red").write_text(learner)
    flags = [f"--preset={preset}", "--rounds=30", "--cycles=300", "--seed=3", "--csv=theirs.csv"]
    [theirs] = command_json("corewar", "hill", "hill", *flags)
    ours = tickwright.ray.hill("hill", preset=preset, rounds=30, cycles=300, seed=3, csv="ours.csv")
    assert ours == theirs and not theirs["skipped"]
    assert Path("ours.csv").read_bytes() == Path("theirs.csv").read_bytes()


def test_an_interrupted_hill_frees_the_workers(cluster: Any) -> None:
    Path("hill").mkdir()
    for number in range(6):
        # With P-space a match is one piece, which here would take hours.
        Path(f"hill/{number}.red").write_text(f"stp.ab #{number}, #1\njmp 0\n")
    former = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.alarm(3)
            tickwright.ray.hill("hill", preset="94", rounds=100_000)
        signal.alarm(120)
        assert tickwright.ray.sweep(RIDERS, 3) == tickwright.sweep(RIDERS, 3)
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, former)


def test_ctrl_c_stops_the_command_and_keeps_its_rows(cluster: Any) -> None:
    flags = ["sweep", str(RIDERS), f"--seeds=0..{10**9}", "--out=rows.jsonl"]
    with subprocess.Popen(
        [*LISTENING, RAY_BINARY, *flags, f"--address={cluster.address}"],
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            while not any(b'"seed"' in file.read_bytes() for file in Path().iterdir()):
                assert process.poll() is None
                time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130 and "run the same command again" in said
    [partial] = Path().iterdir()
    rows = partial.read_text().count('"seed"')

    def stop(done: int, total: int) -> None:
        raise StopIteration(done)

    with pytest.raises(StopIteration) as stopped:
        tickwright.ray.sweep(RIDERS, 10**9, out="rows.jsonl", progress=stop)
    assert stopped.value.value >= rows > 0


def test_the_manual_shows_what_happens(cluster: Any, capfd: pytest.CaptureFixture[str]) -> None:
    def output_of(arguments: list[str]) -> str:
        """In this process, as another would cost new workers."""
        with mock.patch("signal.signal"):
            assert main(arguments) == 0
        return capfd.readouterr().out

    shutil.copytree(WARRIORS, "warriors")
    check_page("docs/ray.md", output_of)


def crash(cluster: Any, node: Any) -> None:
    """Kills a node while it is at work. `remove_node` alone gives its workers time to finish."""
    psutil = importlib.import_module("psutil")  # Ray brings it.
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    workers = raylet.children()
    for process in (raylet, *workers):
        process.kill()
    cluster.remove_node(node, allow_graceful=False)


# It comes last, as it leaves the cluster a node short.
def test_a_worker_killed_in_mid_sweep_changes_nothing(cluster: Any) -> None:
    import ray

    seeds, killed_at = 10_000, list[int]()

    def kill_a_worker(done: int, total: int) -> None:
        if done > total // 10 and not killed_at:
            crash(cluster, next(iter(cluster.worker_nodes)))
            killed_at.append(done)

    # Small pieces keep both nodes at work when the blow comes, however fast the build is.
    with mock.patch("tickwright.ray._jobs._ROWS_MAX", 500):
        spread = tickwright.ray.sweep(RIDERS, seeds, out="spread.csv", progress=kill_a_worker)
    [local] = command_json("sweep", RIDERS, f"--seeds=0..{seeds}", "--out=local.csv")
    assert killed_at[0] < seeds * 0.7
    # The sweep can end before the head has given the node up.
    deadline = time.monotonic() + 60
    while all(node["Alive"] for node in ray.nodes()) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert sorted(node["Alive"] for node in ray.nodes()) == [False, True, True]
    assert (spread.hash, spread.json) == (local["hash"], local)
    assert Path("spread.csv").read_bytes() == Path("local.csv").read_bytes()
    assert packets_without_a_route() == 0
