"""Leaving out guesses that split the remaining codes exactly as a lower guess does."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from engine.mastermind.parts import Pegs
from engine.mastermind.rules import Codes, Numbers

_WORTHWHILE_REPLIES = 2_000_000  # With fewer to work out, it is quicker to try every guess.


def guesses_to_try(codes: Codes, remaining: Numbers) -> Numbers:
    """Drop a guess if it is lowered by a swap, of two places or two colours, that the remaining codes can't tell."""
    if len(remaining) * len(codes.everything) < _WORTHWHILE_REPLIES:
        return codes.everything
    hidden, values = codes.pegs[remaining], codes.values[remaining]
    tallies = np.array([np.bincount(place, minlength=codes.shape.colours) for place in hidden.T])

    def is_symmetry(swap: Callable[[Pegs, int, int], Pegs], first: int, second: int) -> bool:
        return np.array_equal(np.sort(swap(hidden, first, second) @ codes.place_values), values)

    guesses = codes.everything
    for swap, profiles in ((_swap_colours, tallies.T), (_swap_places, tallies)):
        for first, second in _likely_twins(profiles):
            if is_symmetry(swap, first, second):
                swapped = swap(codes.pegs[guesses], first, second) @ codes.place_values
                guesses = guesses[swapped >= codes.values[guesses]]
    return guesses


def _likely_twins(profiles: NDArray[np.int64]) -> Iterator[tuple[int, int]]:
    """Pair each row with the next that equals it."""
    alike: dict[bytes, list[int]] = {}
    for row, profile in enumerate(profiles):
        alike.setdefault(profile.tobytes(), []).append(row)
    return itertools.chain.from_iterable(map(itertools.pairwise, alike.values()))


def _swap_colours(pegs: Pegs, first: int, second: int) -> Pegs:
    return np.where(pegs == first, second, np.where(pegs == second, first, pegs))


def _swap_places(pegs: Pegs, first: int, second: int) -> Pegs:
    swapped = pegs.copy()
    swapped[:, [first, second]] = pegs[:, [second, first]]
    return swapped
