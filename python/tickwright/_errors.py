"""The exceptions, whose messages are the command's own."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong, and where."""

    message: str
    help: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


class Error(Exception):
    """Anything that tickwright refuses or fails at. Its text has a line for each problem."""

    __module__ = "tickwright"

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = list(problems) or [Problem(message)]


class BadInput(Error, ValueError):
    """A file or a value cannot be read, written or understood."""

    __module__ = "tickwright"


class IllegalInput(Error, ValueError):
    """A player's input is well formed, but the rules forbid it. Nothing has changed."""

    __module__ = "tickwright"
