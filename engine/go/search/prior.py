"""The prior: how promising each move looks before any playout.

A move's rating has an evolved part, which is its static score with the search's bonuses, and a learnt part, which is a
sum of cells of the prior's tables. Its prior is a softmax of the ratings, in which every 100 doubles it.
"""

from ctypes import Structure, c_double, c_float, c_int16, c_int32
from typing import Annotated

from engine.genes import Weights
from engine.go.critic.doubts import Doubts, find_doubts, forecast_cells
from engine.go.critic.forecast import Critic, forecast, set_tables
from engine.go.genes import load_tables
from engine.go.genes.prior import (
    BOARD_POINT,
    BOTH_DISTANCES,
    DISTANCES,
    FAR_FROM_LAST_MOVE,
    FEATURES,
    FEATURES_BY_SHAPE,
    LARGE_PATTERN,
    LINES,
    MOVE_DISTANCE,
    NEAR_LAST_MOVE,
    NO_LAST_MOVE,
    PHASE_ENDS,
    PRIOR_CELLS,
    PRIOR_TABLES,
    SAME_FIGHT,
    STATIC_SCALE,
)
from engine.go.genes.search import BY_CONTACT, BY_KIND, BY_LAST, BY_LINE, BY_OWN_LAST
from engine.go.genes.static import PATTERN, PATTERN_END
from engine.go.rules.board import (
    CORNER_BITS,
    MAX_SIZE,
    NOWHERE,
    PASS,
    SIDE_BITS,
    SIDES,
    STRIDE,
    Board,
    PointBytes,
    matching,
    opponent,
)
from engine.go.search.constants import FOCUS_ENDS, Constants, constants_of, prior_weights_of
from engine.go.static.evaluator import NEVER, Evaluator, score_move
from engine.go.static.move_filter import BARRED, OPTIONAL, is_candidate, move_class_of, sends_two_for_one
from engine.go.static.score import MOST_FEATURES
from engine.go.tactics.analysis import analyse_position
from engine.go.tactics.large_patterns import MOST_PATTERNS, LargePatterns, find_patterns, point_distance, view_board
from engine.go.tactics.patterns import pattern_at
from engine.kernels.jit import kernel, prefetch, struct

MOST_MOVES = MAX_SIZE * MAX_SIZE
MOST_ENTRIES = MOST_MOVES * (3 * MOST_FEATURES + MOST_PATTERNS + 9)
_NEAR = 7  # A distance.


@struct
class RatedMoves(Structure):
    """The moves that a search would try, each with its learnt features as a sparse row."""

    count: int
    has_work: bool  # Some move is neither a self-atari nor inside the player's own territory.
    points: Annotated[list[int], c_int16 * MOST_MOVES]
    takes_ko: PointBytes
    ratings: Annotated[list[float], c_double * MOST_MOVES]
    evolved_parts: Annotated[list[float], c_double * MOST_MOVES]
    entry_count: int
    row_ends: Annotated[list[int], c_int32 * MOST_MOVES]
    cells: Annotated[list[int], c_int32 * MOST_ENTRIES]
    amounts: Annotated[list[float], c_float * MOST_ENTRIES]


@struct
class Prior(Structure):
    """`set_weights` prepares it for one size of board. `rate_moves` leaves its result in `moves`."""

    evaluator: Evaluator
    constants: Constants
    tables: Annotated[list[int], c_int16 * PRIOR_CELLS]
    allows_cycles: bool  # Under contest rules, a cycle is a way to draw.
    patterns: LargePatterns
    critic: Critic
    lead: float  # The critic's forecast for the side to move, or 0 if it is untrained.
    doubts: Doubts
    moves: RatedMoves


def set_weights(prior: Prior, weights: Weights, size: int) -> None:
    prior.evaluator.score.weights, prior.evaluator.score.is_itemised = prior_weights_of(weights), True
    prior.constants = constants_of(weights, size)
    load_tables(prior.tables, weights, PRIOR_TABLES)
    set_tables(prior.critic, weights)


@kernel
def rate_moves(prior: Prior, board: Board, last: int, own_last: int) -> None:
    """Rate the moves that pass the move filter. PASS stands for an earlier move that is unknown."""
    evaluator, moves = prior.evaluator, prior.moves
    analysis, effect = evaluator.analysis, evaluator.effect
    analyse_position(analysis, board)
    view_board(prior.patterns, board)
    if prior.critic.is_trained:
        prior.lead = forecast(prior.critic, analysis, board)
        find_doubts(prior.doubts, prior.critic.scene, analysis.diffusion, board)
    moves.count, moves.entry_count, moves.has_work = 0, 0, False
    for slot in range(board.empty_count):
        point = board.empties[slot]
        if not is_candidate(analysis, board, point):
            continue
        find_patterns(prior.patterns, point, last)
        for place in range(MOST_PATTERNS):
            prefetch(prior.tables, LARGE_PATTERN + prior.patterns.cells[place])
        score_move(evaluator, board, point, NEVER)
        move_class = move_class_of(analysis, board, effect)
        if move_class != BARRED or (prior.allows_cycles and sends_two_for_one(board, effect)):
            _add_move(prior, board, move_class, last, own_last)
            moves.has_work |= move_class != OPTIONAL and effect.liberties.count > 1


