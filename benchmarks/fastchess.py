"""Games a second of `evolve match` beside fastchess: the same engine, depth, openings and adjudication.

Each time is a whole command's, with its start. The two take turns, and the fastest round of each counts.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from evolve.chess.openings import opening
from evolve.chess.referee import Adjudication
from evolve.external.programs import installed

_OPENING_PLIES = 6


def our_command(engine: str, depth: int, pairs: int, jobs: int) -> list[str]:
    match = [str(Path(sys.executable).with_name("evolve")), "match", f"uci:{engine},Hash=16", f"uci:{engine},Threads=1"]
    return [*match, f"--set=options={{depth: {depth}, book: book.epd}}", f"--pairs={pairs}", f"--jobs={jobs}"]


def peer_command(fastchess: Path, engine: str, depth: int, pairs: int, jobs: int) -> list[str]:
    rules = Adjudication()
    settings = (
        f"-each depth={depth} option.Hash=16 -openings file=book.epd format=epd -rounds {pairs} -repeat "
        f"-concurrency {jobs} -maxmoves {rules.max_moves} -ratinginterval 0 -autosaveinterval 0 "
        f"-resign movecount={rules.resign_moves} score={rules.resign_score} twosided=true "
        f"-draw movenumber={rules.draw_after} movecount={rules.draw_moves} score={rules.draw_score}"
    )
    engines = [word for name in "ab" for word in ("-engine", f"cmd={engine}", f"name={name}")]
    return [str(fastchess.absolute()), *engines, *settings.split()]


def seconds_of(command: Sequence[str], folder: str) -> float:
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fastchess", type=Path, help="the path of its program")
    parser.add_argument("--engine", default=installed("stockfish"))
    parser.add_argument("--depth", type=int, default=2)
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    match = (options.engine, options.depth, options.pairs, options.jobs)
    commands = (our_command(*match), peer_command(options.fastchess, *match))
    with TemporaryDirectory() as folder:
        fens = (opening(None, _OPENING_PLIES, seed).fen() for seed in range(options.pairs))
        Path(folder, "book.epd").write_text("\n".join(fens) + "\n")
        rounds = [[seconds_of(command, folder) for command in commands] for _ in range(options.rounds)]
    ours, theirs = (2 * options.pairs / min(seconds) for seconds in zip(*rounds, strict=True))
    print(f"games a second: ours {ours:.1f}, fastchess {theirs:.1f}, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
