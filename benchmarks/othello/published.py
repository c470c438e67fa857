"""One ply against the published players of Jaśkowski and Szubert (2016), by that paper's test.

FOLDER holds the players as NAME.player, and lucas_boards.txt. They come from the paper's repository,
wjaskowski/TCIAIG-2015-Co-CMA-ES. Each of the 1,000 boards is played from both sides, and a draw is half a point.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.othello.scores import othello_weights, points, with_interval
from engine.kernels.bits import bitboard, first_bit, shift_down, without_first
from engine.kernels.jit import compiled, kernel
from engine.kernels.rng import random_below, seed_rng
from engine.othello.evaluation.evaluate import Position, Tables, make_move, set_position, tables_of
from engine.othello.rules import BLACK, WHITE, final_lead
from engine.othello.selfplay import GameState, advance, greedy_move

CHAMPION = "JaskowskiSzubert2015CoCMAES-4+2x2"
THE_ELEVEN = (
    *("SWH", "LR06", "SJK09", "SJK11", "SzubertJaskowskiKrawiec2013CTDL", "SzubertJaskowskiKrawiec2013ETDL"),
    *("Burrow2011ETDL", "Manning2010Nash70", "Manning2010TCIAG2"),
    *("RunnarsonLucas2014IPref1", "RunnarsonLucas2014IPrefN"),
)
_INVERTING = (CHAMPION, *THE_ELEVEN[-2:])
_TIE = 1e-6


class Network(NamedTuple):
    """An n-tuple network, which values a board for Black. One without placements stands for our own player."""

    squares: NDArray[np.int64]  # Those of every placement, end to end.
    ends: NDArray[np.int64]  # Where each placement's squares end.
    tables: NDArray[np.int64]  # Where each placement's weights begin.
    weights: NDArray[np.float64]
    inverts: bool  # As White it swaps the colours. Otherwise it negates the value.


OURS = Network(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0), False)


def read_network(folder: Path, name: str) -> Network:
    """The file counts its tables. Each is its length, its number of placements, their squares, and its weights."""
    words = iter((folder / f"{name}.player").read_text(encoding="utf-8").replace("{", " ").replace("}", " ").split())
    squares: list[int] = []
    weights: list[float] = []
    ends, tables = [], []
    for _ in range(int(next(words))):
        length, placements = int(next(words)), int(next(words))
        for _ in range(placements):
            squares += [int(next(words)) for _ in range(length)]
            ends.append(len(squares))
            tables.append(len(weights))
        weights += [float(next(words)) for _ in range(3**length)]
    return Network(np.array(squares), np.array(ends), np.array(tables), np.array(weights), name in _INVERTING)


def read_boards(folder: Path) -> NDArray[np.int64]:
    """Return Black's and White's discs on each board."""
    cells = np.loadtxt(folder / "lucas_boards.txt", np.int64).reshape(-1, 64)
    return np.array([[bitboard(np.flatnonzero(board == mark).tolist()) for mark in (2, 0)] for board in cells])


def pair_scores(player: Network, opponent: Network, tables: Tables, boards: NDArray[np.int64]) -> NDArray[np.float64]:
    leads = np.empty((2, len(boards)), np.int64)
    compiled(_play)(GameState(), Position(), player, opponent, tables, boards, leads[0])
    compiled(_play)(GameState(), Position(), opponent, player, tables, boards, leads[1])
    return np.asarray((points(leads[0]) + points(-leads[1])) / 2)


@kernel
def _play(
    state: GameState,
    child: Position,
    black: Network,
    white: Network,
    tables: Tables,
    boards: NDArray[np.int64],
    leads: NDArray[np.int64],
) -> None:
    position = state.position
    for game in range(len(boards)):
        seed_rng(state.rng, game)
        set_position(position, boards[game, 0], boards[game, 1], BLACK)
        while position.moves:
            network = black if position.colour == BLACK else white
            is_ours = len(network.ends) == 0
            advance(position, greedy_move(position, child, tables) if is_ours else _network_move(state, child, network))
        leads[game] = position.colour * final_lead(position.player, position.opponent)


@kernel
def _network_move(state: GameState, child: Position, network: Network) -> int:
    """Ties are broken at random."""
    moves, best, best_value, ties = state.position.moves, 0, -np.inf, 0
    while moves:
        square, moves = first_bit(moves), without_first(moves)
        make_move(child, state.position, square)
        value = _value_for_last_mover(child, network)
        if value > best_value + _TIE:
            best, best_value, ties = square, value, 1
        elif value >= best_value - _TIE:
            ties += 1
            best = square if random_below(state.rng, ties) == 0 else best
    return best


@kernel
def _value_for_last_mover(position: Position, network: Network) -> float:
    negates = -position.colour == WHITE and not network.inverts
    black, white = (position.player, position.opponent) if negates else (position.opponent, position.player)
    total, start = 0.0, 0
    for placement in range(len(network.ends)):
        index = 0
        for place in range(start, network.ends[placement]):
            square = network.squares[place]
            index = 3 * index + 1 + (shift_down(black, square) & 1) - (shift_down(white, square) & 1)
        total += network.weights[network.tables[placement] + index]
        start = network.ends[placement]
    return -total if negates else total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("weights", nargs="*", default=["champion"], help="weights files or run folders")
    parser.add_argument("--check", action="store_true", help="test the published champion, which should score 83.8%%")
    options = parser.parse_args()
    boards, champion = read_boards(options.folder), read_network(options.folder, CHAMPION)
    eleven = [read_network(options.folder, name) for name in THE_ELEVEN]
    for name in [CHAMPION] if options.check else options.weights:
        player, tables = (champion, Tables()) if options.check else (OURS, tables_of(othello_weights(name)))
        scores = np.array([pair_scores(player, opponent, tables, boards) for opponent in eleven])
        on_champion = pair_scores(player, champion, tables, boards)
        print(f"{name}\n  against the champion, {2 * len(boards):,} games: {with_interval(on_champion)}")
        print(f"  against the eleven, {2 * scores.size:,} games: {with_interval(scores.mean(axis=0))}")
        print(f"  against each: {', '.join(f'{100 * score:.0f}' for score in scores.mean(axis=1))}")


if __name__ == "__main__":
    main()
