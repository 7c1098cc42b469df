"""Python's values as a scenario writes them, and checks on arguments."""

import operator
import secrets
from collections.abc import Mapping
from os import PathLike, fspath
from typing import Any, SupportsIndex

from ._errors import BadInput

StrPath = str | PathLike[str]
#: Changes to a scenario, as `--set` makes them: `{"monsters.Solar.hp": 300}`.
Overrides = Mapping[str, Any]

U64_MAX = 2**64 - 1


def assignments(overrides: Overrides | None) -> list[str]:
    if not isinstance(overrides, Mapping | None):
        raise BadInput('`set` maps paths to values, as in {"monsters.Solar.hp": 300}')
    return [f"{path}={written(value)}" for path, value in (overrides or {}).items()]


def written(value: object) -> str:
    """Text is read as on the command line, so it may be a name, a variant or any RON."""
    return value if isinstance(value, str) else ron(value)


def ron(value: object) -> str:
    match value:
        case None:
            return "None"
        case bool():
            return str(value).lower()
        case str() | PathLike():
            return '"' + fspath(value).replace("\\", "\\\\").replace('"', '\\"') + '"'
        case tuple():
            return f"({', '.join(map(ron, value))})"
        case list():
            return f"[{', '.join(map(ron, value))}]"
        case Mapping():
            return f"({', '.join(f'{name}: {ron(item)}' for name, item in value.items())})"
        # One of numpy's, unless Python has no such number.
        case _ if hasattr(value, "tolist") and type(plain := value.tolist()) is not type(value):
            return ron(plain)
        case int() | float():
            return str(value)
    raise BadInput(f"a scenario cannot hold {value!r}")


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = U64_MAX) -> int:
    try:
        if least <= (number := operator.index(value)) <= most:
            return number
    except TypeError:
        pass
    raise BadInput(f"`{name}` must be an integer from {least} to {most}, not {value!r}")


def pick_seed(*choices: int | None) -> int:
    """The first that is given, or else a random one that is short to type."""
    given = (whole("seed", seed) for seed in choices if seed is not None)
    return next(given, secrets.randbits(32))
