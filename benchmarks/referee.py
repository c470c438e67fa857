"""The games a second of `evolve match`, beside a bare loop over the same referee and bot, on as many processes.

python -m benchmarks.referee "python3 -S referee.py" ./bot --seats 3

Run it in the bot's folder, on a quiet machine. Starting the command is timed apart, by a match of one pair.
With --job, our players are builds of that job's source, each in a folder of its own, as in training.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from evolve.games.seats import rotations
from evolve.stats.seeds import Seeds, Stream

SEED = 1  # Both sides play the same games.


def bare_game(options: argparse.Namespace, seed: int) -> None:
    players = [word for seat in range(options.seats) for word in (f"-p{seat + 1}", options.bot)]
    command = [*shlex.split(options.referee), *players, "-d", f"seed={seed}"]
    subprocess.run(command, capture_output=True, check=True)


def bare_old_game(options: argparse.Namespace, seed: int) -> None:
    """It has no deadlines, and throws away what the programs log."""
    pipe, commands = subprocess.PIPE, [options.referee, *[options.bot] * options.seats]
    programs = [subprocess.Popen(shlex.split(c), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) for c in commands]
    (to_referee, referee), *bots = [(one.stdin, one.stdout) for one in programs if one.stdin and one.stdout]
    to_referee.write(b"###Seed %d\n###Start %d\n" % (seed, options.seats))
    to_referee.flush()
    while not (line := referee.readline()).startswith(b"###End"):
        if line.startswith(b"###Input"):
            listener = bots[int(line.split()[1])][0]
        elif line.startswith(b"###Output"):
            to_bot, bot = bots[int(line.split()[1])]
            to_bot.flush()
            to_referee.writelines([bot.readline() for _ in range(int(line.split()[2]))])
            to_referee.flush()
        else:
            assert line, "the referee ended early"
            listener.write(line)
    for program in programs:
        program.kill()
        program.wait()


def bare_loop(options: argparse.Namespace, seeds: list[int]) -> None:
    with ProcessPoolExecutor(options.jobs) as pool:
        list(pool.map(partial(bare_old_game if options.old_mode else bare_game, options), seeds, chunksize=2))


def our_match(options: argparse.Namespace, job: Path, pairs: int) -> None:
    players = ["defaults" if options.job else f"bot:{options.bot}"] * 2
    command = ["match", *players, "--job", options.job or str(job), "--set", f"seed={SEED}"]
    command += ["--pairs", str(pairs), "--jobs", str(options.jobs)]
    subprocess.run([sys.executable, "-m", "evolve", *command], capture_output=True, check=True)


def seconds(work: Callable[[], None]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("referee")
    parser.add_argument("bot")
    for flag, default in {"--seats": 2, "--pairs": 200, "--jobs": 2, "--rounds": 3}.items():
        parser.add_argument(flag, type=int, default=default)
    parser.add_argument("--old-mode", action="store_true")
    parser.add_argument("--job", help="a job of the same referee and bot")
    options = parser.parse_args()
    a_pair = 2 * rotations(options.seats)
    seeds = [seed % 2**31 for seed in Seeds(SEED).take(Stream.MATCH, options.pairs)[1:] for _ in range(a_pair)]
    settings = {"command": options.referee, "seats": options.seats, "old_mode": options.old_mode}
    with tempfile.NamedTemporaryFile("w", suffix=".yaml", dir=".") as file:
        print(json.dumps({"game": "referee", "options": settings}), file=file, flush=True)
        print("games a second: ours  bare  ratio  our start, in seconds")
        for _ in range(options.rounds):
            start, whole = (seconds(partial(our_match, options, Path(file.name), n)) for n in (1, options.pairs))
            ours, bare = len(seeds) / (whole - start), len(seeds) / seconds(partial(bare_loop, options, seeds))
            print(f"{ours:20.1f} {bare:5.1f} {ours / bare:6.3f} {start:6.1f}")


if __name__ == "__main__":
    main()
