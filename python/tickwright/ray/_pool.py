"""Pieces of work as Ray tasks. Ray places them, and runs again those whose worker is lost."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from .. import _errors, _native

#: How often Ray runs a piece again after losing its worker. A piece that kills every worker that it
#: meets must not go round for ever.
RETRIES = 20
#: Ray sends a smaller argument with the task itself.
_INLINE_BYTES_MAX = 64 << 10


class ClusterError(_errors.Error):
    """Ray cannot be reached, or cannot finish the work."""

    __module__ = "tickwright.ray"


@dataclass(frozen=True)
class Answer:
    """A worker's result for one piece, or why it has none."""

    ticket: int
    result: bytes | _errors.Error
    seconds: float = 0.0


class Pool(Protocol):
    """A `RayPool`, in this process or in another."""

    def cpus(self) -> int: ...

    def share(self, key: int, parcel: bytes | None) -> None: ...

    def submit(self, ticket: int, function: str, key: int, start: int, end: int) -> None: ...

    def collect(self, timeout: float) -> list[Answer]: ...

    def cancel(self, tickets: Iterable[int], force: bool = False) -> None: ...


def _task() -> Callable[..., tuple[str, Any, float]]:
    """Ray sends a nested function by value, so the check is ours whatever the worker has. For the
    same reason it uses no global and answers in plain types."""

    def tickwright_piece(
        build: str, function: str, parcel: bytes, start: int, end: int
    ) -> tuple[str, Any, float]:
        import importlib
        import socket
        import time

        try:
            native = importlib.import_module("tickwright._native")
            found = f"has tickwright {getattr(native, 'BUILD', 'of an unknown build')}"
        except ImportError as error:
            found = f"cannot import tickwright ({error})"
        if found != f"has tickwright {build}":
            return "refused", f"a worker on {socket.gethostname()} {found}", 0.0
        started = time.perf_counter()
        try:
            result = getattr(native, function)(parcel, start, end)
        except importlib.import_module("tickwright").Error as error:
            return "failed", error, 0.0
        return "done", result, time.perf_counter() - started

    return tickwright_piece


class RayPool:
    """The Ray that this process is connected to."""

    def __init__(self) -> None:
        import ray

        self._ray = ray
        self._remote = ray.remote(num_cpus=1, max_retries=RETRIES)(_task())
        self._parcels: dict[int, object] = {}
        self._tickets: dict[Any, int] = {}

    def cpus(self) -> int:
        """Those of the nodes that are alive now."""
        resources: dict[str, float] = self._ray.cluster_resources()
        return int(resources.get("CPU", 0))

    def share(self, key: int, parcel: bytes | None) -> None:
        """Keeps what many pieces need, or with `None` lets it go."""
        if parcel is None:
            self._parcels.pop(key, None)
        else:
            self._parcels[key] = (
                self._ray.put(parcel) if len(parcel) > _INLINE_BYTES_MAX else parcel
            )

    def submit(self, ticket: int, function: str, key: int, start: int, end: int) -> None:
        """Asks for `_native.function(parcel, start, end)`."""
        task = self._remote.remote(_native.BUILD, function, self._parcels[key], start, end)
        self._tickets[task] = ticket

    def collect(self, timeout: float) -> list[Answer]:
        """Whatever is finished. It is copied here at once, so losing its node then costs nothing."""
        pending = list(self._tickets)
        ready, rest = self._ray.wait(pending, timeout=timeout)
        if ready and rest:
            ready += self._ray.wait(rest, num_returns=len(rest), timeout=0)[0]
        return [self._answer(task, self._tickets.pop(task)) for task in ready]

    def cancel(self, tickets: Iterable[int], force: bool = False) -> None:
        """Gives pieces up. One that has begun stops after its present run, or match; with `force`
        its worker is ended at once."""
        unwanted = set(tickets)
        for task in [task for task, ticket in self._tickets.items() if ticket in unwanted]:
            del self._tickets[task]
            self._ray.cancel(task, force=force)

    def _answer(self, task: Any, ticket: int) -> Answer:
        try:
            status, result, seconds = self._ray.get(task)
        except self._ray.exceptions.RayError as error:
            return Answer(ticket, ClusterError(f"Ray gave a piece of the work up: {error}"))
        if status == "refused":
            advice = "install the same wheel on every node"
            result = ClusterError(f"{result}, but this is tickwright {_native.BUILD}: {advice}")
        return Answer(ticket, result, seconds)
