"""Games in which each move is drawn by the prior, with no search. They are hundreds of times quicker to learn from."""

from engine.genes import Weights
from engine.go.playouts.odds import DOUBLING
from engine.go.rules.board import BLACK, PASS
from engine.go.rules.moves import black_lead
from engine.go.rules.random_play import random_move
from engine.go.rules.state import WAITING, GameState, last_moves, make_move, start_game
from engine.go.search.expansion import best_rating, share_at
from engine.go.search.prior import Prior, RatedMoves, rate_moves, set_weights
from engine.kernels.jit import compiled, kernel
from engine.kernels.rng import Rng, random_below

LIKELY_GAP = 8 * DOUBLING  # A move whose rating lies further below the best is never drawn.


def shows_last_moves(seed: int) -> bool:
    """Half of the games hide them, as the contest does."""
    return seed.bit_count() % 2 == 0


class PriorGames:
    """It plays on one size of board, and keeps the priors of the last game's players."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._seats: list[tuple[Weights | None, Prior]] = [(None, Prior()), (None, Prior())]

    def play(self, state: GameState, black: Weights | None, white: Weights | None, seed: int) -> None:
        """A player without weights moves at random."""
        if self._seats[1][0] is black:
            self._seats.reverse()
        for seat, weights in enumerate((black, white)):
            loaded, prior = self._seats[seat]
            if weights is not None and weights is not loaded:
                set_weights(prior, weights, self._size)
                self._seats[seat] = weights, prior
        (_, first), (_, second) = self._seats
        compiled(_play_game)(state, first, second, black is None, white is None, seed, shows_last_moves(seed))


def _play_game(
    state: GameState, black: Prior, white: Prior, black_is_random: bool, white_is_random: bool, seed: int, shows: bool
) -> None:
    start_game(state, seed)
    board = state.board
    while state.ending == WAITING:
        if black_is_random if board.to_move == BLACK else white_is_random:
            make_move(state, random_move(board, state.rng))
        else:
            prior = black if board.to_move == BLACK else white
            last, own_last = last_moves(state) if shows else (PASS, PASS)
            rate_moves(prior, board, last, own_last)
            make_move(state, _draw(prior.moves, state.rng) if prior.moves.has_work else PASS)
    state.black_lead = black_lead(board, black.evaluator.analysis.flood)


@kernel
def _draw(moves: RatedMoves, rng: Rng) -> int:
    """Each likely move in turn replaces the pick, with the odds of its share among those so far."""
    best, total, pick = best_rating(moves), 0, PASS
    for number in range(moves.count):
        gap = best - moves.ratings[number]
        if gap < LIKELY_GAP:
            share = share_at(gap)
            total += share
            pick = moves.points[number] if random_below(rng, total) < share else pick
    return pick
