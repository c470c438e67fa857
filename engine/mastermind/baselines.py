"""The strategies that the evolved one is measured against. Ties go to a guess that could win, then to the lowest."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from engine.mastermind.position import Position, Strategy
from engine.mastermind.rules import Code

Costs = NDArray[np.int64]


def _cheapest_by(cost: Callable[[Costs], Costs]) -> Strategy:
    def strategy(position: Position) -> int:
        if position.decisive_guess is not None:
            return position.decisive_guess
        guesses, sizes = position.splits
        return int(guesses[cost(sizes.astype(np.int64)).argmin()])

    return strategy


def _disorder(sizes: Costs) -> Costs:
    """The least is the most entropy. Whole numbers make a tie independent of the order of the parts."""
    costs: Costs = (sizes * np.rint(np.log2(np.maximum(sizes, 1)) * 2**36).astype(np.int64)).sum(axis=1)
    return costs


def _first_consistent(position: Position) -> int:
    return int(position.remaining[0])


def _by_hand(ideas: Callable[[Position], Iterator[Code]]) -> Strategy:
    """Play the method's first idea whose reply isn't known already, and with none left a code that fits."""

    def strategy(position: Position) -> int:
        for idea in ideas(position):
            if np.ptp(position.codes.replies(idea, position.remaining)):
                return position.codes.number_of(idea)
        return _first_consistent(position)

    return strategy


def _colour_counts(position: Position) -> tuple[list[int], list[int]]:
    """Return the fewest and the most pegs of each colour that the secret may have."""
    hidden = position.codes.pegs[position.remaining]
    counts = np.array([(hidden == colour).sum(axis=1) for colour in range(position.codes.shape.colours)])
    return counts.min(axis=1).tolist(), counts.max(axis=1).tolist()


def _halves(position: Position, left: int, right: int) -> Code:
    pegs = position.codes.shape.pegs
    return (left,) * (pegs // 2) + (right,) * (pegs - pegs // 2)


def _count_then_order(position: Position) -> Iterator[Code]:
    """All of the first colour, then that colour beside each other one, until the counts are known. Then reorder."""
    for colour, (fewest, most) in enumerate(zip(*_colour_counts(position), strict=True)):
        if fewest < most:
            yield _halves(position, 0, colour)


def _place_on_background(position: Position) -> Iterator[Code]:
    """Move a known colour across a background of an untested one. With none to place, test two colours."""
    hidden, (fewest, most) = position.codes.pegs[position.remaining], _colour_counts(position)
    untested = [colour for colour in range(len(most)) if fewest[colour] < most[colour]]
    absent = [colour for colour in range(len(most)) if not most[colour]]
    for colour in np.flatnonzero(fewest).tolist():
        certain, possible = (hidden == colour).all(axis=0), (hidden == colour).any(axis=0)
        backgrounds = [other for other in (*untested, *absent) if other != colour]
        if certain.sum() < fewest[colour] and backgrounds:
            place = (possible & ~certain).argmax()
            yield tuple(colour if peg == place else backgrounds[0] for peg in range(len(certain)))
    if len(untested) > 1:
        yield _halves(position, *untested[:2])
    if untested:
        yield _halves(position, untested[0], untested[0])


BASELINES: dict[str, Strategy] = {
    "knuth": _cheapest_by(lambda sizes: sizes.max(axis=1)),
    "entropy": _cheapest_by(_disorder),
    "expected-size": _cheapest_by(lambda sizes: (sizes**2).sum(axis=1)),
    "most-parts": _cheapest_by(lambda sizes: (sizes == 0).sum(axis=1)),
    "first-consistent": _first_consistent,
}
BY_HAND: dict[str, Strategy] = {  # Their guesses repeat colours.
    "count-then-order": _by_hand(_count_then_order),
    "background": _by_hand(_place_on_background),
}


def baselines_for(repeats: bool) -> dict[str, Strategy]:
    return BASELINES | BY_HAND if repeats else BASELINES
