"""How often the top move of a Go player's prior is the one that a professional played.

The games are those that `go-mentored` holds out, so no shipped weights have learnt from them. A move that the search
would never try counts as a miss.
"""

import argparse
from pathlib import Path

import numpy as np

from engine.game import Setup
from engine.genes import Weights
from engine.go.formats.transcript import Transcript
from engine.go.game import GoGame
from engine.go.learning.choices import rated_positions
from evolve.jobs.players import find_player
from evolve.jobs.schema import LearningSettings
from evolve.learning.records import is_held_out


def hits_and_moves(transcript: bytes, weights: Weights, hides_last_moves: bool) -> tuple[int, int]:
    hits = [
        moves.count > 0 and moves.points[int(np.argmax(moves.ratings[: moves.count]))] == turn.move
        for moves, turn in rated_positions([Transcript.unpack(transcript)], weights, hides_last_moves)
    ]
    return sum(hits), len(hits)


def accuracy(games: list[bytes], weights: Weights, hides_last_moves: bool) -> str:
    """The 95% interval is a bootstrap over whole games."""
    counts = np.array([hits_and_moves(game, weights, hides_last_moves) for game in games])
    samples = counts[np.random.default_rng(1).integers(len(games), size=(2000, len(games)))].sum(axis=1)
    low, high = np.percentile(100 * samples[:, 0] / samples[:, 1], [2.5, 97.5])
    hits, moves = counts.sum(axis=0)
    return f"{hits / moves:.1%} ({low:.1f} to {high:.1f}) of {moves:,} moves"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="*", default=["search", "champion", "mentored"], help="names or weights files")
    parser.add_argument("--games", type=Path, default=Path("/usr/share/goban"), help="a folder of SGF files")
    options = parser.parse_args()
    game = GoGame(Setup())
    files = sorted(path for path in options.games.rglob("*") if path.suffix.lower() in game.record_suffixes)
    records = (record for path in files for record in game.read_records(path, Weights.of(game.genes, {})))
    games = [one for one in records if isinstance(one, bytes) and is_held_out(one, LearningSettings().held_out)]
    if not games:
        parser.error(f"{options.games} has no held-out game. Install goban-original-games, or give --games.")
    print(f"{len(games)} held-out games")
    for name in options.players:
        weights = find_player(name, game, game.genes, Path()).player.weights
        assert weights is not None
        shown, hidden = (accuracy(games, weights, hides_last_moves) for hides_last_moves in (False, True))
        print(f"{name}: {shown}; without the last move, {hidden}", flush=True)


if __name__ == "__main__":
    main()
