"""How two players meet at a game of three or four seats, so that the rest of the trainer knows only two.

The first takes each seat in turn, on one seed, and copies of the second take the others. So it meets a copy once in
every order of two seats, and its result is the mean of those.
"""

from collections.abc import Callable, Sequence

import numpy as np

from engine.game import Pairing, Record, Results


def rotations(seats: int) -> int:
    """Return how many games a pairing of two players takes."""
    return seats if seats > 2 else 1


def play_rotated(play: Callable[[Sequence[Pairing]], Results], pairings: Sequence[Pairing], seats: int) -> Results:
    """Return results as if of two seats. `play` is given a player for every seat."""
    if seats <= 2:
        return play(pairings)
    places = range(seats)
    results = play(
        [
            Pairing(tuple(first if seat == turn else second for seat in places), seed)
            for (first, second), seed in pairings
            for turn in places
        ]
    )
    by_turn, is_first = (len(pairings), seats, seats), np.eye(seats, dtype=np.bool_)

    def means(values: np.ndarray) -> np.ndarray:
        values = values.reshape(by_turn)
        return np.stack([values[:, is_first].mean(axis=1), values[:, ~is_first].mean(axis=1)], axis=1)

    odds = results.odds.reshape(*by_turn, 3)[:, is_first].mean(axis=1)
    margins = np.outer(means(results.margins)[:, 0], [1, -1])
    starts = range(0, len(results.odds), seats)
    digests = [tuple(results.digests[start : start + seats]) for start in starts if len(results.digests)]
    records = [results.records[start : start + seats] for start in starts if results.records]
    forfeits = np.reshape(results.forfeits or np.zeros(by_turn, int), by_turn)
    return Results(
        np.stack([odds, odds[:, ::-1]], axis=1),
        means(results.scores),
        margins,
        np.asarray(results.capped.reshape(-1, seats).any(axis=1)),
        records=[Record("\n".join(record.text for record in turns), turns[0].suffix) for turns in records],
        digests=[hash(turns) * all(turns) for turns in digests],
        forfeits=[(int(games.trace()), int((games * ~is_first).any(axis=1).sum())) for games in forfeits]
        * bool(results.forfeits),
    )
