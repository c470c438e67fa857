"""Breakthrough's exported bot, on the clock, against a plain Monte Carlo tree search on the same rules.

python -m benchmarks.turn_bot BOT.py [--ms 100] [--pairs 50]

The bot runs with --loop in a Python that can import no package. Run it on a quiet machine.
"""

import argparse
import math
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from engine.game import Results, Setup
from engine.user_code import import_source
from evolve.stats.pairs import MatchScore

_EXAMPLE = Path(__file__).parents[1] / "examples" / "breakthrough"
_PYTHON = [sys.executable, "-I", "-S"]
_OPENING_MOVES = 4


@dataclass
class Node:
    state: Any
    move: Any
    mover: int
    untried: list[Any]
    children: list["Node"] = field(default_factory=list)
    visits: int = 0
    wins: float = 0  # The mover's.


def uct_move(game: Any, state: Any, seconds: float, exploration: float, rng: Random) -> Any:
    """UCT with uniform playouts. Its clock is CPU time, so a busy machine takes nothing from it."""
    root, deadline = Node(state, None, 0, game.moves(state)), time.process_time() + seconds
    while time.process_time() < deadline:
        path = [node := root]
        while node.children and not node.untried:
            reach = exploration * math.sqrt(math.log(node.visits))
            path.append(node := max(node.children, key=lambda n: n.wins / n.visits + reach / math.sqrt(n.visits)))
        if node.untried:
            move = node.untried.pop(rng.randrange(len(node.untried)))
            reached = game.after(node.state, move)
            path.append(
                Node(reached, move, game.to_move(node.state), [] if game.scores(reached) else game.moves(reached))
            )
            node.children.append(path[-1])
        reached = path[-1].state
        while not (scores := game.scores(reached)):
            reached = game.after(reached, rng.choice(game.moves(reached)))
        for node in path:
            node.visits, node.wins = node.visits + 1, node.wins + scores[node.mover]
    return max(root.children, key=lambda node: node.visits).move


def play(game: Any, options: argparse.Namespace, seed: int, seat: int, turns: list[float]) -> float:
    """Return the first seat's lead, and add the bot's times to `turns`. Its first turn includes starting Python."""
    rng, state, unsent = Random(seed), game.start(), list[str]()
    command, bot = [*_PYTHON, options.bot, "--loop", "--ms", str(options.ms)], None
    while not (scores := game.scores(state)):
        if bot is None and len(unsent) < _OPENING_MOVES:
            move = rng.choice(game.moves(state))
        elif game.to_move(state) != seat:
            move = uct_move(game, state, options.ms / 1000, options.exploration, rng)
        else:
            began = time.perf_counter()
            bot = bot or subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            assert bot.stdout
            print(*unsent, file=bot.stdin, flush=True)
            name = bot.stdout.readline().strip()
            turns.append(time.perf_counter() - began)
            (move,) = [move for move in game.moves(state) if game.move_name(move) == name]
            state, unsent = game.after(state, move), []
            continue
        state, unsent = game.after(state, move), [*unsent, game.move_name(move)]
    if bot:
        bot.communicate()
    return float(scores[0] - scores[1])


def start_up_seconds(bot: str) -> float:
    began = time.perf_counter()
    subprocess.run([*_PYTHON, bot, "--depth", "1", "b2b3"], check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot")
    parser.add_argument("--ms", type=int, default=100)
    parser.add_argument("--pairs", type=int, default=50)
    parser.add_argument("--exploration", type=float, default=0.7, help="UCT's constant")
    options = parser.parse_args()
    game, turns = import_source("breakthrough.py", _EXAMPLE).Breakthrough(Setup()), list[float]()
    print(f"{len(Path(options.bot).read_text(encoding='utf-8')):,} characters")
    print(
        f"From its start to its first move: {statistics.median(start_up_seconds(options.bot) for _ in range(11)):.3f} s"
    )
    leads = [play(game, options, seed, seat, turns) for seed in range(options.pairs) for seat in (0, 1)]
    match = MatchScore.of(Results.from_leads(leads, [False] * len(leads)).odds)
    print(f"It won {match.wins} of {match.games} games: Elo {match.elo}")
    print(f"The slowest of its {len(turns):,} turns took {1000 * max(turns):.1f} ms")


if __name__ == "__main__":
    main()
