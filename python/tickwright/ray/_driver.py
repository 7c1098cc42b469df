"""The process that starts or joins a Ray for another, and serves it a `RayPool` over its pipes.

Ray reads its environment as it is imported and installs signal handlers. Here that touches nobody.
When its input closes, as it does if the other process is killed, it stops all that it started.
"""

import contextlib
import logging
import os
import pickle
import secrets
import signal
import site
import socket
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ._pool import ClusterError, RayPool

#: Ray's sockets lie some 70 characters below its folder, and their paths may have only 103.
_TEMPORARY_PATH_MAX = 16
_CONNECT_SECONDS = 10


@contextlib.contextmanager
def private_home() -> Iterator[str]:
    """Sets this process up for a Ray that calls nothing outside the machine, and gives the folder
    for its files. It must come before Ray is imported."""
    is_too_deep = len(tempfile.gettempdir()) > _TEMPORARY_PATH_MAX and os.path.isdir("/tmp")
    folder = "/tmp" if is_too_deep else None
    with tempfile.TemporaryDirectory(prefix="tw-", dir=folder, ignore_cleanup_errors=True) as home:
        # Without this file the head asks cloud metadata addresses, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        for name in ("RAY_ADDRESS", "RAY_AUTH_TOKEN_PATH", "RAY_REDIS_ADDRESS"):
            os.environ.pop(name, None)
        os.environ.update(
            # The workers must still find what `pip install --user` put under the real home.
            PYTHONUSERBASE=site.getuserbase(),
            HOME=home,
            USERPROFILE=home,
            RAY_TMPDIR=home,
            RAY_USAGE_STATS_ENABLED="0",
            # This binds Ray to loopback, and the token keeps the machine's other users out.
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
            RAY_AUTH_MODE="token",
            RAY_AUTH_TOKEN=secrets.token_hex(32),
            # Under `uv run`, each worker would otherwise install the project again.
            RAY_ENABLE_UV_RUN_RUNTIME_ENV="0",
            # The work gets the priority that it would have had without Ray.
            RAY_worker_niceness="0",
        )
        yield home


def _start(stack: contextlib.ExitStack, address: str | None, cpus: int | None) -> RayPool:
    options: dict[str, Any] = {"address": address}
    if address is None:
        home = stack.enter_context(private_home())
        # Ray puts the working folder on the workers' import path.
        os.chdir(home)
        options = {
            "address": "local",
            "num_cpus": cpus,
            # Counting TPUs would ask a metadata address too.
            "num_gpus": 0,
            "resources": {"TPU": 0},
            "include_dashboard": False,
            "object_store_memory": 256 << 20,
        }
    elif address != "auto":
        # Ray itself would try for many minutes.
        head = urlsplit(address if "://" in address else f"//{address}")
        if head.hostname is None or head.port is None:
            raise ValueError("expected HOST:PORT, ray://HOST:PORT, `auto` or `local`")
        socket.create_connection((head.hostname, head.port), _CONNECT_SECONDS).close()
    import ray

    stack.callback(ray.shutdown)
    ray.init(logging_level=logging.ERROR, **options)
    return RayPool()


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    pool = None
    with contextlib.ExitStack() as stack, contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            method, arguments = pickle.load(requests)
            reply: object = None
            try:
                if pool is None:
                    pool = _start(stack, *arguments)
                else:
                    reply = getattr(pool, method)(*arguments)
            except Exception as error:  # noqa: BLE001 (it is raised in the other process)
                what = f"the Ray at {arguments[0]}" if pool is None and arguments[0] else "Ray"
                reply = ClusterError(f"{what} {'failed' if pool else 'cannot be used'}: {error}")
            pickle.dump(reply, replies)
            replies.flush()
