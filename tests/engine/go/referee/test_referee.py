"""How a game with a GTP engine is counted when the two sides disagree on the dead stones."""

import pytest

from engine.go.referee.contestants import GtpEngine
from engine.go.referee.referee import referee
from engine.go.rules.board import PASS, point_at
from engine.go.rules.state import GameState
from tests.support.go import rows

BOARD = "...XO.. ...XO.. .O.XO.. ...XO.. ...XO.. ...XO.. ...XO.."
LONE_STONE, BLACK_WALL = {point_at(3, 2)}, {point_at(1, 4)}


class Passer(GtpEngine):
    """It names these stones as dead, and passes, but for the moves that it has to clean up with."""

    def __init__(self, dead, cleanup=()):
        self.dead, self.cleanup, self.moves = dead, cleanup, []

    def move(self, state, seen):
        return self.moves.pop() if self.moves else PASS

    def dead_stones(self, state):
        return self.dead

    def start_cleanup(self):
        self.moves = [point_at(*place) for place in self.cleanup]


@pytest.mark.parametrize(
    ("black", "white", "moves"),
    [
        (Passer(LONE_STONE), Passer(LONE_STONE), 2),
        (Passer(LONE_STONE, [(2, 2), (4, 2), (3, 1), (3, 3)]), Passer(set()), 11),
        (Passer(LONE_STONE), Passer(None), 4),
        (Passer(LONE_STONE), Passer(BLACK_WALL), 4),
    ],
    ids=["they agree", "play goes on", "one has no opinion", "the champion judges"],
)
def test_a_won_game_is_not_lost_to_a_dispute(black, white, moves):
    state = GameState(start=rows(BOARD, ko_rule=True))
    assert referee(state, [black, white], 1, 0.5).lead == 28 - 21 - 0.5
    assert state.move_count == moves
