"""Every speed target, and where a benchmark's output gives its figure."""

import re
from collections.abc import Callable
from dataclasses import dataclass

NUMBER = r"([\d.]+)"
TIME = r"([\d.]+[nµm]?s)"


@dataclass(frozen=True)
class Target:
    """A row of the table. If the pattern is found several times, the worst figure counts."""

    work: str
    benchmark: str
    pattern: str
    most: float | None = None
    least: float | None = None
    unit: str = ""
    convert: Callable[[str], float] = float

    def aim(self) -> str:
        """The target, in words."""
        if self.least is not None:
            return f"At least {self.least:,g}{self.unit}"
        return "" if self.most is None else f"At most {self.most:,g}{self.unit}"

    def judge(self, figures: list[float]) -> str:
        """The figure, and whether it misses."""
        if not figures:
            return "not measured"
        worst = max(figures) if self.least is None else min(figures)
        shown = f"{worst:,.0f}{self.unit}" if worst >= 1000 else f"{worst:.3g}{self.unit}"
        is_over = self.most is not None and worst > self.most
        is_under = self.least is not None and worst < self.least
        return f"**{shown}: missed**" if is_over or is_under else shown


def ratio(name: str) -> str:
    """The ratio on the line of this name, in which `*` is anything."""
    return "RATIO " + re.escape(name).replace(r"\*", ".*") + f": {NUMBER}"


def our_time(name: str) -> str:
    """The first time on that line."""
    return f"RATIO {re.escape(name)}: .*; {TIME} against"


def milliseconds(time: str) -> float:
    """Reads a duration as Rust prints it."""
    number = time.rstrip("nµms")
    return float(number) * {"ns": 1e-6, "µs": 1e-3, "ms": 1, "s": 1e3}[time[len(number) :]]


def millions_a_second(time: str) -> float:
    """From the time of 100,000."""
    return 100 / milliseconds(time)


# fmt: off
TARGETS = [
    Target("Fight 1, time over the plain loop's", "battle",
           ratio("fight 1, 10,000 seeds: engine over baseline"), most=2),
    Target("The same with five systems that do nothing", "battle",
           ratio("fight 1, 10,000 seeds: an empty schedule over baseline")),
    Target("A sweep of fight 1, speed on two threads over one", "battle",
           ratio("fight 1, 20,000 seeds: one thread over two"), least=1.8),
    Target("10,000 monsters, time over the plain loop's", "battle",
           ratio("10,000 monsters: engine over baseline"), most=1.5),
    Target("10,000 monsters, agent-steps a second over MAgent2's core", "magent2",
           f"a second: {NUMBER}x", least=1),
    Target("10,000 monsters, time with a full recording over without", "battle",
           ratio("10,000 monsters: full recording over bare"), most=2),
    Target("The same at level `inputs`", "battle",
           ratio("10,000 monsters: inputs recording over bare")),
    Target("A tick of ten times the monsters, spread out", "battle",
           ratio("a tick, spread out: *"), most=13),
    Target("The same, crowded on one point", "battle", ratio("a tick, crowded: *"), most=13),
    Target("The same, packed 1 ft apart", "battle", ratio("a tick, packed: *"), most=13),
    Target("A million monsters, peak memory", "million", f"peak {NUMBER} MB", most=500, unit=" MB"),
    Target("A recorded tick among a million idle entities, over none", "battle",
           ratio("recorded ticks: *"), most=1.1),
    Target("A tabletop action over a graph one, fight 1", "battle",
           ratio("1000 actions, fight 1: *"), most=3),
    Target("The same, fight 2", "battle", ratio("1000 actions, fight 2: *"), most=3),
    Target("The same, 10,000 monsters", "battle", ratio("1000 actions, 10,000 monsters: *"), most=3),
    Target("Core War, speed over pMARS's", "corewar", ratio("*: pMARS over tickwright"), least=3),
    Target("A hill, speed on two threads over one", "corewar", ratio("a hill: *"), least=1.8),
    Target("Stratego, million random moves a second through the engine", "stratego",
           our_time("100,000 moves: engine over plain referee"), least=1, convert=millions_a_second),
    Target("The same, time over a plain referee's", "stratego", ratio("*: engine over plain referee")),
    Target("Stratego's move generator, million moves a second", "stratego",
           our_time("100,000 moves: generator over plain referee"), least=5, convert=millions_a_second),
    Target("The same, time over a plain referee's", "stratego",
           ratio("*: generator over plain referee")),
    Target("The slowest seek in 100,000 ticks of a battle, over simulating them", "debugging",
           ratio("the slowest seek*: a battle*"), most=1, unit="%"),
    Target("The same in Core War, at a cycle a tick", "debugging",
           ratio("the slowest seek*: Core War*"), most=1, unit="%"),
    Target("Either, with opening the file", "debugging", ratio("opening the file too*"), unit="%"),
    Target("`find` on an outcome, time over `sweep`'s", "debugging", ratio("find winner*"), most=1.2),
    Target("`find` on every monster at every tick", "debugging", ratio("find any*")),
    Target("A frame of 10,000 monsters", "viewer",
           f"RATIO frame of 10,000.*; {TIME} against", most=16, unit=" ms", convert=milliseconds),
    Target("A frame of a whole core", "viewer",
           f"RATIO frame of a whole.*; {TIME} against", most=16, unit=" ms", convert=milliseconds),
    Target("Stepping back, time over stepping forward", "viewer",
           ratio("*back against forward"), most=3),
    Target("CPU time of a paused viewer in 3 s", "viewer",
           f"paused viewer: {TIME}", most=0, unit=" ms", convert=milliseconds),
    Target("A quest's recorded tick among 1,000,000 pixels, over 10,000", "quest",
           ratio("quest/1000000_pixels*"), most=1.5),
    Target("Loading a save of 30 days", "quest",
           our_time("quest/loading_30_days_against_replaying"), most=100, unit=" ms", convert=milliseconds),
    Target("100,000 Lua bots, peak memory", "bots",
           f"peak memory[a-z ]+{NUMBER} MB", most=1000, unit=" MB"),
    Target("Their status updates a second", "bots", f"updates +{NUMBER} a second, at", least=30_000),
    Target("The same, over an empty axum handler's", "bots", f"ratio +{NUMBER}", least=0.5),
    Target("10,000 bots posting every second: timers under 50 ms late", "bots",
           f"within 50 ms +{NUMBER}%", least=99, unit="%"),
    Target("A spell search, from JSON to JSON: the slowest query", "search",
           f"JSON to whole answer +[\\d.]+ +{NUMBER}", most=1000, unit=" µs"),
    Target("Search, speed over SQLite FTS5's", "search", f"RATIO SQLite.*calls: {NUMBER},", least=1),
    Target("Search, speed over tantivy's", "search", f"RATIO tantivy.*calls: {NUMBER},"),
    Target("Search, time at ten times the spells", "search", f"ours: .* {NUMBER}\\n", most=3),
    Target("A sweep's memory for 10,000,000 seeds, over 100,000", "studies",
           ratio("memory of 100 times*"), most=1.1),
    Target("A sweep from Python, time over the command's", "sweeps",
           f"tickwright.sweep.* {NUMBER}x", most=1.1),
    Target("The same through a local Ray, for a minute's work", "sweeps",
           f"ray.sweep.* {NUMBER}x", most=1.3),
    Target("The PettingZoo battle, agent-steps a second over MAgent2's", "envs",
           f"{NUMBER}x MAgent2", least=3),
]
# fmt: on
