"""The static player: it scores each move by its weights, looks no further, and plays the best."""

from ctypes import Structure

from engine.go.board import PASS, Board
from engine.go.duty import BARRED, LAST_RESORT, OPTIONAL, is_worth_a_look, standing_of
from engine.go.effects import Effect, find_effect
from engine.go.genes import PASS_SCORE
from engine.go.strategy import note_strategy
from engine.go.survey import Survey, survey_position
from engine.go.tactics import note_tactics
from engine.go.terms import Table, Terms, total_score
from engine.jit import kernel, struct

NEVER = -(1 << 62)
_LAST_RESORT_PENALTY = 1 << 40  # More than any score.


@struct
class Mind(Structure):
    """The static player's working space, for one board size."""

    survey: Survey
    effect: Effect
    terms: Terms


@kernel
def static_move(mind: Mind, board: Board, table: Table) -> int:
    """Return the best move or PASS. Only the position matters, not how the game came to it."""
    survey_position(mind.survey, board)
    best, best_rank = PASS, NEVER
    for slot in range(board.empty_count):
        rank = rank_move(mind, board, table, board.empties[slot])
        if rank > best_rank:
            best, best_rank = board.empties[slot], rank
    return best


@kernel
def rank_move(mind: Mind, board: Board, table: Table, point: int) -> int:
    """Return a number that orders the moves of a surveyed position, or NEVER. Leave its terms in `mind`."""
    if not is_worth_a_look(mind.survey, board, point):
        return NEVER
    find_effect(mind.effect, mind.survey, board, point)
    standing = standing_of(mind.survey, board, mind.effect)
    mind.terms.count = 0
    note_tactics(mind.terms, mind.survey, board, mind.effect)
    note_strategy(mind.terms, mind.survey, board, point)
    score = total_score(mind.terms, table)
    if standing == BARRED or (standing == OPTIONAL and score <= table.weights[PASS_SCORE]):
        return NEVER
    if standing == LAST_RESORT:
        score -= _LAST_RESORT_PENALTY
    return score * 512 + _tie_break(board, point)


@kernel
def _tie_break(board: Board, point: int) -> int:
    """Give each point its own number below 512, in a scattered order that changes from move to move."""
    return (point * 197 + board.empty_count * 317) & 511
