"""The arrays of a step's observations, which are used again once nobody holds them."""

import numpy

from .._native import references
from ._episodes import Observation


class Sight:
    """An observation for each of some agents. Making their arrays costs more than the tick does."""

    def __init__(self, count: int, features: int, actions: int) -> None:
        seen = numpy.empty((count, features), numpy.float32)
        allowed = numpy.empty((count, actions), numpy.int8)
        views, masks = list(seen), list(allowed)
        self.rows: list[Observation] = [
            {"observation": view, "action_mask": mask}
            for view, mask in zip(views, masks, strict=True)
        ]
        self._memory = [seen.data.cast("B"), allowed.data.cast("B")]
        # A slice of a row refers to the whole array, and not to the row.
        self._arrays = (seen, allowed, *views, *masks)
        del seen, allowed, views, masks
        self._own_references = references(self._arrays)

    def is_free(self) -> bool:
        """Whether nobody else could see it change."""
        return references(self._arrays) == self._own_references

    def fill(self, *contents: bytearray) -> None:
        """Takes the features and the masks of its first rows."""
        for memory, content in zip(self._memory, contents, strict=True):
            memory[: len(content)] = content