@kernel
def _add_move(prior: Prior, board: Board, move_class: int, last: int, own_last: int) -> None:
    evaluator, constants, moves = prior.evaluator, prior.constants, prior.moves
    point = evaluator.effect.point
    score = evaluator.score.total + _for_kind(constants, evaluator, move_class) + _for_place(constants, board, point)
    rating = (score + _for_nearness(constants, point, last, own_last)) * constants.rating_scale
    rating += constants.last_focus * _focus(point, last) + constants.own_last_focus * _focus(point, own_last)
    moves.points[moves.count], moves.takes_ko[moves.count] = point, evaluator.effect.takes_ko
    moves.ratings[moves.count] = moves.evolved_parts[moves.count] = rating
    _list_learnt_features(prior, board, point, last, own_last)
    moves.row_ends[moves.count] = moves.entry_count
    moves.count += 1


@kernel
def _list_learnt_features(prior: Prior, board: Board, point: int, last: int, own_last: int) -> None:
    moves, score, relation = prior.moves, prior.evaluator.score, _relation(board, point, last)
    _add_entry(prior, STATIC_SCALE + relation, moves.evolved_parts[moves.count] / 100)
    by_shape = FEATURES_BY_SHAPE + pattern_at(board, point) * PATTERN
    for place in range(score.feature_count):
        gene, amount = score.genes[place], float(score.amounts[place])
        if gene < PATTERN_END:  # A newer feature counts only in the evolved part.
            _add_entry(prior, FEATURES + gene, amount)
            _add_entry(prior, FEATURES + (1 + relation) * PATTERN_END + gene, amount)
        if gene < PATTERN:
            _add_entry(prior, by_shape + gene, amount)
    distance, own_distance = _distance_class(point, last), _distance_class(point, own_last)
    _add_entry(prior, MOVE_DISTANCE + distance, 1.0)
    _add_entry(prior, MOVE_DISTANCE + DISTANCES + own_distance, 1.0)
    _add_entry(prior, BOTH_DISTANCES + distance * DISTANCES + own_distance, 1.0)
    _add_entry(prior, BOARD_POINT + _point_class(board, point), 1.0)
    for place in range(prior.patterns.count):
        _add_entry(prior, LARGE_PATTERN + prior.patterns.cells[place], 1.0)
    if prior.critic.is_trained:
        for cell in forecast_cells(prior.doubts, prior.critic.scene, board, point, last != PASS):
            _add_entry(prior, cell, 1.0)


@kernel
def _add_entry(prior: Prior, cell: int, amount: float) -> None:
    moves = prior.moves
    moves.cells[moves.entry_count], moves.amounts[moves.entry_count] = cell, amount
    moves.ratings[moves.count] += prior.tables[cell] * moves.amounts[moves.entry_count]
    moves.entry_count += 1


@kernel
def _relation(board: Board, point: int, last: int) -> int:
    """A move is in the same fight if it is next to the last one, or touches its chain or a chain beside it."""
    if last == PASS:
        return NO_LAST_MOVE
    distance, touches = point_distance(point, last), False
    for step in SIDES:
        chain = board.chain[point + step]
        if chain != NOWHERE:
            touches |= chain == board.chain[last]
            for other_step in SIDES:
                touches |= chain == board.chain[last + other_step]
    return SAME_FIGHT if touches or distance <= 3 else NEAR_LAST_MOVE if distance <= _NEAR else FAR_FROM_LAST_MOVE


@kernel
def _distance_class(point: int, earlier: int) -> int:
    return 0 if earlier == PASS else min(max(point_distance(point, earlier), 1), DISTANCES - 1)


@kernel
def _point_class(board: Board, point: int) -> int:
    points, phase = board.size * board.size, 0
    for percent in PHASE_ENDS:
        phase += (points - board.empty_count) * 100 >= points * percent
    row, column = divmod(point, STRIDE)
    down, across = min(row, board.size + 1 - row) - 1, min(column, board.size + 1 - column) - 1
    return (phase * LINES + min(down, across)) * LINES + max(down, across)


@kernel
def _for_kind(constants: Constants, evaluator: Evaluator, move_class: int) -> int:
    effect, bonus = evaluator.effect, constants.bonus
    is_short = effect.liberties.count == 1
    return (
        bonus[BY_KIND] * (effect.captured > 0)
        + bonus[BY_KIND + 1] * (effect.stones_in_atari > 0 and not is_short)
        + bonus[BY_KIND + 2] * is_short
        + bonus[BY_KIND + 3] * (move_class == OPTIONAL)
    )


@kernel
def _for_place(constants: Constants, board: Board, point: int) -> int:
    row, column = divmod(point, STRIDE)
    line = min(min(row, column), board.size + 1 - max(row, column))
    contact = _contact(board, point, board.to_move) * 3 + _contact(board, point, opponent(board.to_move))
    return constants.bonus[BY_CONTACT + contact] + (constants.bonus[BY_LINE + line - 1] if line <= 4 else 0)


@kernel
def _contact(board: Board, point: int, colour: int) -> int:
    """2 with a stone of `colour` at a side, else 1 with one at a corner."""
    places = matching(board.shape[point], colour)
    return max(2 * (places & SIDE_BITS != 0), int(places & CORNER_BITS != 0))


@kernel
def _for_nearness(constants: Constants, point: int, last: int, own_last: int) -> int:
    bonus, distance, own_distance = 0, point_distance(point, last), point_distance(point, own_last)
    if last != PASS and distance <= 10:
        bonus += constants.bonus[BY_LAST + min(distance, 6) - 2 + (distance >= 8)]
    if own_last != PASS and own_distance <= 7:
        bonus += constants.bonus[BY_OWN_LAST + (own_distance >= 5)]
    return bonus


@kernel
def _focus(point: int, earlier: int) -> int:
    return max(FOCUS_ENDS - point_distance(point, earlier), 0) * (earlier != PASS)
