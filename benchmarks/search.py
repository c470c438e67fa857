"""The whole search's playouts a CPU-second beside Pachi's, and the time and memory of a contest move."""

import argparse
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engine.go.formats.contest import format_position
from engine.go.genes import GO_GENES
from engine.go.rules.board import empty_board
from engine.go.search.searcher import Searcher, SearchRequest
from engine.weights import read_weights, shipped_champion

PLAYOUTS = 20_000


def ours(size: int) -> float:
    searcher = Searcher(read_weights(shipped_champion("go")).weights_for("go", GO_GENES), size)
    request = SearchRequest(empty_board(size), 7.5)
    searcher.search(request, 1)
    began = time.process_time()
    return searcher.search(request, PLAYOUTS).playouts / (time.process_time() - began)


def pachi(program: Path, size: int) -> float:
    """Pachi's own figure, which leaves out its start-up and counts a search that stops early."""
    script = f"boardsize {size}\nclear_board\nkomi 7.5\ngenmove b\nquit\n"
    command = [str(program), "-t", f"={PLAYOUTS}", "threads=1"]
    done = subprocess.run(command, input=script, text=True, capture_output=True, check=True, cwd=program.parent)
    return float(re.findall(r"\((\d+) games/s", done.stderr)[-1])


def contest_move(cache: str, threads: int = 1) -> float:
    """Time the whole process on the empty board, where playouts are longest."""
    command, began = [sys.executable, "-m", "engine", "go", "--threads", str(threads)], time.perf_counter()
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
    subprocess.run(
        command, input=format_position(empty_board(19)).encode(), capture_output=True, check=True, env=environment
    )
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pachi", type=Path, help="the path of a Pachi program without a network")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        cold, warm, shared = contest_move(cache), contest_move(cache), contest_move(cache, threads=2)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"A contest move: {cold:.1f} s cold, {warm:.1f} s warm, {shared:.1f} s on two threads; {peak:.0f} MB at most")
    for size in (9, 19):
        rounds = [
            (ours(size), pachi(options.pachi.resolve(), size) if options.pachi else 0) for _ in range(options.repeats)
        ]
        rate, peer = map(statistics.median, zip(*rounds, strict=True))
        beside = f"Pachi {peer:,.0f}; ours is {rate / peer:.2f} times" if peer else "for Pachi's, give --pachi PATH"
        print(f"{size}x{size}: {rate:,.0f} playouts a second; {beside}")


if __name__ == "__main__":
    main()
