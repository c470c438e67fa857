"""The static player: it scores each move by its weights, looks no further, and plays the best."""

from ctypes import Structure

from engine.go.board import PASS, Board
from engine.go.duty import BARRED, LAST_RESORT, OPTIONAL, is_worth_a_look, standing_of
from engine.go.effects import Effect, find_effect
from engine.go.genes import PASS_SCORE
from engine.go.ladders import walks_into_ladder
from engine.go.strategy import note_strategy
from engine.go.survey import Survey, survey_position
from engine.go.tactics import note_fate, note_tactics
from engine.go.tally import Table, Tally
from engine.kernels.jit import inlined, kernel, struct

NEVER = -(1 << 62)
_TIE_BREAKS = 512
_LAST_RESORT_PENALTY = 1 << 40  # More than any score.


@struct
class Mind(Structure):
    """The static player's working space, for one board size."""

    survey: Survey
    effect: Effect
    tally: Tally


@kernel
def static_move(mind: Mind, board: Board, table: Table) -> int:
    """Return the best move or PASS. Only the position matters, not how the game came to it."""
    mind.tally.table = table
    survey_position(mind.survey, board)
    best, best_rank = PASS, NEVER
    for slot in range(board.empty_count):
        rank = rank_move(mind, board, board.empties[slot], best_rank)
        if rank > best_rank:
            best, best_rank = board.empties[slot], rank
    return best


@inlined
def rank_move(mind: Mind, board: Board, point: int, to_beat: int) -> int:
    """Return a number that orders the moves of a surveyed position, or NEVER. It is exact if above `to_beat`."""
    survey, effect, tally = mind.survey, mind.effect, mind.tally
    if not is_worth_a_look(survey, board, point):
        return NEVER
    to_match = to_beat // _TIE_BREAKS
    score_move(mind, board, point, to_match)
    if tally.score < to_match:
        return NEVER
    standing = standing_of(survey, board, effect)
    if standing == BARRED or (standing == OPTIONAL and tally.score <= tally.table.weights[PASS_SCORE]):
        return NEVER
    score = tally.score - _LAST_RESORT_PENALTY * (standing == LAST_RESORT)
    return score * _TIE_BREAKS + _tie_break(board, point)


@inlined
def score_move(mind: Mind, board: Board, point: int, to_match: int) -> None:
    """Find a legal move's effect and tally its score, which is exact if it comes to `to_match`."""
    survey, effect, tally = mind.survey, mind.effect, mind.tally
    find_effect(effect, survey, board, point)
    tally.score = 0
    note_strategy(tally, survey, board, point)
    note_tactics(tally, survey, board, effect)
    note_fate(tally, effect, _is_laddered(mind, board, to_match))


@inlined
def _is_laddered(mind: Mind, board: Board, to_match: int) -> bool:
    """Reading a ladder is dear, so it is left out when neither answer would bring the score to `to_match`."""
    survey, effect, tally = mind.survey, mind.effect, mind.tally
    if effect.liberties.count != 2 or effect.captured:
        return False
    if not tally.is_itemised:
        before, best = tally.score, NEVER
        for laddered in (False, True):
            note_fate(tally, effect, laddered)
            best, tally.score = max(best, tally.score), before
        if best < to_match:
            return False
    return walks_into_ladder(survey.ladder, board, effect.point, effect.liberties.points[0], effect.liberties.points[1])


@kernel
def _tie_break(board: Board, point: int) -> int:
    """Give each point its own number, in a scattered order that changes from move to move."""
    return (point * 197 + board.empty_count * 317) % _TIE_BREAKS
