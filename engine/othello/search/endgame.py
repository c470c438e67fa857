"""The exact solver: the final lead with perfect play. The evaluation only orders its moves."""

from engine.kernels.bits import first_bit, popcount, shift_up, without_first
from engine.kernels.jit import inlined, kernel, recursive
from engine.othello.evaluation.evaluate import Tables, set_position
from engine.othello.rules import BLACK, CORNERS, QUADRANTS, final_lead, flips, legal_moves, neighbours
from engine.othello.search.midgame import order_moves
from engine.othello.search.stack import Ply, Search, add_move, take_move
from engine.othello.search.transpositions import INFINITY, probe, settles, store

# The nearer the end, the less work on the order of the moves repays.
_FEWEST_TO_EVALUATE = 11  # Empty squares.
_FEWEST_TO_SORT = 7
_REPLY_COST = 96


@kernel
def solve_position(search: Search, tables: Tables, player: int, opponent: int) -> int:
    """Return the lead, and leave the move in the first ply."""
    return _solve(search, tables, 0, player, opponent, -INFINITY, INFINITY)


@recursive
def _solve(search: Search, tables: Tables, height: int, player: int, opponent: int, alpha: int, beta: int) -> int:
    empties = popcount(~(player | opponent))
    if height and empties < _FEWEST_TO_SORT:
        return _solve_few(search, player, opponent, alpha, beta)
    search.nodes += 1
    ply, moves = search.plies[height], legal_moves(player, opponent)
    if moves == 0:
        if legal_moves(opponent, player) == 0:
            return final_lead(player, opponent)
        return -_solve(search, tables, height + 1, opponent, player, -beta, -alpha)

    entry = probe(search.table, player, opponent)
    if settles(entry, empties, alpha, beta):
        return entry.lower if entry.lower > alpha else entry.upper
    if empties >= _FEWEST_TO_EVALUATE:
        set_position(ply.position, player, opponent, BLACK)
        order_moves(ply, search.plies[height + 1], tables, entry.move, _REPLY_COST)
    else:
        _order_fastest_first(ply, player, opponent, moves, entry.move)
    best = -INFINITY
    while ply.count and best < beta:
        square, floor = take_move(ply), max(alpha, best)
        flipped = flips(player, opponent, square)
        ours, theirs = player | flipped | shift_up(1, square), opponent ^ flipped
        ceiling = beta if best == -INFINITY else floor + 1
        value = -_solve(search, tables, height + 1, theirs, ours, -ceiling, -floor)
        if ceiling <= value < beta:
            value = -_solve(search, tables, height + 1, theirs, ours, -beta, -value)
        if value > best:
            best, ply.best_move = value, square
    store(search.table, player, opponent, empties, alpha, beta, best, ply.best_move)
    return best


@kernel
def _order_fastest_first(ply: Ply, player: int, opponent: int, moves: int, hash_move: int) -> None:
    """Prefer a move that leaves few replies, then a corner or a move in a quadrant of odd parity."""
    odd = _odd_quadrants(~(player | opponent))
    ply.count = 0
    while moves:
        square = first_bit(moves)
        placed, flipped = shift_up(1, square), flips(player, opponent, square)
        replies = legal_moves(opponent ^ flipped, player | flipped | placed)
        priority = popcount(placed & odd) + 2 * popcount(placed & CORNERS)
        priority -= 3 * (popcount(replies) + popcount(replies & CORNERS))
        add_move(ply, square, INFINITY if square == hash_move else priority)
        moves = without_first(moves)


@recursive
def _solve_few(search: Search, player: int, opponent: int, alpha: int, beta: int) -> int:
    """Plain alpha-beta, with the quadrants of odd parity first."""
    search.nodes += 1
    empty = ~(player | opponent)
    if popcount(empty) == 1:
        return _solve_last(player, opponent, first_bit(empty))
    best, odd, near = -INFINITY, _odd_quadrants(empty), empty & neighbours(opponent)
    for squares in (near & odd, near & ~odd):
        while squares:
            square, squares = first_bit(squares), without_first(squares)
            flipped = flips(player, opponent, square)
            if flipped:
                ours = player | flipped | shift_up(1, square)
                best = max(best, -_solve_few(search, opponent ^ flipped, ours, -beta, -max(alpha, best)))
                if best >= beta:
                    return best
    if best > -INFINITY:
        return best
    if legal_moves(opponent, player) == 0:
        return final_lead(player, opponent)
    return -_solve_few(search, opponent, player, -beta, -alpha)


@inlined
def _solve_last(player: int, opponent: int, square: int) -> int:
    flipped = flips(player, opponent, square)
    if flipped:
        return 64 - 2 * popcount(opponent ^ flipped)
    flipped = flips(opponent, player, square)
    return 2 * popcount(player ^ flipped) - 64 if flipped else final_lead(player, opponent)


@inlined
def _odd_quadrants(empty: int) -> int:
    odd = 0
    for number in range(4):
        odd |= QUADRANTS[number] & -(popcount(empty & QUADRANTS[number]) & 1)
    return odd
