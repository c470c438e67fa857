"""Do 1,000 positions get the same legal moves in other processes, on other thread counts and on a generic CPU?"""

import argparse
import os
import subprocess
import sys
from random import Random

from engine.go.board import PASS, Board, empty_board
from engine.go.player import GoPlayer, after_move
from engine.go.rules import is_legal
from engine.go.search.genes import GO_GENES
from engine.go.search.searcher import Question
from engine.go.selfplay import Bout, Seat, play_bout
from engine.go.tally import table_of
from engine.kernels.jit import compiled
from engine.weights import read_weights, shipped_champion

POSITIONS = 1_000
SMALL_BUDGET, SHARED_BUDGET = 100, 4_000  # Every tenth position gets a search that threads can share.


def position(seed: int, seat: Seat) -> Board:
    """Return a position from a static game, on one of three sizes and under either rules."""
    bout = Bout(start=empty_board((9, 13, 19)[seed % 3], has_ko_rule=seed % 7 < 3), opening_moves=6)
    compiled(play_bout)(bout, seat, seat, seed)
    board = bout.start
    for point in bout.moves[: Random(seed).randrange(bout.move_count)]:
        board = after_move(board, point)
    return board


def print_moves(threads: int) -> None:
    weights = read_weights(shipped_champion("go")).weights_for("go", GO_GENES)
    players = {size: GoPlayer(weights, size, threads) for size in (9, 13, 19)}
    for seed in range(POSITIONS):
        board = position(seed, Seat(table=table_of(weights)))
        point = players[board.size].move(Question(board), SMALL_BUDGET if seed % 10 else SHARED_BUDGET)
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
        same = sum(own == other for own, other in zip(moves, first, strict=True))
        print(
            f"{threads} thread(s), {'a generic' if cpu else 'this'} CPU: {same} of {len(moves)} as in the first process"
        )


if __name__ == "__main__":
    main()
