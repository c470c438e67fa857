"""The games that self-play adds for its curves: the population against a fixed panel, and snapshots against each other.

How many there are never depends on a result, and nothing that they show feeds back into training.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from engine.game import Player
from engine.genes import Weights
from evolve.jobs.schema import StageSettings, YardstickSettings
from evolve.jobs.stage import Stage
from evolve.stats.pairs import Play, paired, score_of
from evolve.stats.ratings import Match, fit_ratings
from evolve.stats.seeds import Seeds, Stream
from evolve.training.evaluator import BEST, POPULATION, Measurement
from evolve.training.roster import Roster
from evolve.training.self_play import panel_reward
from evolve.training.snapshots import START_SNAPSHOT, ProgressRecord, SnapshotStore, spacing

_PANEL_PART = 0.4  # Of the added games.
_LAGS = (1, 2, 4, 8)  # A snapshot meets those that are so many places before it.
_LINK_MATCHES = 2  # The weakest link gets the games of so many matches.


def max_curve_games(settings: StageSettings, usual_games: int, measurements: int, panel: int) -> int:
    """Return the most pairings that these measurements may add."""
    on_panel = measurements * 4 * panel * _most_rounds(settings.yardsticks)
    on_ratings = max(measurements - 1, 0) * 2 * settings.yardsticks.pairs * (len(_LAGS) + _LINK_MATCHES)
    return sum(map(min, _allowances(settings, usual_games), (on_panel, on_ratings)))


def _allowances(settings: StageSettings, usual_games: int) -> tuple[int, int]:
    """Return the pairings that the panel and the ratings may have had so far."""
    share, part = settings.yardsticks.share, 0 if settings.optimizer.has_model else _PANEL_PART
    added = usual_games * share / (1 - share)
    return int(added * part), int(added * (1 - part))


def _most_rounds(settings: YardstickSettings) -> int:
    return (settings.pairs + 1) // 2


class CurveGames:
    def __init__(self, stage: Stage, record: ProgressRecord, roster: Roster, store: SnapshotStore, play: Play) -> None:
        self._stage, self._record, self._roster, self._store, self._play = stage, record, roster, store, play
        self._settings = stage.settings.yardsticks

    def play_panel(self, ranked: Sequence[Weights], panel: Sequence[Player], seeds: Seeds) -> Measurement:
        """In each round, the best individual and one drawn by lot each play a pair against all of the panel."""
        if self._stage.settings.optimizer.has_model:  # All the games go to rating its estimate.
            return Measurement(0)
        (spare, on_ratings), round_games = self._spare(), 4 * len(panel)
        if not self._record.measurements:  # The first point tells most, and no snapshots can meet yet.
            spare = max(spare, min(spare + on_ratings, round_games))
        if (rounds := min(spare // round_games, _most_rounds(self._settings))) < 1:
            return Measurement(0)
        openings = seeds.take(Stream.PANEL, rounds)
        drawn = np.resize(np.random.default_rng(openings).permutation(len(ranked)), rounds).tolist()
        name = f"generation {seeds.generation}'s number"
        players = {rank: Player(ranked[rank], name=f"{name} {rank + 1}") for rank in [0, *drawn]}
        results = self._play(
            [
                pairing
                for ranks in ([0] * rounds, drawn)
                for opponent in panel
                for rank, seed in zip(ranks, openings, strict=True)
                for pairing in paired(players[rank], opponent, [seed])
            ]
        )
        games = np.arange(len(results.odds)).reshape(2, len(panel), -1)
        self._record.panel_games += games.size
        metrics = [
            panel_reward(who, results, played, self._stage.settings.rewards)
            for who, played in zip((BEST, POPULATION), games, strict=True)
        ]
        return Measurement(games.size, metrics)

    def play_snapshots(self, seeds: Seeds) -> Measurement:
        """The newest snapshot meets earlier ones, and the two whose match its rating most depends on meet again."""
        record = self._record
        *earlier, newest = record.kept
        players = {generation: player for generation in record.kept if (player := self._player(generation))}
        rivals = [generation for generation in earlier[1:] if generation in players and generation >= record.rated_from]
        on_panel, on_ratings = self._spare()
        spare = max(on_ratings + min(on_panel, 0), 0) // 2  # In pairs.
        meetings = [(newest, rivals[-lag]) for lag in _LAGS if lag <= len(rivals)][:spare]
        links = _LINK_MATCHES if len(meetings) > 2 and spare >= len(meetings) + _LINK_MATCHES else 0
        if not meetings:
            return Measurement(0)
        pairs = min(spare // (len(meetings) + links), self._settings.pairs * spacing(record.measurements))
        if links:
            ratings = fit_ratings(record.matches, START_SNAPSHOT)
            meetings += [ratings.weakest_link(rivals[-1], [START_SNAPSHOT, *rivals], 2 * links * pairs)] * links
        openings = iter(seeds.take(Stream.RATING, len(meetings) * pairs))  # No two matches share their luck.
        results = self._play(
            [
                pairing
                for first, second in meetings
                for pairing in paired(players[first], players[second], list(itertools.islice(openings, pairs)))
            ]
        )
        record.rating_games += len(results.odds)
        firsts: dict[tuple[int, int], list[int]] = {}
        for number, meeting in enumerate(meetings):
            firsts.setdefault(meeting, []).extend(range(2 * pairs * number, 2 * pairs * (number + 1), 2))
        scores = {meeting: score_of(self._stage.game, results, games) for meeting, games in firsts.items()}
        matches = [Match(*meeting, score.pair_counts, score.repeated) for meeting, score in scores.items()]
        return Measurement(len(results.odds), matches=matches)

    def _spare(self) -> tuple[int, int]:
        """Return the pairings that the panel and the ratings have left. The panel may be in debt to the ratings."""
        on_panel, on_ratings = _allowances(self._stage.settings, self._record.usual_games)
        return on_panel - self._record.panel_games, on_ratings - self._record.rating_games

    def _player(self, generation: int) -> Player | None:
        if generation == START_SNAPSHOT:
            return self._roster.start
        weights = self._store.get(generation)
        return None if weights is None else Player(weights, name=f"the snapshot of generation {generation}")
