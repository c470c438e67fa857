"""The move filter: which moves the static player may choose, whatever its weights. It makes games finish."""

from engine.go.rules.board import BLACK, NOWHERE, Board, are_adjacent, is_enclosed
from engine.go.rules.moves import black_lead, is_eye, is_legal
from engine.go.tactics.analysis import Analysis, estimated_lead
from engine.go.tactics.effects import Effect
from engine.go.tactics.life import ENCLOSED, SECURE
from engine.go.tactics.sacrifices import FUTILE, sacrifice_class
from engine.kernels.jit import kernel

BARRED = 0
LAST_RESORT = 1  # Played only instead of a pass.
OPTIONAL = 2  # Played only if it scores more than a pass.
USEFUL = 3  # The player doesn't pass while there is one.


@kernel
def is_candidate(analysis: Analysis, board: Board, point: int) -> bool:
    """Is an empty point legal, no own eye, and not on ground whose fate is sealed?"""
    if analysis.own.life.status[point] == SECURE or analysis.enemy.life.status[point] >= SECURE:
        return False
    return is_legal(board, point) and not is_eye(board, point, board.to_move)


@kernel
def move_class_of(analysis: Analysis, board: Board, effect: Effect) -> int:
    """Return the class of a move that `is_candidate`."""
    if effect.takes_ko:
        if not board.has_ko_rule:
            return _class_of_draw_offer(analysis, board)
        # Two players who answer each ko with another go round for ever.
        return LAST_RESORT if board.ko != NOWHERE and not effect.rescued else USEFUL
    if effect.liberties.count == 1 and effect.captured == 0:
        may_kill = effect.enemies.count > 0 and sacrifice_class(board, effect.point) != FUTILE
        return USEFUL if may_kill and not sends_two_for_one(board, effect) else BARRED
    at_home = analysis.own.life.status[effect.point] == ENCLOSED
    # A chain short of liberties may have to connect at home before it can close in on dead stones.
    relieves = effect.friends.count > 1 and effect.fewest_liberties < min(effect.liberties.count, 3)
    return OPTIONAL if at_home and not (relieves or effect.stones_in_atari) else USEFUL


@kernel
def _class_of_draw_offer(analysis: Analysis, board: Board) -> int:
    """Without a ko rule, the enemy may take the ko straight back and so draw the game."""
    lead = black_lead(board, analysis.flood)
    if (lead if board.to_move == BLACK else -lead) > 0:
        return BARRED
    # Ahead only once the dead stones are gone, the player can't afford to pass.
    return LAST_RESORT if estimated_lead(analysis, board) > 0 else USEFUL


@kernel
def sends_two_for_one(board: Board, effect: Effect) -> bool:
    """Would the enemy capture two stones with one, whose recapture brings back this very board?"""
    liberty = effect.liberties.points[0]
    is_self_atari = effect.size == 2 and effect.liberties.count == 1 and effect.captured == 0
    return is_self_atari and not are_adjacent(liberty, effect.point) and is_enclosed(board, liberty, board.to_move)
