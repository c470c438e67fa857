"""A game that is played twice is evidence only once."""

from collections.abc import Iterable

from engine.game import Game, Results

_WORTH_A_WARNING = 0.9  # Of the trials, the share that are distinct. A few random openings coincide in any long match.


class Repeats:
    """Counts the distinct ones among trials. A trial is the games that some players play on one seed."""

    def __init__(self, game: Game) -> None:
        self._openings = None if game.exact else game.opening_count()
        self._outcomes: dict[tuple[int, ...], bytes] = {}  # By the digests of a trial's games.
        self._repeated, self._digests_tell = 0, not game.exact
        self.trials = 0

    def add(self, results: Results, games: Iterable[int]) -> None:
        self.trials += 1
        games = list(games)
        if self._digests_tell and results.digests and all(key := tuple(results.digests[game] for game in games)):
            outcome = results.margins[games].tobytes() + results.scores[games].tobytes()
            self._repeated += key in self._outcomes
            # Otherwise the game has chance that its digests don't see, such as a clock.
            self._digests_tell = self._outcomes.setdefault(key, outcome) == outcome

    @property
    def distinct(self) -> int:
        return min(self.trials - self._repeated * self._digests_tell, self._openings or self.trials)

    @property
    def effective(self) -> float:
        """Return how many independent trials these are worth.

        Openings that have had unequal turns weigh unequally in a mean, for which Kish's effective sample size allows.
        """
        if not self._openings or self.trials <= self._openings:
            return self.distinct
        turns, with_one_more = divmod(self.trials, self._openings)
        squares = self._openings * turns**2 + with_one_more * (2 * turns + 1)
        return min(self.distinct, round(self.trials**2 / squares, 2))

    def warning(self, trials: str = "pairs") -> str | None:
        if self._openings and self._openings < self.trials:
            return few_openings(self._openings, self.trials, trials)
        return repeated_games(self.distinct, self.trials, trials)


def few_openings(openings: int | None, trials: int, noun: str = "pairs") -> str | None:
    """Say so if this many trials must repeat their openings."""
    if openings is None or openings >= trials:
        return None
    return (
        f"{trials:,} {noun} share only {openings:,} opening{'s' * (openings > 1)}, so games repeat, and an interval "
        "counts each opening once. Give a larger book, or set options.opening_moves."
    )


def repeated_games(distinct: float, trials: int, noun: str = "pairs") -> str | None:
    if distinct > _WORTH_A_WARNING * trials:
        return None
    count = "count as only one" if distinct == 1 else f"count as only {distinct:,.0f} distinct ones"
    return f"games repeat, so {trials:,} {noun} {count} in the interval. Let the seed pick from more openings."
