"""Do 1,000 positions get the same legal moves in other processes, on other thread counts and on a generic CPU?"""

import argparse
import os
import subprocess
import sys
from random import Random

from engine.go.genes import GO_GENES
from engine.go.player.player import GoPlayer
from engine.go.rules.board import PASS, Board, empty_board
from engine.go.rules.moves import after_move, is_legal
from engine.go.rules.state import GameState
from engine.go.search.searcher import SearchRequest
from engine.go.static.evaluator import Evaluator
from engine.go.static.games import Seat, play_static_game
from engine.go.static.score import static_weights_of
from engine.kernels.jit import compiled
from engine.weights import read_weights, shipped_champion

POSITIONS = 1_000
SMALL_BUDGET, SHARED_BUDGET = 100, 4_000  # Every tenth position gets a search that threads can share.


def position(seed: int, seat: Seat) -> Board:
    """Return a position from a static game, on one of three sizes and under either rules."""
    state = GameState(start=empty_board((9, 13, 19)[seed % 3], has_ko_rule=seed % 7 < 3), opening_moves=6)
    compiled(play_static_game)(state, Evaluator(), seat, seat, seed)
    board = state.start
    for point in state.moves[: Random(seed).randrange(state.move_count)]:
        board = after_move(board, point)
    return board


def print_moves(threads: int) -> None:
    weights = read_weights(shipped_champion("go")).weights_for("go", GO_GENES)
    players = {size: GoPlayer(weights, size, threads) for size in (9, 13, 19)}
    for seed in range(POSITIONS):
        board = position(seed, Seat(weights=static_weights_of(weights)))
        point = players[board.size].move(SearchRequest(board), SMALL_BUDGET if seed % 10 else SHARED_BUDGET)
        assert point == PASS or is_legal(board, point)
        print(point)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, help="only print the moves, found with so many threads")
    if threads := parser.parse_args().threads:
        print_moves(threads)
        return
    first: list[bytes] = []
    for threads, cpu in ((1, {}), (2, {}), (3, {"NUMBA_CPU_NAME": "generic"})):
        command = [sys.executable, "-m", "benchmarks.same_moves", "--threads", str(threads)]
        moves = subprocess.run(command, env=os.environ | cpu, stdout=subprocess.PIPE, check=True).stdout.split()
        first = first or moves
        same = sum(move == other for move, other in zip(moves, first, strict=True))
        print(
            f"{threads} thread(s), {'a generic' if cpu else 'this'} CPU: {same} of {len(moves)} as in the first process"
        )


if __name__ == "__main__":
    main()
