import dataclasses
import json
import multiprocessing
import pickle
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import pytest
from support import ROOT, SCENARIOS, assert_verifies, command, command_json, interrupt

import tickwright

SOLAR = SCENARIOS / "battle/solar.ron"
ENDLESS = {"max_ticks": 10**12, "monsters.Spearman.speed": 0, "monsters.Archer.speed": 0}


def test_every_scenario_of_the_repository_is_built_in() -> None:
    files = sorted(f"{file.parent.name}/{file.stem}" for file in SCENARIOS.glob("*/*.ron"))
    assert tickwright.scenarios() == files
    games = {tickwright.load(name).game for name in files}
    assert games == {"Battle", "Box", "CoreWar", "Quest", "Stratego"}


@pytest.mark.parametrize(
    ("name", "inputs"),
    [
        ("battle/solar", False),
        ("battle/kiting", False),
        ("corewar/nano", False),
        ("stratego/barrage", False),
        ("stratego/endgame", True),
        ("quest/sample", True),
        ("bots/boss", True),
    ],
)
def test_a_run_and_its_replay_are_the_commands(name: str, inputs: bool) -> None:
    file = SCENARIOS / f"{name}.inputs" if inputs else None
    flags = ["--seed", 7, "--record", "theirs.replay", *(["--inputs", file] if file else [])]
    [theirs] = command_json("run", SCENARIOS / f"{name}.ron", *flags)
    ours = tickwright.run(name, 7, inputs=file, record="ours.replay")
    assert dataclasses.asdict(ours) == theirs
    assert Path("ours.replay").read_bytes() == Path("theirs.replay").read_bytes()
    assert tickwright.verify("ours.replay")


def test_overrides_take_pythons_values() -> None:
    overrides = {
        "monsters.Solar.hp": numpy.int64(300),
        "monsters.Solar.ranged": None,
        "teams.0.units.0.at": (5, -5, 0),
        "monsters.Solar.melee": {"name": 'a "big" \\ stick', "bonuses": [30], "damage": "9d6"},
    }
    written = [
        "monsters.Solar.hp=300",
        "monsters.Solar.ranged=None",
        "teams.0.units.0.at=(5,-5,0)",
        'monsters.Solar.melee=(name: "stick", bonuses: [30], damage: "9d6")',
    ]
    [theirs] = command_json("run", SOLAR, "--seed=1", "--ticks=9", *(f"--set={w}" for w in written))
    assert tickwright.run(SOLAR, 1, set=overrides, ticks=9).hash == theirs["hash"]
    assert tickwright.run(SOLAR, 1, ticks=9).hash != theirs["hash"]


def test_a_run_with_no_seed_says_which_it_took() -> None:
    first = tickwright.run("battle/solar")
    assert tickwright.run("battle/solar", first.seed) == first
    assert tickwright.run("corewar/nano").seed == 1


def test_a_line_of_play_can_be_taken_back_and_the_other_saved() -> None:
    game = tickwright.Simulation("stratego/endgame", 3)
    assert game.to_move == [0]
    game.step("j1-j2")
    fork = pickle.loads(pickle.dumps(game.snapshot()))
    game.run(ticks=4)
    game.restore(fork)
    assert (game.tick, game.result().hash) == (1, fork.hash)
    with pytest.raises(tickwright.IllegalInput, match="`b8-d8` is illegal"):
        game.step("b8-d8")
    game.step(game.ask(1) or "")
    end = game.run(inputs=["j2-j3"])
    game.save_replay("line.replay", level="inputs")
    assert_verifies(Path("line.replay"), 3, end.hash)


def test_a_state_that_the_scenario_cannot_reach_leaves_the_old_replay() -> None:
    other = tickwright.Simulation(SOLAR, 1, set={"monsters.Solar.hp": 5})
    ours = tickwright.Simulation(SOLAR, 1)
    ours.restore(other.snapshot())
    Path("old.replay").write_text("old")
    with pytest.raises(tickwright.BadInput, match="does not follow from the scenario"):
        ours.save_replay("old.replay")
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("old.replay", "old")]


