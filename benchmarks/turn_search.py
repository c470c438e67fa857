"""TurnGame's search beside a plain alpha-beta that is written for Breakthrough, on the same methods and weights.

python -m benchmarks.turn_search
"""

import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from engine.game import Player, Setup, Weights
from engine.user_code import import_source

_EXAMPLE = Path(__file__).parents[1] / "examples" / "breakthrough"
_GAMES_BY_DEPTH = {1: 100, 2: 20, 3: 4, 4: 2}
_TABLES = ("squares", "contact")
_WIN = 1e9

Mover = Callable[[Any], Any]


def plain_alpha_beta(game: Any, weights: Weights, depth: int) -> Mover:
    """Negamax, which knows that the seats alternate, that the last mover wins and that the evaluation is zero-sum."""
    weight = {"pawns": weights["pawns"]} | {
        (name, *cell): float(value) for name in _TABLES for cell, value in np.ndenumerate(weights[name])
    }

    def negamax(state: Any, depth: int, alpha: float, beta: float) -> float:
        if game.scores(state):
            return -_WIN - depth
        if not depth:
            return float(sum([weight[key] * amount for key, amount in game.features(state, state[1]).items()]))
        for move in game.moves(state):
            alpha = max(alpha, -negamax(game.after(state, move), depth - 1, -beta, -alpha))
            if alpha >= beta:
                break
        return alpha

    def best_move(state: Any) -> Any:
        best, alpha = None, -math.inf
        for move in game.moves(state):
            if (value := -negamax(game.after(state, move), depth - 1, -math.inf, -alpha)) > alpha:
                best, alpha = move, value
        return best

    return best_move


def timed_games(game: Any, mover: Mover, count: int) -> tuple[list[Any], float]:
    """Return the moves of some games from random openings, and the CPU time that they took."""
    rng, played, began = Random(1), [], time.process_time()
    for _ in range(count):
        state = game.start()
        for _ in range(4):
            state = game.after(state, rng.choice(game.moves(state)))
        while not game.scores(state):
            played.append(mover(state))
            state = game.after(state, played[-1])
    return played, time.process_time() - began


def main() -> None:
    game = import_source("breakthrough.py", _EXAMPLE).Breakthrough(Setup())
    rng = np.random.default_rng(1)
    half, contact = rng.integers(-9, 10, (6, 3)), rng.integers(-9, 10, (6, 3, 3))
    ours_by_table = zip(_TABLES, (np.hstack([half, half[:, ::-1]]), contact), strict=True)
    weights = Weights.of(game.genes, {"pawns": 20} | {name: np.stack([own, -own[::-1]]) for name, own in ours_by_table})
    print("depth  moves a CPU-second: ours  by hand  ratio")
    for depth, count in _GAMES_BY_DEPTH.items():
        player = Player(weights, options={"depth": depth})
        moves, ours = timed_games(game, partial(game.best_move, player=player), count)
        same_moves, theirs = timed_games(game, plain_alpha_beta(game, weights, depth), count)
        assert moves == same_moves, "the two searches must play the same games"
        print(f"{depth:5}  {len(moves) / ours:24,.0f}  {len(moves) / theirs:7,.0f}  {theirs / ours:5.2f}")


if __name__ == "__main__":
    main()
