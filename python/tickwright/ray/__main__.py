"""The command `tickwright-ray`."""

import argparse
import contextlib
import json
import os
import re
import signal
import sys
from collections.abc import Sequence

from .. import BadInput, Error, __version__, _native
from .._scenario import locate
from .._sweep import Plan
from .._values import U64_MAX
from ._cluster import Cluster, work
from ._jobs import HillJob, SweepJob
from ._pool import ClusterError

#: The flags of `tickwright corewar hill`, which checks their values.
_HILL_FLAGS = {
    ("--preset",): "the hill whose rules to play by [default: 94]",
    ("-r", "--rounds"): "rounds in each match [default: 250]",
    ("--seed",): "the seed of the load positions [default: 0]",
    ("-c", "--cycles"): "cycles until a round is a tie",
    ("-s", "--core-size"): "cells in the core",
    ("-p", "--processes"): "processes that a warrior may have",
    ("-l", "--length"): "instructions that a warrior may have",
    ("--csv",): "write the ranking and the pair matrix to this file",
}


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument(
        "--address",
        help="HOST:PORT, ray://HOST:PORT, auto, or local [default: RAY_ADDRESS, or else local]",
    )
    shared.add_argument("--cpus", type=int, metavar="N", help="of a local Ray [default: all]")
    shared.add_argument("--json", action="store_true", help="print JSON, one object a line")
    parser = argparse.ArgumentParser(
        prog="tickwright-ray",
        description="tickwright's sweeps and hills on Ray, with the results of one machine.",
        epilog="Exit status: 0 done, 1 a run failed, 2 bad input or an unusable cluster.",
    )
    parser.add_argument("--version", action="version", version=f"{__version__} ({_native.BUILD})")
    commands = parser.add_subparsers(required=True, dest="command")

    sweep = commands.add_parser("sweep", parents=[shared], help="as `tickwright sweep`")
    add = sweep.add_argument
    add("scenario", metavar="SCENARIO", help="a .ron file, or a built-in one such as battle/solar")
    add("--seeds", type=_seeds, metavar="A..B", help="from A up to but not including B")
    add("--set", action="append", default=[], metavar="PATH=VALUE", help="override one value")
    add("--vary", action="append", default=[], metavar="PATH=VALUES", help="as in 1..=9:2 or a,b")
    add("--precision", metavar="RATE", help="stop when every interval is within this, as in 1%%")
    add("--shard", metavar="I/N", help="run one of N parts, for `tickwright merge`")
    add("-o", "--out", metavar="FILE", help="a row a run: .csv, .parquet or JSON lines; resumes")
    add("--totals", metavar="FILE", help="only the totals; resumes")
    add("--report", metavar="FILE", help="an HTML report")

    hill = commands.add_parser("hill", parents=[shared], help="as `tickwright corewar hill`")
    hill.add_argument("folder", metavar="DIR", help="a folder of .red files")
    hill.add_argument("--exact", action="store_true", help="play every start once instead")
    for names, about in _HILL_FLAGS.items():
        hill.add_argument(*names, dest=names[-1], metavar="VALUE", help=about)
    return parser


def _seeds(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,20})\s*\.\.\s*(\d{1,20})\s*", text.replace("_", ""))
    if not match or int(match[2]) > U64_MAX:
        raise argparse.ArgumentTypeError("expected A..B, as in 0..100000")
    if int(match[1]) >= int(match[2]):
        raise argparse.ArgumentTypeError("the range is empty: A..B starts at A and stops before B")
    return int(match[1]), int(match[2])


def _note(line: str) -> None:
    """Names from files must not steer the terminal."""
    print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line), file=sys.stderr)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\r{100 * done / max(total, 1):5.1f}%\r", end="", file=sys.stderr, flush=True)


def _sweep(given: argparse.Namespace, cluster: Cluster) -> tuple[list[str], int]:
    scenario = _native.Scenario.load(locate(given.scenario), given.set)
    files = (given.out, given.totals, given.report)
    plan = Plan(given.seeds, given.vary, given.precision, given.shard, *files)
    if size := _native.Study.size(plan):
        _note(size)
    with contextlib.closing(_native.Study(scenario, plan)) as study:
        if given.shard and not (given.out or given.totals):
            _note("warning: without --out or --totals, this shard leaves nothing to merge")
        if resumed := study.progress()[0]:
            _note(f"Resuming after {resumed} runs in {study.saved_in}")
        try:
            work(cluster, SweepJob(study, has_rows=given.out is not None), _show_progress)
        except (KeyboardInterrupt, ClusterError):
            if study.saved_in and study.progress()[0]:
                _note(f"What is done is in {study.saved_in}: run the same command again to resume")
            raise
        points, _, _ = study.finish(not given.json)
    return points, int(any(json.loads(point)["panics"] for point in points))


def _hill(given: argparse.Namespace, cluster: Cluster) -> tuple[list[str], int]:
    flags = {flag: value for flag, value in vars(given).items() if flag.startswith("--")}
    words = [f"{flag}={value}" for flag, value in flags.items() if value is not None]
    words += ["--exact"] if given.exact else []
    with contextlib.closing(_native.Hill([*words, "--", given.folder])) as hill:
        work(cluster, HillJob(hill), _show_progress)
        return [hill.finish(not given.json)], 0


def main(arguments: Sequence[str] | None = None) -> int:
    given = _parser().parse_args(arguments)
    # A batch system's polite kill leaves the files as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Cluster(given.address, cpus=given.cpus) as cluster:
            lines, status = (_sweep if given.command == "sweep" else _hill)(given, cluster)
    except (Error, ModuleNotFoundError) as error:
        for line in str(error).split("\n"):
            _note(f"error: {line}")
        return 2 if isinstance(error, BadInput | ClusterError | ModuleNotFoundError) else 1
    except KeyboardInterrupt:
        return 130
    try:
        print(*(lines if given.json else []), sep="\n", end="\n" if given.json else "", flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


if __name__ == "__main__":
    sys.exit(main())