def test_a_snapshot_shows_what_inspect_does() -> None:
    battle = tickwright.Simulation(SOLAR, 7)
    battle.run(ticks=3)
    battle.save_replay("solar.replay")
    [theirs] = command_json("inspect", "solar.replay", "--tick", 3)
    state = battle.snapshot()
    monsters = [entity for entity in theirs["entities"] if entity["name"] != "world"]
    assert [dataclasses.asdict(entity) for entity in state.entities] == monsters
    hps = [monster["fields"]["hp"] for monster in monsters]
    assert state.to_pandas()["hp"].tolist() == state.to_polars()["hp"].to_list() == hps
    assert tickwright.Simulation("corewar/nano").snapshot().world["round"] == 1


def test_a_pickled_scenario_needs_none_of_its_files() -> None:
    shutil.copytree(SCENARIOS, "copy")
    names = ["battle/kiting.ron", "corewar/nano.ron", "stratego/barrage.ron"]
    changes: list[Any] = [None, None, {"blue.player": "lua:raider.lua", "max_moves": 20}]
    loaded = [tickwright.load(f"copy/{n}", set=c) for n, c in zip(names, changes, strict=True)]
    expected = [tickwright.run(scenario, 1) for scenario in loaded]
    pickled = pickle.dumps(loaded)
    shutil.rmtree("copy")
    twice = pickle.loads(pickle.dumps(pickle.loads(pickled)))
    assert [tickwright.run(scenario, 1) for scenario in twice] == expected


def test_errors_have_the_commands_message_and_place() -> None:
    text = SOLAR.read_text().replace("armor", "armour", 1)
    Path("typo.ron").write_text(text)
    with pytest.raises(tickwright.BadInput) as raised:
        tickwright.run("typo.ron")
    error = pickle.loads(pickle.dumps(raised.value))
    theirs = json.loads(command("check", "typo.ron", "--json").stdout)["errors"]
    assert [dataclasses.asdict(problem) for problem in error.problems] == theirs
    [problem] = error.problems
    place = f"typo.ron:{problem.line}:{problem.column}"
    assert str(error) == f"{place}: {problem.message} ({problem.help})"
    with pytest.raises(tickwright.BadInput, match=f"scenario.ron:{problem.line}:"):
        tickwright.parse("\ufeff" + text.replace("\n", "\r\n"))


def test_warnings_are_those_of_check() -> None:
    Path("odd.ron").write_text(SOLAR.read_text().replace("hp:", 'ignored: ["wish"], hp:', 1))
    [theirs] = command_json("check", "odd.ron")
    ours = [dataclasses.asdict(problem) for problem in tickwright.load("odd.ron").warnings]
    assert ours == theirs["warnings"] != []


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tickwright.run("solar"), "did you mean `battle/solar`"),
        (lambda: tickwright.run(SOLAR.read_text()), "give it to tickwright.parse"),
        (lambda: tickwright.run("gone.ron"), "gone.ron: cannot read"),
        (lambda: tickwright.run(SOLAR, -1), "`seed` must be an integer from 0"),
        (lambda: tickwright.run(SOLAR, set={"monsters.Solr.hp": 1}), "has no `Solr`"),
        (lambda: tickwright.run(SOLAR, set={"max_ticks": object()}), "cannot hold"),
        (lambda: tickwright.run(SOLAR, inputs=["a4-a5"]), "Battle takes no inputs"),
        (lambda: tickwright.run("mine.ron", record="mine.ron"), "would replace a file"),
        (lambda: tickwright.run(SOLAR, record="no/such.replay"), "cannot write the file"),
        (lambda: tickwright.run(tickwright.parse("Stratego()")), "nobody plays seat 0"),
        (
            lambda: tickwright.run("stratego/random", set={"red.player": "human"}),
            "only the command",
        ),
        (lambda: tickwright.verify("mine.ron"), "mine.ron: "),
    ],
)
def test_bad_input_names_its_cause(call: Callable[[], object], cause: str) -> None:
    shutil.copy(SOLAR, "mine.ron")
    with pytest.raises(tickwright.BadInput, match=cause):
        call()


def test_ctrl_c_stops_a_run_and_leaves_it_usable() -> None:
    said = interrupt(f"""
import tickwright
battle = tickwright.Simulation("battle/companies", 1, set={ENDLESS})
try:
    print("running")
    battle.run()
except KeyboardInterrupt:
    print(battle.tick > 0, battle.step())
""")
    assert said == "True True\n"


