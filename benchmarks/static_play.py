"""The static champion: self-play games a CPU-second on one core, and the time of a whole `engine go` process."""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

from engine.game import Pairing, Setup
from engine.go.formats.contest import format_position
from engine.go.game import GoGame
from engine.go.rules.board import empty_board
from evolve.jobs.players import find_player

GAMES = {9: 2000, 19: 200}


def games_a_second(size: int) -> float:
    game = GoGame(Setup({"size": size}))
    champion = find_player("champion", game, game.genes, Path()).player
    pairings = [Pairing((champion, champion), seed) for seed in range(GAMES[size])]
    game.play(pairings[:1])
    began = time.process_time()
    game.play(pairings)
    return len(pairings) / (time.process_time() - began)


def move_seconds() -> float:
    began, position = time.perf_counter(), format_position(empty_board(19))
    command = [sys.executable, "-m", "engine", "go", "--playouts", "0"]
    subprocess.run(command, input=position, text=True, capture_output=True, check=True)
    return time.perf_counter() - began


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for size in GAMES:
        rate = statistics.median(games_a_second(size) for _ in range(3))
        print(f"{size}x{size}: {rate:.0f} games a second")
    move_seconds()  # Warms the cache.
    seconds = [move_seconds() for _ in range(10)]
    print(f"engine go: {statistics.median(seconds):.2f} s a move ({min(seconds):.2f} to {max(seconds):.2f})")


if __name__ == "__main__":
    main()
