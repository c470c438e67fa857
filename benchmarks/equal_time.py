"""Go games on 19x19 against a GTP engine, with the CPU time that each side takes.

The players swap colours on each opening. The openings make the games distinct, since the engine may get the same {seed}
in all of them. Games are numbered, so that a long match can be played in parts.
"""

import argparse
from pathlib import Path

from benchmarks.peers import cpu_seconds, seconds_a_game
from engine.game import Pairing, Setup
from engine.go.game import GoGame
from evolve.jobs.players import find_player, find_program

_SEEDS_A_MATCH = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", help="such as champion,playouts=7000")
    parser.add_argument("opponent", help="gtp:COMMAND")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--skip", type=int, default=0, help="leave out the first games, to go on with a long match")
    parser.add_argument("--out", type=Path, help="a folder for the games, as SGF")
    options = parser.parse_args()
    game = GoGame(Setup({"move_seconds": 600}))
    ours, theirs = find_player(options.player, game, game.genes, Path()).player, find_program(options.opponent, game)
    wins, began = [], cpu_seconds()
    for number in range(options.skip, options.games):
        pair, seat = divmod(number, 2)
        players = (theirs, ours) if seat else (ours, theirs)
        results = game.record([Pairing(players, options.seed * _SEEDS_A_MATCH + pair)])
        wins.append(results.odds[0, seat, 0] == 1)
        if options.out:
            options.out.mkdir(parents=True, exist_ok=True)
            (options.out / f"{number + 1}.sgf").write_text(results.records[0].text, encoding="utf-8")
        seconds = seconds_a_game(began, len(wins), places=0)
        print(f"game {number + 1}: won {sum(wins)} of {len(wins)}; CPU-seconds a game {seconds}", flush=True)


if __name__ == "__main__":
    main()
