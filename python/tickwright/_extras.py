"""The optional packages."""

import importlib
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Imports a module, or says which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise missing(module, extra) from None


def missing(module: str, extra: str) -> ModuleNotFoundError:
    advice = f"pip install 'tickwright[{extra}]'"
    return ModuleNotFoundError(f"this needs {module}: {advice}", name=module)
