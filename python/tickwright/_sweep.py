"""Many seeds of a scenario, or of each point of a grid."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict, overload

from . import _native
from ._errors import BadInput
from ._results import Grid, Odds, read_results
from ._scenario import ScenarioLike, load
from ._values import Overrides, StrPath, ron, whole, written

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: A range, or a count that stands for `range(count)`.
Seeds = range | int
#: For each path, its values: any iterable, or text as `--vary` reads it.
Vary = Mapping[str, Iterable[Any] | str]

#: Far more than a grid may have: it only keeps an endless iterator from being listed.
_VALUES_MAX = 100_000
#: Each takes some 500 bytes on its way to a data frame.
_ROWS_MAX = 20_000_000


class Options(TypedDict, total=False):
    """The keywords of every sweep. All but the last two are the command's flags."""

    set: Overrides | None
    #: Stop when every 95% interval is within this either way: `0.01` or `"1%"`.
    precision: float | str | None
    #: `"I/N"`, for `tickwright merge`.
    shard: str | None
    #: A file with a row for each run: .csv, .parquet, or else JSON lines. It resumes.
    out: StrPath | None
    #: A file with only the totals, which resumes too.
    totals: StrPath | None
    #: An HTML report.
    report: StrPath | None
    #: Keep a row for each run in memory, as the result's `rows`.
    rows: bool
    #: Called now and then with the runs that are done, and the most that there can be.
    progress: Callable[[int, int], object] | None


@dataclass
class Plan:
    """What the native half is told."""

    seeds: tuple[int, int] | None
    vary: list[str]
    precision: str | None = None
    shard: str | None = None
    out: StrPath | None = None
    totals: StrPath | None = None
    report: StrPath | None = None
    rows: bool = False


@overload
def sweep(
    scenario: ScenarioLike,
    seeds: Seeds | None = None,
    *,
    vary: None = None,
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> Odds: ...
@overload
def sweep(
    scenario: ScenarioLike,
    seeds: Seeds | None = None,
    *,
    vary: Vary,
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> Grid: ...
def sweep(
    scenario: ScenarioLike,
    seeds: Seeds | None = None,
    *,
    vary: Vary | None = None,
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> Odds | Grid:
    """Runs many seeds on every core, as `tickwright sweep` does, and gives each side's odds.

    With `vary` it runs them for each combination of values, and gives a `Grid`. The other keywords
    are `set`, `precision`, `shard`, `out`, `totals`, `report`, `rows` and `progress`.
    """
    threads = None if threads is None else whole("threads", threads, 1, 1024)
    with opened(scenario, seeds, vary, options) as study:
        study.run(threads, options.get("progress"))
        return read_results(*study.finish(False), is_grid=vary is not None)


@contextlib.contextmanager
def opened(
    scenario: ScenarioLike, seeds: Seeds | None, vary: Vary | None, options: Options
) -> Iterator[_native.Study]:
    """A checked sweep. However it is left, its files keep what is done."""
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"sweep() got an unexpected keyword argument {name!r}")
    if not isinstance(vary, Mapping | None):
        raise BadInput('`vary` maps paths to values, as in {"monsters.Solar.hp": range(100, 400)}')
    if not isinstance(shard := options.get("shard"), str | None):
        raise BadInput(f'`shard` is text, as in "1/4", not {shard!r}')
    precision = options.get("precision")
    plan = Plan(
        seeds=None if seeds is None else _bounds(seeds),
        vary=[f"{path}={_values(path, values)}" for path, values in (vary or {}).items()],
        precision=None if precision is None else str(precision),
        shard=shard,
        out=options.get("out"),
        totals=options.get("totals"),
        report=options.get("report"),
        rows=bool(options.get("rows")),
    )
    study = _native.Study(load(scenario, set=options.get("set"))._native, plan)
    with contextlib.closing(study):
        if plan.rows and (runs := study.progress()[1]) > _ROWS_MAX:
            raise BadInput(
                f"{runs} rows are over the limit of {_ROWS_MAX} in memory:"
                ' write them to a file instead, as with out="runs.parquet"'
            )
        yield study


def _bounds(seeds: Seeds) -> tuple[int, int]:
    if not isinstance(seeds, range):
        seeds = range(whole("seeds", seeds))
    if not seeds or seeds.step != 1:
        raise BadInput(f"`seeds` must be a range of step 1 that is not empty, not {seeds}")
    return whole("seeds", seeds.start), whole("seeds", seeds.stop)


def _values(path: str, values: Iterable[Any] | str) -> str:
    if isinstance(values, str):
        return values
    # A huge range is then refused for its size, without being listed first.
    if isinstance(values, range) and values.step > 0:
        return f"{values.start}..{values.stop}:{values.step}"
    if not isinstance(values, Iterable):
        raise BadInput(f"`vary` needs a list or a range for {path}, not {values!r}")
    listed = list(itertools.islice(values, _VALUES_MAX + 1))
    if len(listed) > _VALUES_MAX:
        raise BadInput(f"`vary` has more than {_VALUES_MAX} values for {path}")
    return ",".join(map(_item, listed))


def _item(value: object) -> str:
    """Text that `--vary` would cut up, or take for a range, is put in quotes."""
    is_misread = isinstance(value, str) and ("," in value or ".." in value)
    return ron(value) if is_misread and str(value)[0] not in '([{"' else written(value)
