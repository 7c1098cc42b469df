import _thread
import csv
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas
import polars
import pytest
from support import SCENARIOS, command, command_json, interrupt

import tickwright

RIDERS = SCENARIOS / "battle/fury_v_riders.ron"
COUNT = "teams.1.units.0.count"


@pytest.mark.parametrize(
    ("name", "seeds", "changes"),
    [
        ("battle/fury_v_riders", 300, {COUNT: 12}),
        ("battle/kiting", 4, {}),
        ("corewar/nano", 2, {}),
        ("stratego/random", 4, {"max_moves": 40}),
        ("quest/sample", 2, {"max_ticks": 20}),
        ("bots/boss", 2, {"max_ticks": 20}),
    ],
)
def test_a_sweep_is_the_commands(name: str, seeds: int, changes: dict[str, int]) -> None:
    flags = [f"--set={path}={value}" for path, value in changes.items()]
    [theirs] = command_json("sweep", SCENARIOS / f"{name}.ron", f"--seeds=0..{seeds}", *flags)
    ours = tickwright.sweep(name, seeds, set=changes, threads=3)
    assert ours.json == theirs
    assert (ours.runs, ours.wins, ours.hash) == (seeds, theirs["wins"], theirs["hash"])


def test_a_grid_to_a_precision_and_its_files_are_the_commands() -> None:
    shutil.copy(RIDERS, "riders.ron")
    vary = [f"--vary={COUNT}=4,12", "--vary=max_ticks=50..=100:50"]
    files = ["--out=rows.parquet", "--report=report.html"]
    theirs = command_json("sweep", "riders.ron", *vary, "--precision=8%", *files)
    written = Path("rows.parquet").read_bytes()
    os.remove("rows.parquet")
    os.remove("report.html")
    grid = tickwright.sweep(
        "riders.ron",
        vary={COUNT: [4, 12], "max_ticks": range(50, 101, 50)},
        precision=0.08,
        out="rows.parquet",
        report=Path("report.html"),
    )
    assert [point.json for point in grid] == theirs
    assert grid[1].values == {COUNT: 4, "max_ticks": 100}
    assert Path("rows.parquet").read_bytes() == written
    assert "tickwright run riders.ron" in Path("report.html").read_text()
    assert grid.to_pandas()[COUNT].tolist() == grid.to_polars()[COUNT].to_list() == [4, 4, 12, 12]
    assert grid.to_polars()["rate.Fury"].to_list() == [point.win_rates["Fury"] for point in grid]


def test_rows_in_memory_are_those_of_the_files() -> None:
    last = 2**64 - 1
    rows = tickwright.sweep(RIDERS, range(last - 200, last), out="rows.parquet", rows=True).rows
    stored = polars.read_parquet("rows.parquet")
    assert len(rows) == 200 and rows["seed"][-1] == last - 1 and None in rows["winner"]
    assert rows.to_polars().equals(stored)
    frame = rows.to_pandas()
    assert list(frame) == rows.columns == stored.columns
    assert frame["ticks"].tolist() == rows["ticks"] and frame["seed"].tolist() == rows["seed"]
    assert (frame["winner"] == "Fury").sum() == rows["winner"].count("Fury")
    with pytest.raises(tickwright.BadInput, match="rows=True"):
        len(tickwright.sweep(RIDERS, 1).rows)


def test_a_column_with_gaps_stays_whole_numbers() -> None:
    grid = tickwright.sweep(RIDERS, 2, vary={"teams.0.name": ["a, b", "=c"]}, rows=True)
    assert [next(iter(point.wins)) for point in grid] == ["a, b", "=c"]
    for column in (grid.rows.to_pandas()["metrics.hp.=c"], grid.to_pandas()["wins.=c"]):
        assert column.dtype == pandas.Int64Dtype() and column.isna().mean() == 0.5


def test_shards_merge_with_the_commands() -> None:
    tickwright.sweep(RIDERS, 100, shard="1/2", out="one.jsonl")
    command_json("sweep", RIDERS, "--seeds=0..100", "--shard=2/2", "--out=two.jsonl")
    assert command_json("merge", "one.jsonl", "two.jsonl") == [tickwright.sweep(RIDERS, 100).json]


def test_a_scenario_keeps_its_folder_when_the_process_leaves_it() -> None:
    shutil.copytree(SCENARIOS / "battle", "here")
    scenario = tickwright.load("here/kiting.ron")
    expected = tickwright.sweep(scenario, 2, vary={"max_ticks": [5, 6]})
    os.chdir("here")
    assert tickwright.sweep(scenario, 2, vary={"max_ticks": [5, 6]}) == expected


