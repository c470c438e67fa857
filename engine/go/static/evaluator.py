"""The static player: it scores each move by its weights, looks no further, and plays the best."""

from ctypes import Structure

from engine.go.genes.static import PASS_SCORE
from engine.go.rules.board import PASS, Board
from engine.go.static.move_filter import BARRED, LAST_RESORT, OPTIONAL, is_candidate, move_class_of
from engine.go.static.score import Score, StaticWeights
from engine.go.static.strategic_features import add_strategic_features
from engine.go.static.tactical_features import add_ladder_features, add_tactical_features
from engine.go.tactics.analysis import Analysis, analyse_position
from engine.go.tactics.effects import Effect, find_effect
from engine.go.tactics.ladders import walks_into_ladder
from engine.kernels.jit import inlined, kernel, struct

NEVER = -(1 << 62)
_TIE_BREAKS = 512
_LAST_RESORT_PENALTY = 1 << 40  # More than any score.


@struct
class Evaluator(Structure):
    """The static player's working space, for one board size."""

    analysis: Analysis
    effect: Effect
    score: Score


@kernel
def static_move(evaluator: Evaluator, board: Board, weights: StaticWeights) -> int:
    """Return the best move or PASS. Only the position matters, not how the game came to it."""
    evaluator.score.weights = weights
    analyse_position(evaluator.analysis, board)
    best, best_rank = PASS, NEVER
    for slot in range(board.empty_count):
        rank = rank_move(evaluator, board, board.empties[slot], best_rank)
        if rank > best_rank:
            best, best_rank = board.empties[slot], rank
    return best


@inlined
def rank_move(evaluator: Evaluator, board: Board, point: int, to_beat: int) -> int:
    """Return a number that orders the moves of an analysed position, or NEVER. It is exact if above `to_beat`."""
    analysis, effect, score = evaluator.analysis, evaluator.effect, evaluator.score
    if not is_candidate(analysis, board, point):
        return NEVER
    to_match = to_beat // _TIE_BREAKS
    score_move(evaluator, board, point, to_match)
    if score.total < to_match:
        return NEVER
    move_class = move_class_of(analysis, board, effect)
    if move_class == BARRED or (move_class == OPTIONAL and score.total <= score.weights.values[PASS_SCORE]):
        return NEVER
    total = score.total - _LAST_RESORT_PENALTY * (move_class == LAST_RESORT)
    return total * _TIE_BREAKS + _tie_break(board, point)


@inlined
def score_move(evaluator: Evaluator, board: Board, point: int, to_match: int) -> None:
    """Find a legal move's effect and add up its score, which is exact if it comes to `to_match`."""
    analysis, effect, score = evaluator.analysis, evaluator.effect, evaluator.score
    find_effect(effect, analysis, board, point)
    score.total = score.feature_count = 0
    add_strategic_features(score, analysis, board, point)
    add_tactical_features(score, analysis, board, effect)
    add_ladder_features(score, effect, _is_laddered(evaluator, board, to_match))


@inlined
def _is_laddered(evaluator: Evaluator, board: Board, to_match: int) -> bool:
    """Reading a ladder is slow, so it is left out when neither answer would bring the score to `to_match`."""
    analysis, effect, score = evaluator.analysis, evaluator.effect, evaluator.score
    if effect.liberties.count != 2 or effect.captured:
        return False
    if not score.is_itemised:
        before, best = score.total, NEVER
        for laddered in (False, True):
            add_ladder_features(score, effect, laddered)
            best, score.total = max(best, score.total), before
        if best < to_match:
            return False
    return walks_into_ladder(
        analysis.ladder, board, effect.point, effect.liberties.points[0], effect.liberties.points[1]
    )


@kernel
def _tie_break(board: Board, point: int) -> int:
    """Give each point its own number, in a scattered order that changes from move to move."""
    return (point * 197 + board.empty_count * 317) % _TIE_BREAKS
