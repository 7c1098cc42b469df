"""Cuts work into pieces, keeps Ray supplied with them, and takes their results in order."""

import contextlib
import itertools
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from .._errors import Error
from ._pool import Answer, ClusterError, Pool

#: Long enough to hide a task's cost, and short enough to lose little with a worker.
_PIECE_SECONDS = 1.0
_GROWTH_MAX = 32
#: For each CPU, the pieces that Ray has; and those with the ones that wait for a straggler.
_SUBMITTED_PER_CPU, _UNREAD_PER_CPU = 3, 32
#: A cluster that grows from nothing needs to see some demand.
_CPUS_ASSUMED_MIN = 2
_POLL_SECONDS = 0.2
_RECOUNT_SECONDS = 5.0

_numbers = itertools.count()


class Job(Protocol):
    """Units of work, in parts that each have a parcel: the seeds of each cell of a grid."""

    #: The native function of a worker, its arguments after the parcel and the range, and the most
    #: units that it should be given.
    function: str
    arguments: tuple[int, ...]
    piece_max: int

    def parts(self) -> list[range]:
        """The units that each part still needs."""

    def parcel(self, part: int) -> bytes: ...

    def absorb(self, part: int, result: bytes) -> bool:
        """Takes a part's next piece. False if it wants no more."""


@dataclass
class _Piece:
    part: int
    units: int
    ticket: int
    answer: Answer | None = None


def spread(pool: Pool, job: Job, progress: Callable[[int, int], object] | None = None) -> None:
    spreader = _Spreader(pool, job)
    try:
        for done in spreader.run():
            if progress is not None:
                progress(done, spreader.total)
    finally:
        with contextlib.suppress(ClusterError):
            spreader.abandon()


class _Spreader:
    def __init__(self, pool: Pool, job: Job) -> None:
        self._pool, self._job = pool, job
        # `len` fails past 63 bits.
        parts = [(part, units.start, units.stop) for part, units in enumerate(job.parts())]
        self._uncut = deque(part for part in parts if part[1] < part[2])
        self.total = self._uncut_units = sum(end - start for _, start, end in self._uncut)
        self._unread: deque[_Piece] = deque()
        self._submitted: dict[int, _Piece] = {}
        self._key, self._shared_part = next(_numbers), -1
        self._size = 1

    def run(self) -> Iterator[int]:
        """Yields how many units are done, each time that grows."""
        cpus, counted_at = 0, -_RECOUNT_SECONDS
        while self._uncut or self._unread:
            if not cpus or time.monotonic() - counted_at > _RECOUNT_SECONDS:
                cpus, counted_at = max(self._pool.cpus(), _CPUS_ASSUMED_MIN), time.monotonic()
            while (
                self._uncut
                and len(self._submitted) < _SUBMITTED_PER_CPU * cpus
                and len(self._unread) < _UNREAD_PER_CPU * cpus
            ):
                self._submit(cpus)
            for answer in self._pool.collect(_POLL_SECONDS):
                self._note(answer)
            while self._unread and (first := self._unread[0].answer):
                part = self._unread.popleft().part
                # Raised in order, it is the error that one machine would have met.
                if isinstance(first.result, Error):
                    raise first.result
                if not self._job.absorb(part, first.result):
                    self._drop(part)
                yield self.total - self._uncut_units - sum(piece.units for piece in self._unread)

    def abandon(self) -> None:
        self._pool.cancel(self._submitted)
        self._pool.share(self._key, None)

    def _submit(self, cpus: int) -> None:
        part, start, end = self._uncut.popleft()
        if part != self._shared_part:
            self._pool.share(self._key, self._job.parcel(part))
            self._shared_part = part
        # Pieces shrink toward the end, so that the workers finish together.
        fair = max(self._uncut_units // (2 * cpus), self._size // 16, 1)
        units = min(self._size, fair, self._job.piece_max, end - start)
        if start + units < end:
            self._uncut.appendleft((part, start + units, end))
        self._uncut_units -= units
        piece = _Piece(part, units, next(_numbers))
        self._unread.append(piece)
        self._submitted[piece.ticket] = piece
        arguments = (start, start + units, *self._job.arguments)
        self._pool.submit(piece.ticket, self._job.function, self._key, arguments)

    def _note(self, answer: Answer) -> None:
        # An interrupted call may have left one behind.
        if (piece := self._submitted.pop(answer.ticket, None)) is None:
            return
        piece.answer = answer
        if answer.seconds > 0:
            fitting = int(piece.units * _PIECE_SECONDS / answer.seconds)
            # A small piece is mostly set-up, so only a slow one shows that the size is too great.
            if fitting > self._size or answer.seconds > _PIECE_SECONDS:
                self._size = max(1, min(fitting, self._size * _GROWTH_MAX))

    def _drop(self, part: int) -> None:
        tickets = []
        while self._unread and self._unread[0].part == part:
            tickets.append(self._unread.popleft().ticket)
            self._submitted.pop(tickets[-1], None)
        if tickets:
            self._pool.cancel(tickets)
        if self._uncut and self._uncut[0][0] == part:
            _, start, end = self._uncut.popleft()
            self._uncut_units -= end - start
