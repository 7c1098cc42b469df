"""Sweeps and Core War hills on Ray, with the results of one machine. This needs the extra `ray`."""

import contextlib
import json
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, overload

from .. import _native
from .._results import Grid, Odds, read_results
from .._scenario import ScenarioLike
from .._sweep import Options, Seeds, Vary, opened
from .._values import StrPath
from ._cluster import Cluster, ClusterLike, work
from ._jobs import HillJob, SweepJob
from ._pool import ClusterError

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Cluster", "ClusterError", "hill", "sweep"]


@overload
def sweep(
    scenario: ScenarioLike,
    seeds: Seeds | None = None,
    *,
    vary: None = None,
    cluster: ClusterLike = None,
    **options: "Unpack[Options]",
) -> Odds: ...
@overload
def sweep(
    scenario: ScenarioLike,
    seeds: Seeds | None = None,
    *,
    vary: Vary,
    cluster: ClusterLike = None,
    **options: "Unpack[Options]",
) -> Grid: ...
def sweep(
    scenario: ScenarioLike,
    seeds: Seeds | None = None,
    *,
    vary: Vary | None = None,
    cluster: ClusterLike = None,
    **options: "Unpack[Options]",
) -> Odds | Grid:
    """`tickwright.sweep`, on `cluster`: a `Cluster`, or an address for one. Files are written here."""
    with opened(scenario, seeds, vary, options) as study:
        has_rows = bool(options.get("out") or options.get("rows"))
        work(cluster, SweepJob(study, has_rows), options.get("progress"))
        return read_results(*study.finish(False), is_grid=vary is not None)


def hill(
    folder: StrPath,
    *,
    preset: str | None = None,
    rounds: int | None = None,
    exact: bool = False,
    seed: int | None = None,
    cycles: int | None = None,
    core_size: int | None = None,
    processes: int | None = None,
    length: int | None = None,
    csv: StrPath | None = None,
    cluster: ClusterLike = None,
    progress: Callable[[int, int], object] | None = None,
) -> dict[str, Any]:
    """Ranks the warriors of a folder, and gives what `tickwright corewar hill --json` prints.

    The keywords are that command's flags. `warriors` and `pairs` are lists that make data frames.
    """
    flags = {
        "preset": preset,
        "rounds": rounds,
        "seed": seed,
        "cycles": cycles,
        "core-size": core_size,
        "processes": processes,
        "length": length,
        "csv": csv and os.fspath(csv),
    }
    words = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    words += ["--exact"] if exact else []
    with contextlib.closing(_native.Hill([*words, "--", os.fspath(folder)])) as entered:
        work(cluster, HillJob(entered), progress)
        return dict(json.loads(entered.finish(False)))
