"""A sweep and a hill, as work to spread."""

from .. import _native

#: A piece's rows are some 100 bytes each, and wait in the driver's memory for their turn.
_ROWS_MAX = 20_000


class SweepJob:
    function = "play_seeds"

    def __init__(self, study: _native.Study, has_rows: bool) -> None:
        self.piece_max = _ROWS_MAX if has_rows else 2**63
        self._study = study

    def progress(self) -> tuple[int, int, bool]:
        return self._study.progress()

    def first_part(self) -> int:
        return self._study.point()

    def next_work(self, units_max: int) -> tuple[int, int, int] | None:
        return self._study.next_work(units_max)

    def parcel(self, part: int) -> bytes:
        return self._study.parcel(part)

    def absorb(self, result: bytes) -> None:
        self._study.absorb(result)


class HillJob:
    function = "play_hill"
    piece_max = 2**63

    def __init__(self, hill: _native.Hill) -> None:
        self._hill, self._total = hill, hill.slices()
        self._done = 0
        #: Where each piece that is not yet absorbed ends.
        self._ends: list[int] = []

    def progress(self) -> tuple[int, int, bool]:
        return self._done, self._total, self._done == self._total

    def first_part(self) -> int:
        return 0

    def next_work(self, units_max: int) -> tuple[int, int, int] | None:
        start = self._ends[-1] if self._ends else self._done
        if start == self._total:
            return None
        self._ends.append(min(start + units_max, self._total))
        return 0, start, self._ends[-1]

    def parcel(self, part: int) -> bytes:
        return self._hill.parcel()

    def absorb(self, result: bytes) -> None:
        self._hill.absorb(result)
        self._done = self._ends.pop(0)
