"""Uniform random playouts from the empty board, a CPU-second on one core, beside Pachi's and OpenSpiel's."""

import argparse
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.peers import children_seconds, open_spiel_rate
from engine.go.rules.board import empty_board
from engine.go.rules.random_play import RandomPlayouts, play_random_playouts
from engine.kernels.jit import compiled
from engine.kernels.rng import seed_rng

PLAYOUTS = {9: 100_000, 19: 25_000}


def ours(size: int) -> float:
    playouts, start = RandomPlayouts(), empty_board(size)
    seed_rng(playouts.rng, 1)
    compiled(play_random_playouts)(playouts, start, 1)
    began = time.process_time()
    compiled(play_random_playouts)(playouts, start, PLAYOUTS[size])
    return PLAYOUTS[size] / (time.process_time() - began)


def pachi(program: Path, size: int) -> float:
    """The difference between a long and a short move leaves out Pachi's start-up."""

    def seconds(playouts: int) -> float:
        before = children_seconds()
        command = [str(program), "-e", "montecarlo", "-t", f"={playouts}", "playout=light,gamelen=600"]
        script = f"boardsize {size}\nclear_board\nkomi 7.5\ngenmove b\nquit\n"
        subprocess.run(command, input=script, text=True, capture_output=True, check=True, cwd=program.parent)
        return children_seconds() - before

    few, many = 5_000, 5_000 + PLAYOUTS[size] // 2
    return (many - few) / (seconds(many) - seconds(few))


def open_spiel(size: int) -> float:
    return open_spiel_rate(f"go(board_size={size})", PLAYOUTS[size] // 50)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pachi", type=Path, help="the path of a Pachi program")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    engines: dict[str, Callable[[int], float]] = {"Yenilmez": ours}
    if options.pachi:
        engines["Pachi"] = partial(pachi, options.pachi.resolve())
    else:
        print("Pachi is left out: give --pachi PATH")
    if find_spec("pyspiel"):
        engines["OpenSpiel"] = open_spiel
    else:
        print("OpenSpiel is left out: pip install '.[benchmark]'")
    for size in PLAYOUTS:
        rounds = [{name: rate(size) for name, rate in engines.items()} for _ in range(options.repeats)]
        for name in engines:
            rates = [rates[name] for rates in rounds]
            ratio = statistics.median(rates["Yenilmez"] / rates[name] for rates in rounds)
            spread = f"{min(rates):,.0f} to {max(rates):,.0f}"
            print(f"{size}x{size} {name:<10} {statistics.median(rates):9,.0f} ({spread}); ours is {ratio:.1f} times")


if __name__ == "__main__":
    main()