def test_other_threads_run_during_a_tick() -> None:
    battle = tickwright.Simulation("corewar/duel", 1, set={"rounds": 10**6})
    stepping = threading.Thread(target=lambda: [battle.step() for _ in range(20)])
    stepping.start()
    # The simulation is borrowed only inside a step, which we can see only if that lets the GIL go.
    with pytest.raises(RuntimeError, match="borrowed"):
        while stepping.is_alive():
            assert battle.tick >= 0
    stepping.join()


def big_tick() -> str:
    return tickwright.run("battle/army_10k", 1, ticks=1).hash


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_split_a_tick_over_threads() -> None:
    expected = big_tick()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: Path("hash").write_text(big_tick()), daemon=True
    )
    child.start()
    child.join(60)
    assert Path("hash").read_text() == expected


@pytest.mark.parametrize(
    ("game", "name", "script", "change"),
    [
        ("battle", "kiting", "kite.lua", None),
        ("stratego", "barrage", "raider.lua", {"blue.player": "lua:raider.lua"}),
    ],
)
def test_a_scenario_whose_player_was_edited_is_refused(
    game: str, name: str, script: str, change: Any
) -> None:
    shutil.copytree(SCENARIOS / game, "mine")
    scenario = tickwright.load(f"mine/{name}.ron", set=change)
    with Path("mine", script).open("a") as file:
        file.write("\n-- edited\n")
    uses: list[Callable[[Any], object]] = [tickwright.run, tickwright.sweep, pickle.dumps]
    for use in uses:
        with pytest.raises(tickwright.BadInput, match=f"{script}: this player has changed"):
            use(scenario)


def test_a_broken_stratego_script_is_found_at_loading() -> None:
    shutil.copy(SCENARIOS / "stratego/barrage.ron", "mine.ron")
    Path("bot.lua").write_text("function (")
    with pytest.raises(tickwright.BadInput, match=r"bot\.lua:1"):
        tickwright.load("mine.ron", set={"red.player": "lua:bot.lua"})


def test_a_replay_that_cannot_be_saved_is_refused_before_the_run() -> None:
    # The inputs are the first thing that a run would stumble over.
    with pytest.raises(tickwright.BadInput, match="cannot write"):
        tickwright.run(SOLAR, inputs=["x"], record="missing/a.replay")
    with pytest.raises(tickwright.BadInput, match="did you mean `full`"):
        tickwright.run(SOLAR, inputs=["x"], level="ful")  # type: ignore[arg-type]
    assert not list(Path().iterdir())


def test_a_snapshot_fits_its_own_scenario_alone() -> None:
    snapshot = tickwright.Simulation(SOLAR, 1).snapshot()
    tickwright.Simulation(SOLAR, 2, set={"monsters.Solar.regen": 0}).restore(snapshot)
    with pytest.raises(tickwright.BadInput, match=r"a snapshot of solar\.ron"):
        tickwright.Simulation("battle/fury_v_riders").restore(snapshot)


def test_odd_arguments_are_read_or_named() -> None:
    Path("battle/solar").mkdir(parents=True)
    grid = tickwright.sweep("battle/solar", 1, vary={"teams.0.name": ["A..B", "C"]})
    assert [next(iter(odds.wins)) for odds in grid] == ["A..B", "C"]
    with pytest.raises(tickwright.BadInput, match="`shard` is text"):
        tickwright.sweep(SOLAR, 2, shard=(1, 2))  # type: ignore[call-overload]
    with pytest.raises(tickwright.BadInput, match="cannot hold"):
        tickwright.load(SOLAR, set={"max_ticks": numpy.clongdouble(3)})


def test_a_snapshot_pickled_by_the_first_release_runs_on() -> None:
    pickled = (ROOT / "tests/released/format-1/snapshot.pickle").read_bytes()
    battle = tickwright.Simulation("battle/solar", seed=2)
    battle.restore(pickle.loads(pickled))
    assert battle.tick == 5
    assert battle.run().hash == tickwright.run("battle/solar", seed=1).hash
