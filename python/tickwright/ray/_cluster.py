"""Which Ray to use."""

import os
import sys
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING

from .._errors import BadInput
from .._values import whole
from ._pool import Pool, RayPool
from ._relay import RelayedPool
from ._spread import Job, spread

if TYPE_CHECKING:
    from typing_extensions import Self


class Cluster:
    """A Ray for several calls, which is joined or started by the first, and left by `close`.

    `address` is `HOST:PORT`, `ray://HOST:PORT` or `auto` for a running cluster, and `local` for a
    Ray of our own with `cpus` CPUs. With none it is the Ray that this process has joined, or else
    that of `RAY_ADDRESS`, or else `local`. Use it from one thread at a time.
    """

    def __init__(self, address: str | None = None, *, cpus: int | None = None) -> None:
        self._is_joined = address is None and "ray" in sys.modules and _has_joined()
        self._address = address or os.environ.get("RAY_ADDRESS") or "local"
        self._cpus = None if cpus is None else whole("cpus", cpus, 1, 1024)
        if cpus is not None and (self._is_joined or self._address != "local"):
            raise BadInput(
                "`cpus` is only for a Ray that is started here: give the address `local`"
            )
        self._pool: Pool | None = None

    def close(self) -> None:
        """Leaves the Ray, and stops it if it was started here."""
        pool, self._pool = self._pool, None
        if isinstance(pool, RelayedPool):
            pool.close()

    def __enter__(self) -> "Self":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def _open(self) -> Pool:
        if self._pool is None:
            self._pool = RayPool() if self._is_joined else RelayedPool(self._address, self._cpus)
        return self._pool


#: A `Cluster`, or its address.
ClusterLike = Cluster | str | None


def work(cluster: ClusterLike, job: Job, progress: Callable[[int, int], object] | None) -> None:
    if job.progress()[2]:
        return
    if isinstance(cluster, Cluster):
        spread(cluster._open(), job, progress)
    else:
        with Cluster(cluster) as own:
            spread(own._open(), job, progress)


def _has_joined() -> bool:
    return bool(sys.modules["ray"].is_initialized())
