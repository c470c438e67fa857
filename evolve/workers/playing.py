"""The task of playing some games, and their results as rows that the journal can hold."""

import base64
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engine.conformance import check_results
from engine.files import MIB
from engine.game import Game, Pairing, Player, Record, RecordingGame, Results
from engine.genes import Weights
from engine.learning import LearningGame
from evolve.games.errors import ATTEMPTS, describe_error
from evolve.games.loading import GameSpec
from evolve.games.seats import play_rotated

# One game's odds, scores, margins, whether it was capped, any record and any extras, as JSON can hold them.
Row = list[Any]

_EXTRAS = {
    "digests": 0,
    "out_of_time": None,
    "forfeits": (),
}  # The fields of Results that a game may leave out, with their blanks.
_COPIED_BYTES = 32 * MIB  # At a time.


class Report(NamedTuple):
    rows: list[Row]
    seconds: float
    failure: str | None = None  # The error of the game after the last row, which failed every attempt.
    retried_error: str | None = None  # The error of a game that was then played again with success.


class PlayGames(NamedTuple):
    spec: GameSpec
    pairings: Sequence[Pairing]
    record: bool = False
    transcribe: bool = False

    def perform(self, game: Game) -> Report:
        """If the games fail together, find the one to blame."""
        rows: list[Row] = []
        began, retried_error = time.perf_counter(), None
        if len(self.pairings) > 1:
            try:
                for pairings in _slices(self.pairings):
                    rows += self._play(game, pairings)
            except (Exception, SystemExit) as error:
                retried_error = describe_error(error)
        for pairing in self.pairings[len(rows) :]:
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    rows += self._play(game, [pairing])
                    break
                except (Exception, SystemExit) as error:
                    retried_error = describe_error(error)
                    if attempt == ATTEMPTS:
                        return Report(rows, 0, failure=retried_error)
        return Report(rows, time.perf_counter() - began, retried_error=retried_error)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the pairings as a table of players' numbers, which is far quicker than object by object."""
        players = players_by_id(self.pairings)
        numbers = {key: number for number, key in enumerate(players)}
        seats = np.array([[numbers[id(player)] for player in pairing.players] for pairing in self.pairings], np.int32)
        seeds = [pairing.seed for pairing in self.pairings]
        return _unpack_games, (self.spec, list(players.values()), seats, seeds, self.record, self.transcribe)

    def _play(self, game: Game, pairings: Sequence[Pairing]) -> list[Row]:
        return rows_of(play_rotated(partial(self._checked_results, game), pairings, game.seats))

    def _checked_results(self, game: Game, pairings: Sequence[Pairing]) -> Results:
        pairings = [Pairing(tuple(map(_private, players)), seed) for players, seed in pairings]
        if self.transcribe:
            results = cast(LearningGame, game).transcribe(pairings)
        else:
            results = game.record(pairings) if self.record and isinstance(game, RecordingGame) else game.play(pairings)
        check_results(game, results, len(pairings))
        if self.transcribe and [isinstance(text, bytes) for text in results.transcripts] != [True] * len(pairings):
            raise ValueError("`transcribe` must give a transcript of each game, as bytes")
        return results


def players_by_id(pairings: Sequence[Pairing]) -> dict[int, Player]:
    return {id(player): player for pairing in pairings for player in pairing.players}


def _unpack_games(
    spec: GameSpec, players: list[Player], seats: NDArray[np.int32], seeds: list[int], record: bool, transcribe: bool
) -> PlayGames:
    seated = (tuple(players[number] for number in row) for row in seats.tolist())
    return PlayGames(spec, list(map(Pairing, seated, seeds)), record, transcribe)


def _private(player: Player) -> Player:
    """A game may change its players, and no other game must see that. Large weights are read-only instead."""
    weights = player.weights
    if weights is not None and weights.layout.is_large:
        return player
    own_weights = None if weights is None else Weights(weights.layout, weights.vector.copy())
    return replace(player, weights=own_weights, options=dict(player.options))


def _slices(pairings: Sequence[Pairing]) -> Iterator[Sequence[Pairing]]:
    """Cut a batch so that its private players take little memory."""
    weights = next(
        (player.weights for players, _ in pairings for player in players if player.weights is not None), None
    )
    each = 0 if weights is None or weights.layout.is_large else weights.vector.nbytes * len(pairings[0].players)
    size = max(_COPIED_BYTES // max(each, 1), 1)
    return (pairings[first : first + size] for first in range(0, len(pairings), size))


def rows_of(results: Results) -> list[Row]:
    columns = (results.odds, results.scores, results.margins, results.capped)
    records: Sequence[Record | None] = results.records or [None] * len(results.odds)
    rows = [list(row) for row in zip(*(column.tolist() for column in columns), records, strict=True)]
    extras: dict[str, list[Any]] = {
        name: [_plain(value) for value in values] for name in _EXTRAS if len(values := getattr(results, name))
    }
    if results.transcripts:
        extras["transcript"] = [base64.b64encode(transcript).decode() for transcript in results.transcripts]
    if extras:
        for row, *values in zip(rows, *extras.values(), strict=True):
            row.append(dict(zip(extras, values, strict=True)))
    return rows


def _plain(value: Any) -> Any:
    return list(map(int, value)) if isinstance(value, list | tuple) else None if value is None else int(value)


def results_of(rows: Sequence[Row]) -> Results:
    odds, scores, margins, capped, records, *_ = zip(*rows, strict=False)
    extras: list[dict[str, Any]] = [row[5] if len(row) > 5 else {} for row in rows]
    more: dict[str, Any] = {
        name: [found.get(name, blank) for found in extras] for name, blank in _EXTRAS.items() if any(extras)
    }
    more["transcripts"] = [base64.b64decode(found["transcript"]) for found in extras if "transcript" in found]
    written = [Record(*record) for record in records if record]
    return Results(np.array(odds), np.array(scores), np.array(margins), np.array(capped), written, **more)
