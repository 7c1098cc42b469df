"""A `RayPool` in a process of its own: see `_driver`."""

import contextlib
import importlib.util
import os
import pickle
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .._extras import missing
from ._home import new_home
from ._pool import Answer, ClusterError

_PROGRAM = "import sys; del sys.path[0]; from tickwright.ray._driver import main; main()"
_STOP_SECONDS = 30


class RelayedPool:
    """Joins the Ray at `address`, or for `local` starts one."""

    def __init__(self, address: str, cpus: int | None) -> None:
        if importlib.util.find_spec("ray") is None:
            raise missing("ray", "ray")
        # It must find what we found, but not a script of the user's that is named like a module.
        script_folder = os.path.dirname(os.path.abspath(sys.argv[0]))
        imports = [
            path
            for path in map(os.path.abspath, sys.path)
            if path not in (script_folder, os.getcwd())
        ]
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(imports)},
            # Ctrl-C is for us alone; we then stop it in good order.
            start_new_session=True,
        )
        # Ctrl-C cannot cut a message in two on another thread.
        self._messenger = ThreadPoolExecutor(max_workers=1)
        self._home = new_home() if address == "local" else None
        try:
            self._call("start", address, self._home, cpus)
        except BaseException:
            self._process.terminate()
            self.close()
            raise

    def close(self) -> None:
        """Leaves the Ray, and stops it if it was started here."""
        self._messenger.submit(self._hang_up)
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            # Ray's processes end by themselves when the one that started them does.
            self._process.kill()
            self._process.wait()
        self._messenger.shutdown()
        # It has cleaned up itself, unless Ray ended it for the loss of the head.
        if self._home is not None:
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            shutil.rmtree(self._home, ignore_errors=True)

    def cpus(self) -> int:
        return int(self._call("cpus"))

    def share(self, key: int, parcel: bytes | None) -> None:
        self._call("share", key, parcel)

    def submit(self, ticket: int, function: str, key: int, start: int, end: int) -> None:
        self._call("submit", ticket, function, key, start, end)

    def collect(self, timeout: float) -> list[Answer]:
        return list(self._call("collect", timeout))

    def cancel(self, tickets: Iterable[int], force: bool = False) -> None:
        self._call("cancel", list(tickets), force)

    def _call(self, method: str, *arguments: object) -> Any:
        reply = self._messenger.submit(self._exchange, (method, arguments)).result()
        if isinstance(reply, ClusterError):
            raise reply
        return reply

    def _exchange(self, request: object) -> object:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return ClusterError("the connection to Ray is lost")

    def _hang_up(self) -> None:
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()
