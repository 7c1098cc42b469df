"""Battle and Stratego as PettingZoo environments. This needs the extra `envs`."""

from .._extras import require

require("pettingzoo", "envs")

from ._battle import BattleEnv
from ._stratego import StrategoEnv

__all__ = ["BattleEnv", "StrategoEnv"]
