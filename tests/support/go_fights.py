"""Fights whose outcome is settled whoever moves first, on 13x13 boards whose lower rows are still open."""

from typing import NamedTuple

import numpy as np

from engine.go.playouts.odds import policy_of
from engine.go.playouts.policy_games import PolicyGames, play_policy_games
from engine.go.rules.board import BLACK, point_at
from engine.go.rules.state import GameState
from engine.kernels.jit import compiled
from tests.support.go import rows

# Eye spaces in a white wall. An X is a black stone inside.
LIVING_SPACES = ["....", "...|.OO", "..O|O..", ".....", "...|.O.", "....|O.OO", "...|...", "....|..OO"]
DEAD_SPACES = ["..|..", ".X.", "X.|.O", ".X.|O.O", ".X.|..O", "O.O|.X.|O.O", "..O|.X.|O.O"]


class Fight(NamedTuple):
    text: str
    lives: dict  # For a stone of each chain that is at stake.


def _open_below(lines):
    return " ".join([*map("".join, lines), *["." * 13] * (13 - len(lines))])


def eye_fight(space, outside_liberties):
    grid = np.array([list(row) for row in ["XXXXXXXXXXX.X", *["XXOOOOOOOXXXX"] * 5, "XXXXXXXXXXX.X", "X" * 13]])
    for row, line in enumerate(space.split("|")):
        grid[2 + row, 3 : 3 + len(line)] = list(line)
    grid[0, 3 : 3 + outside_liberties] = "."
    return Fight(_open_below(grid), {(2, 3): space in LIVING_SPACES})


def race(black, white, shared):
    """Two chains without eyes, with so many outside liberties each."""
    grid = np.array([list(row) for row in [*["OOOOOXXOXXXXX"] * 7, *["OOOOOOXXXXXXX"] * 2]])
    grid[6, 6] = "O"
    grid[:black, 4] = grid[:white, 8] = grid[:shared, 6] = grid[[1, 3], 1] = grid[[1, 3], 11] = "."
    lead = max(shared, 1)
    return Fight(_open_below(grid), {(1, 6): white - black < lead, (1, 8): black - white < lead})


def corner_fight(text, lives):
    """Put a drawn 7x7 position at the top left, with each side's wall running on from its last column and row."""
    lines = [line + line[-1].replace(".", "O") * 6 for line in text.split()]
    return Fight(_open_below([*lines, lines[-1]]), lives)


FIGHTS = {
    "living eye spaces": [eye_fight(space, outside) for space in LIVING_SPACES for outside in (0, 2)],
    "dead eye spaces": [eye_fight(space, outside) for space in DEAD_SPACES for outside in (0, 2)],
    "races won by a move": [
        race(short + max(shared, 1), short, shared) for shared in (0, 1, 2) for short in (2, 3, 4) if short + shared < 6
    ],
    "races that end in seki": [race(*counts) for counts in ((2, 2, 2), (3, 2, 3), (0, 0, 3), (2, 2, 3), (1, 3, 4))],
    "sekis between walls": [
        corner_fight(".XXOOO. O.OXXO. OOOXOOO XXXXO.. .X.XOOO XXXXOOO XXXXOOO", {(1, 2): True, (2, 1): True})
    ],
    "sekis between big eyes": [
        Fight(
            _open_below([".O.X.O.X.OXXX", "XXXXXOOOOOX.X", "OOOOOXXXXXXXX", "O.O.OXXXXXX.X", "OOOOOXXXXXXXX"]),
            {(2, 1): True, (2, 6): True},
        )
    ],
}


def share_judged_right(fights, weights, playouts):
    """Each side moves first in half of a fight's playouts."""
    games, policy, verdicts = PolicyGames(games=1), policy_of(weights), []
    for number, fight in enumerate(fights):
        states = [GameState(board=rows(fight.text, side, ko_rule=True)) for side in "XO"]
        colours = {point_at(*at): 1 if states[0].board.stone[point_at(*at)] == BLACK else -1 for at in fight.lives}
        for seed in range(playouts):
            compiled(play_policy_games)(games, states[seed % 2], policy, policy, number * playouts + seed)
            found = [games.playout.owner[point] == colour for point, colour in colours.items()]
            verdicts.append(found == list(fight.lives.values()))
    return np.mean(verdicts)
