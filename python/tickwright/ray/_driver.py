"""The process that starts or joins a Ray for another, and serves it a `RayPool` over its pipes.

Ray reads its environment as it is imported and installs signal handlers. Here that touches nobody.
When its input closes, as it does if the other process is killed, it stops all that it started.
"""

import contextlib
import logging
import os
import pickle
import signal
import socket
import sys
from typing import Any
from urllib.parse import urlsplit

from ._home import living_in
from ._pool import ClusterError, RayPool

_CONNECT_SECONDS = 10


def _start(
    stack: contextlib.ExitStack, address: str, home: str | None, cpus: int | None
) -> RayPool:
    options: dict[str, Any] = {"address": address}
    if home is not None:
        stack.enter_context(living_in(home))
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
                what = "Ray" if pool else f"the Ray at `{arguments[0]}`"
                reply = ClusterError(f"{what} {'failed' if pool else 'cannot be used'}: {error}")
            pickle.dump(reply, replies)
            replies.flush()
