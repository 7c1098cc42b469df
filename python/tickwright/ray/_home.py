"""The home folder and environment of a Ray that calls nothing outside the machine."""

import contextlib
import os
import secrets
import shutil
import site
import tempfile
from collections.abc import Iterator
from pathlib import Path

#: Ray's sockets lie some 80 characters below this, and their paths may have only 103.
_TEMPORARY_PATH_MAX = 16


def new_home() -> str:
    is_too_deep = len(tempfile.gettempdir()) > _TEMPORARY_PATH_MAX and os.path.isdir("/tmp")
    home = tempfile.mkdtemp(prefix="tw-", dir="/tmp" if is_too_deep else None)
    # Without this file the head asks cloud metadata addresses, even with usage statistics off.
    Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    return home


@contextlib.contextmanager
def living_in(home: str) -> Iterator[str]:
    """Moves this process to a `new_home` for good, and removes the folder afterwards. It must come
    before Ray is imported."""
    for name in ("RAY_ADDRESS", "RAY_AUTH_TOKEN_PATH", "RAY_REDIS_ADDRESS"):
        os.environ.pop(name, None)
    os.environ.update(
        # The workers must still find what `pip install --user` put under the real home.
        PYTHONUSERBASE=site.getuserbase(),
        HOME=home,
        USERPROFILE=home,
        RAY_TMPDIR=home,
        RAY_USAGE_STATS_ENABLED="0",
        # A head that `ray.init` did not start would still report that reports are off.
        RAY_USAGE_STATS_REPORT_URL="",
        # This binds Ray to loopback, and the token keeps the machine's other users out.
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        RAY_AUTH_MODE="token",
        RAY_AUTH_TOKEN=secrets.token_hex(32),
        # Under `uv run`, each worker would otherwise install the project again.
        RAY_ENABLE_UV_RUN_RUNTIME_ENV="0",
        # The work gets the priority that it would have had without Ray.
        RAY_worker_niceness="0",
    )
    try:
        yield home
    finally:
        shutil.rmtree(home, ignore_errors=True)
