"""What a sweep comes to, and its way into pandas and Polars."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast, overload

from ._errors import BadInput
from ._extras import require

if TYPE_CHECKING:
    import pandas
    import polars

#: A list, or numpy's type code with the memory of its numbers.
Column = list[Any] | tuple[str, bytearray]


class Tabular:
    """What can become a data frame."""

    def to_pandas(self) -> "pandas.DataFrame":
        """As a pandas frame."""
        library = require("pandas", "pandas")
        # A gap would otherwise turn a column of integers into floats.
        columns = {
            name: library.array(column) if _is_numbers_with_gaps(column) else column
            for name, column in self._columns().items()
        }
        return cast("pandas.DataFrame", library.DataFrame(columns))

    def to_polars(self) -> "polars.DataFrame":
        """As a Polars frame."""
        frame = require("polars", "polars").DataFrame(self._columns(), strict=False)
        return cast("polars.DataFrame", frame)

    def _columns(self) -> dict[str, Any]:
        raise NotImplementedError


def _is_numbers_with_gaps(column: object) -> bool:
    if not isinstance(column, list) or None not in column:
        return False
    return isinstance(next((value for value in column if value is not None), None), int)


def columns_of(records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


class Rows(Tabular):
    """A row for each run, with the columns of the command's CSV and Parquet files."""

    def __init__(self, columns: list[tuple[str, Column]]) -> None:
        self._stored = dict(columns)

    @property
    def columns(self) -> list[str]:
        """Their names."""
        return list(self._stored)

    def __getitem__(self, name: str) -> list[Any]:
        """A column."""
        column = self._stored[name]
        if isinstance(column, list):
            return column.copy()
        code, memory = column
        return list(memoryview(memory).cast("Q" if code == "u8" else "q"))

    def __len__(self) -> int:
        return len(self._stored["seed"][1]) // 8

    def __repr__(self) -> str:
        return f"<{len(self)} rows of {', '.join(self._stored)}>"

    def _columns(self) -> dict[str, Any]:
        numpy = require("numpy", "polars")
        return {
            name: column if isinstance(column, list) else numpy.frombuffer(column[1], column[0])
            for name, column in self._stored.items()
        }


class _WithRows(Tabular):
    _rows: Rows | None

    @property
    def rows(self) -> Rows:
        """A row for each run, if the sweep was given `rows=True`."""
        if self._rows is None:
            raise BadInput("no rows are here: sweep with `rows=True`; a grid has its points' rows")
        return self._rows


@dataclass(frozen=True)
class Odds(_WithRows):
    """The totals of one scenario, or of one point of a grid. As a frame it is one row."""

    #: The point's value for each varied path.
    values: dict[str, Any]
    runs: int
    wins: dict[str, int]
    draws: int
    #: Runs in which the game panicked, which are neither wins nor draws.
    panics: int
    #: For each side, the 95% interval of its win rate.
    win_intervals: dict[str, tuple[float, float]]
    mean_ticks: float
    #: Over every run's seed, length, winner and last state.
    hash: str
    #: All that `tickwright sweep --json` prints.
    json: dict[str, Any] = field(repr=False)
    _rows: Rows | None = field(default=None, repr=False, compare=False)

    @property
    def win_rates(self) -> dict[str, float]:
        """Each side's share of the runs."""
        return {side: wins / max(self.runs, 1) for side, wins in self.wins.items()}

    def _record(self) -> dict[str, Any]:
        record = {**self.values, "runs": self.runs}
        for side, rate in self.win_rates.items():
            low, high = self.win_intervals[side]
            figures = {"wins": self.wins[side], "rate": rate, "low": low, "high": high}
            record |= {f"{name}.{side}": figure for name, figure in figures.items()}
        rest = ("draws", "panics", "mean_ticks", "hash")
        return record | {name: getattr(self, name) for name in rest}

    def _columns(self) -> dict[str, Any]:
        return columns_of([self._record()])


@dataclass(frozen=True)
class Grid(_WithRows, Sequence[Odds]):
    """The odds at each point, with the last path varying fastest. As a frame it has a row for each."""

    points: list[Odds]
    #: Over all the points' hashes.
    hash: str
    _rows: Rows | None = field(default=None, repr=False, compare=False)

    @overload
    def __getitem__(self, index: int) -> Odds: ...
    @overload
    def __getitem__(self, index: slice) -> list[Odds]: ...
    def __getitem__(self, index: int | slice) -> Odds | list[Odds]:
        return self.points[index]

    def __iter__(self) -> Iterator[Odds]:
        return iter(self.points)

    def __len__(self) -> int:
        return len(self.points)

    def _columns(self) -> dict[str, Any]:
        return columns_of([point._record() for point in self.points])


def read_results(
    points: list[str], whole_hash: str, columns: list[tuple[str, Column]] | None, *, is_grid: bool
) -> Odds | Grid:
    rows = None if columns is None else Rows(columns)
    if is_grid:
        return Grid([_read_odds(point, None) for point in points], whole_hash, rows)
    return _read_odds(points[0], rows)


def _read_odds(text: str, rows: Rows | None) -> Odds:
    written = json.loads(text)
    same = ("runs", "wins", "draws", "panics", "mean_ticks", "hash")
    return Odds(
        values=written.get("vary", {}),
        win_intervals={side: (low, high) for side, (low, high) in written["win_intervals"].items()},
        json=written,
        _rows=rows,
        **{name: written[name] for name in same},
    )
