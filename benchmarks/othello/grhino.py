"""Games against GRhino (Debian's `grhino`), with the CPU time that each side takes.

Every game has an opening of its own, six random moves long, and the colours alternate. GRhino has no book.
"""

import argparse
import itertools
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.othello.scores import othello_weights, points, with_interval
from benchmarks.peers import cpu_seconds, seconds_a_game
from engine.external.pipes import Subprocess
from engine.othello.board import Board, square_name
from engine.othello.options import add_lookahead_flags, lookahead_flags
from engine.othello.referee import GtpOpponent, referee
from engine.othello.search.searcher import Searcher
from engine.othello.selfplay import play_one_ply
from evolve.external.programs import installed

OPENING_MOVES = 6
_MOVE_SECONDS = 3600


def distinct_openings() -> Iterator[int]:
    """Yield seeds whose openings lead to different boards."""
    seen = set()
    for seed in itertools.count(1):
        ((squares, _),) = play_one_ply(None, None, [seed], OPENING_MOVES)
        board = Board()
        for square in squares[:OPENING_MOVES]:
            board = board.after(square)
        if board not in seen:
            seen.add(board)
            yield seed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", default="champion")
    parser.add_argument(
        "--level", type=int, choices=range(1, 6), help="GRhino's level (default: it searches to --depth)"
    )
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--skip", type=int, default=0, help="leave out the first games, to go on with a long match")
    add_lookahead_flags(parser)
    options = parser.parse_args()
    if not (program := installed("gtp-rhino")):
        parser.error("gtp-rhino is not installed. On Debian: apt install grhino")
    lookahead, weights, searcher = lookahead_flags(options), othello_weights(options.weights), Searcher()
    strength = (
        f"-l {options.level}" if options.level else f"-m {lookahead.depth} -e {lookahead.depth} -w {lookahead.depth}"
    )
    command = [program, *f"-b 0 -r 0 {strength}".split()]

    def ours(board: Board, squares: Sequence[int]) -> int:
        return searcher.move(board, weights, lookahead)

    leads, began = [], cpu_seconds()
    for game, seed in itertools.islice(enumerate(distinct_openings()), options.skip, options.games):
        with closing(Subprocess(command, Path.cwd())) as process:
            black, white = (ours, GtpOpponent(process, _MOVE_SECONDS))[:: -1 if game % 2 else 1]
            squares, black_lead = referee(black, white, seed, OPENING_MOVES)
        leads.append(-black_lead if game % 2 else black_lead)
        seconds = seconds_a_game(began, len(leads), places=2)
        print(f"game {game + 1}: {leads[-1]:+3d} {''.join(map(square_name, squares))} (CPU {seconds})", flush=True)
    record = "+{} ={} -{}".format(*(list(points(leads)).count(share) for share in (1, 0.5, 0)))
    print(
        f"{lookahead} against {strength}: {record}, {with_interval(points(leads))}, by {sum(leads) / len(leads):+.1f}"
    )
    print(f"CPU-seconds a game, ours and GRhino's: {seconds}")


if __name__ == "__main__":
    main()