def test_ctrl_c_stops_a_sweep_and_the_next_takes_it_up() -> None:
    seen: list[int] = []

    def press_once_begun(done: int, total: int) -> None:
        seen.append(done)
        if done > 0:
            _thread.interrupt_main()

    for _ in range(2):
        seen.append(-1)
        with pytest.raises(KeyboardInterrupt):
            tickwright.sweep(RIDERS, 10**9, out="rows.csv", progress=press_once_begun)
        [partial] = Path().glob("*rows.csv*")
        with partial.open() as file:
            seeds = [int(row["seed"]) for row in csv.DictReader(file)]
        assert seeds == list(range(len(seeds))) and len(seeds) >= max(seen) > 0
    second_start = len(seen) - seen[::-1].index(-1)
    assert seen[second_start] >= max(seen[:second_start])


def test_ctrl_c_is_heard_in_a_run_that_never_ends() -> None:
    endless = {"max_ticks": 10**12, "monsters.Spearman.speed": 0, "monsters.Archer.speed": 0}
    said = interrupt(f"""
import tickwright
try:
    print("sweeping")
    tickwright.sweep("battle/companies", 1, set={endless}, threads=1)
except KeyboardInterrupt:
    print("heard")
""")
    assert said == "heard\n"


def test_other_threads_run_during_a_sweep() -> None:
    """With the GIL held, the timer's thread could never press Ctrl-C."""
    timer = threading.Timer(0.1, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        tickwright.sweep(RIDERS, 10**12, threads=1)


def test_a_full_disk_costs_no_finished_rows() -> None:
    program = f"""
import resource, tickwright
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
tickwright.sweep({str(RIDERS)!r}, 600, out="rows.jsonl")
"""
    ran = subprocess.run(
        [sys.executable, "-c", program],
        capture_output=True,
        text=True,
        check=False,
    )
    assert "tickwright.BadInput" in ran.stderr and "to resume" in ran.stderr
    [partial] = Path().glob("*rows.jsonl*")
    kept = partial.read_bytes().rpartition(b"\n")[0]
    assert tickwright.sweep(RIDERS, 600, out="rows.jsonl") == tickwright.sweep(RIDERS, 600)
    assert len(kept) > 19_000 and Path("rows.jsonl").read_bytes().startswith(kept)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"vary": {"teams.1.unit.0.count": [1]}}, "--vary=teams.1.unit.0.count=1"),
        ({"vary": {COUNT: [3, -1]}}, f"--vary={COUNT}=3,-1"),
        ({"vary": {COUNT: range(10**15)}}, f"--vary={COUNT}=0..{10**15}"),
        ({"set": {"monsters.Nobody.hp": 1}}, "--set=monsters.Nobody.hp=1"),
        ({"shard": "1/11"}, "--shard=1/11"),
        ({"out": "no/folder.csv"}, "--out=no/folder.csv"),
        ({"report": "riders.ron"}, "--report=riders.ron"),
    ],
)
def test_errors_have_the_commands_message(options: dict[str, Any], flags: str) -> None:
    shutil.copy(RIDERS, "riders.ron")
    with pytest.raises(tickwright.BadInput) as raised:
        tickwright.sweep("riders.ron", 10, **options)
    theirs = command("sweep", "riders.ron", "--seeds=0..10", flags)
    [problem] = raised.value.problems
    assert theirs.returncode == 2 and f"{problem.message}\n" in theirs.stderr
    assert (problem.help or "") in theirs.stderr
    assert os.listdir() == ["riders.ron"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tickwright.sweep(RIDERS), "give the seeds, a precision, or both"),
        (lambda: tickwright.sweep(RIDERS, range(5, 5)), "not empty"),
        (lambda: tickwright.sweep(RIDERS, range(0, 9, 2)), "of step 1"),
        (lambda: tickwright.sweep(RIDERS, range(-1, 9)), "an integer from 0"),
        (lambda: tickwright.sweep(RIDERS, 9, threads=0), "from 1 to 1024"),
        (lambda: tickwright.sweep(RIDERS, precision=5), "write 5%"),
        (lambda: tickwright.sweep(RIDERS, 9, shard="3/2"), "expected I/N"),
        (lambda: tickwright.sweep(RIDERS, 9, vary={COUNT: []}), "a value is missing"),
        (lambda: tickwright.sweep(RIDERS, 9, vary={COUNT: iter(range(10**15))}), "more than"),
        (lambda: tickwright.sweep(RIDERS, 9, vary={COUNT: range(10**15, 0, -1)}), "more than"),
        (lambda: tickwright.sweep(RIDERS, 10**10, rows=True), "write them to a file"),
    ],
)
def test_bad_input_names_its_cause(call: Callable[[], object], cause: str) -> None:
    with pytest.raises(tickwright.BadInput, match=cause):
        call()
