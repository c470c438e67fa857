"""What a result reports beside its score: forfeits, losses on time, and pairs that couldn't be played."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.game import LOSS, Pairing, Results
from evolve.games.errors import GameFailed


class Pair(NamedTuple):
    pairings: Sequence[Pairing]
    results: Results  # Of its whole batch.
    first: int  # Where its games are in those.
    failure: GameFailed | None  # Then it is not scored.


class Incidents:
    def __init__(self) -> None:
        self.forfeits: list[dict[str, Any]] = []
        self._out_of_time, self.faults = Counter[str](), Counter[str]()
        self._failures: list[GameFailed] = []

    def add(self, pair: Pair) -> None:
        if pair.failure:
            self._failures.append(pair.failure)
            return
        results = pair.results
        for game, (players, _) in enumerate(pair.pairings, pair.first):
            if results.records and (reason := results.records[game].forfeit):
                loser = int(results.odds[game, :, LOSS].argmax())
                names = {"player": players[loser].name, "opponent": players[1 - loser].name}
                self.forfeits.append({**names, "reason": reason})
            if results.out_of_time and (seat := results.out_of_time[game]) is not None:
                self._out_of_time[players[seat].name] += 1
            for player, count in zip(players, results.forfeits[game] if results.forfeits else (), strict=False):
                self.faults[player.name] += count

    def check_some_are_scored(self, games: int) -> None:
        if not games:
            raise self._failures[0]

    def describe(self) -> dict[str, Any]:
        unscored = [
            {"players": [player.name for player in pairing.players], "seed": pairing.seed, "reason": failure.cause}
            for failure in self._failures
            for pairing in [failure.pairing]
        ]
        rare = {"out_of_time": dict(self._out_of_time), "forfeited": dict(+self.faults), "unscored_pairs": unscored}
        return {"forfeits": self.forfeits} | {key: value for key, value in rare.items() if value}


def format_incidents(result: dict[str, Any]) -> list[str]:
    lines = ["{player} forfeited to {opponent} at {reason}".format(**forfeit) for forfeit in result["forfeits"]]
    for name, games in result.get("out_of_time", {}).items():
        lines.append(f"{name} ran out of time in {games:,} game{'s' * (games > 1)}")
    for name, games in result.get("forfeited", {}).items():
        lines.append(f"{name} lost {games:,} game{'s' * (games > 1)} by a crash, a timeout or an illegal move")
    for pair in result.get("unscored_pairs", ()):
        lines.append(
            f"Not scored: the pair with seed {pair['seed']} of {' and '.join(pair['players'])}: {pair['reason']}"
        )
    return lines
