"""Cuts work into pieces, keeps Ray supplied with them, and takes their results in order."""

import contextlib
import itertools
import time
from collections import deque
from collections.abc import Callable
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
    """Units of work, in parts that each have a parcel: the seeds of each point of a grid."""

    #: The native function of a worker, and the most units that it should be given.
    function: str
    piece_max: int

    def progress(self) -> tuple[int, int, bool]:
        """The units that are done, the most that there can be, and whether it is over."""

    def first_part(self) -> int:
        """The first that needs more work. One may have enough before all its pieces are in."""

    def next_work(self, units_max: int) -> tuple[int, int, int] | None:
        """A part, and the start and end of some units that nobody has been given."""

    def parcel(self, part: int) -> bytes: ...

    def absorb(self, result: bytes) -> None: ...


@dataclass
class _Piece:
    ticket: int
    part: int
    units: int
    answer: Answer | None = None


def spread(pool: Pool, job: Job, progress: Callable[[int, int], object] | None = None) -> None:
    """Returns when the job is over."""
    spreader = _Spreader(pool, job)
    try:
        while not job.progress()[2]:
            spreader.supply()
            spreader.collect()
            if progress is not None:
                progress(*job.progress()[:2])
    finally:
        with contextlib.suppress(ClusterError):
            spreader.abandon()


class _Spreader:
    def __init__(self, pool: Pool, job: Job) -> None:
        self._pool, self._job = pool, job
        self._unread: deque[_Piece] = deque()
        self._submitted: dict[int, _Piece] = {}
        self._key, self._shared_part = next(_numbers), -1
        self._size = 1
        self._cpus, self._counted_at = 0, 0.0

    def supply(self) -> None:
        if not self._cpus or time.monotonic() - self._counted_at > _RECOUNT_SECONDS:
            self._cpus = max(self._pool.cpus(), _CPUS_ASSUMED_MIN)
            self._counted_at = time.monotonic()
        done, total, _ = self._job.progress()
        uncut = total - done - sum(piece.units for piece in self._unread)
        while (
            len(self._submitted) < _SUBMITTED_PER_CPU * self._cpus
            and len(self._unread) < _UNREAD_PER_CPU * self._cpus
        ):
            # Pieces shrink toward the end, so that the workers finish together.
            fair = max(uncut // (2 * self._cpus), self._size // 16, 1)
            work = self._job.next_work(min(self._size, fair, self._job.piece_max))
            if work is None:
                return
            part, start, end = work
            if part != self._shared_part:
                self._pool.share(self._key, self._job.parcel(part))
                self._shared_part = part
            piece = _Piece(next(_numbers), part, end - start)
            self._unread.append(piece)
            self._submitted[piece.ticket] = piece
            self._pool.submit(piece.ticket, self._job.function, self._key, start, end)
            uncut -= piece.units

    def collect(self) -> None:
        for answer in self._pool.collect(_POLL_SECONDS):
            self._note(answer)
        while self._unread and (first := self._unread[0].answer) and not self._job.progress()[2]:
            self._unread.popleft()
            # Raised in order, it is the error that one machine would have met.
            if isinstance(first.result, Error):
                raise first.result
            self._job.absorb(first.result)
            self._drop_parts_before(self._job.first_part())

    def abandon(self) -> None:
        # After an interruption a piece may have hours to go. New workers cost about a second.
        self._pool.cancel(self._submitted, force=not self._job.progress()[2])
        self._pool.share(self._key, None)

    def _drop_parts_before(self, part: int) -> None:
        unwanted = []
        while self._unread and self._unread[0].part < part:
            if piece := self._submitted.pop(self._unread.popleft().ticket, None):
                unwanted.append(piece.ticket)
        if unwanted:
            self._pool.cancel(unwanted)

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
