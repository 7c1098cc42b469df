"""Battle and Stratego as PettingZoo environments. This needs the extra `envs`."""

from .._extras import require

require("pettingzoo", "envs")

from ._battle import BattleEnv  # noqa: E402
from ._stratego import StrategoEnv  # noqa: E402

__all__ = ["BattleEnv", "StrategoEnv"]
