"""The patterns: groups of squares whose every configuration has a weight. The shapes are those of Buro's Logistello."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

_GRID = np.arange(64).reshape(8, 8)
_SYMMETRIES = [np.rot90(grid, turns).ravel() for grid in (_GRID, _GRID.T) for turns in range(4)]


@dataclass(frozen=True)
class Pattern:
    """A configuration is a number in base 3, first square first: 0 is the opponent, 1 empty and 2 the side to move."""

    name: str
    meaning: str
    squares: tuple[int, ...]

    @property
    def gene(self) -> str:
        return f"pattern_{self.name}"

    @property
    def configurations(self) -> int:
        return int(3 ** len(self.squares))

    @cached_property
    def placements(self) -> list[tuple[int, ...]]:
        """The pattern in each place that turning and reflecting the board takes it to."""
        by_place: dict[frozenset[int], tuple[int, ...]] = {}
        for image in self._images():
            by_place.setdefault(frozenset(image), image)
        return list(by_place.values())

    def symmetry_labels(self) -> NDArray[np.int32]:
        """Give mirror images the same label, if a reflection takes the pattern onto itself."""
        labels = configurations = np.arange(self.configurations, dtype=np.int32).reshape([3] * len(self.squares))
        for image in self._images():
            if set(image) == set(self.squares):
                labels = np.minimum(labels, configurations.transpose([self.squares.index(square) for square in image]))
        return labels.ravel()

    def _images(self) -> list[tuple[int, ...]]:
        return [tuple(symmetry[list(self.squares)].tolist()) for symmetry in _SYMMETRIES]


def _squares(part: NDArray[np.int64]) -> tuple[int, ...]:
    return tuple(part.ravel().tolist())


PATTERNS = (
    Pattern("edge", "an edge with its two X-squares", (9, *range(8), 14)),
    Pattern("corner_2x5", "two rows of five squares from a corner", _squares(_GRID[:2, :5])),
    Pattern("corner_3x3", "the nine squares in a corner", _squares(_GRID[:3, :3])),
    *(Pattern(f"row_{row}", f"row {row} from an edge", _squares(_GRID[row - 1])) for row in (2, 3, 4)),
    *(
        Pattern(f"diagonal_{length}", f"a diagonal of {length} squares", _squares(_GRID.diagonal(8 - length)))
        for length in (8, 7, 6, 5, 4)
    ),
)
