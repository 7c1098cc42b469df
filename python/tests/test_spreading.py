"""The cutting and joining of work, on a pool that answers as awkwardly as it may."""

from collections.abc import Iterable

from support import SCENARIOS

import tickwright
from tickwright import _native
from tickwright._results import read_results
from tickwright._sweep import opened
from tickwright.ray._jobs import SweepJob
from tickwright.ray._pool import Answer
from tickwright.ray._spread import spread

RIDERS = SCENARIOS / "battle/fury_v_riders.ron"


class BackwardPool:
    """It answers the newest piece first, and fails every seed from 100."""

    def __init__(self) -> None:
        self.parcel: bytes | None = None
        self.waiting: dict[int, tuple[bytes, int, int]] = {}
        self.failures = 0

    def cpus(self) -> int:
        return 4

    def share(self, key: int, parcel: bytes | None) -> None:
        self.parcel = parcel

    def submit(self, ticket: int, function: str, key: int, start: int, end: int) -> None:
        assert self.parcel
        self.waiting[ticket] = (self.parcel, start, end)

    def collect(self, timeout: float) -> list[Answer]:
        ticket, (parcel, start, end) = self.waiting.popitem()
        if end > 100:
            self.failures += 1
            return [Answer(ticket, tickwright.Error("a seed that one machine never runs"))]
        return [Answer(ticket, _native.play_seeds(parcel, start, end), seconds=0.1)]

    def cancel(self, tickets: Iterable[int], force: bool = False) -> None:
        for ticket in tickets:
            del self.waiting[ticket]


def test_neither_the_order_of_answers_nor_a_failure_past_the_stop_shows() -> None:
    # Fights so uneven that the first 100 seeds settle each.
    vary, pool = {"teams.1.units.0.count": [1, 2, 3]}, BackwardPool()
    with opened(RIDERS, None, vary, {"precision": "5%"}) as study:
        spread(pool, SweepJob(study, has_rows=False))
        result = read_results(*study.finish(False), is_grid=True)
    assert result == tickwright.sweep(RIDERS, vary=vary, precision="5%")
    assert pool.failures > 0 and not pool.waiting and pool.parcel is None
