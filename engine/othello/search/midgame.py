"""Principal variation search: alpha-beta that tries each move after the first in a null window. It is fail-soft."""

from engine.kernels.bits import first_bit, popcount, without_first
from engine.kernels.jit import kernel, recursive
from engine.othello.evaluation.evaluate import Tables, evaluate, make_move, make_pass, set_position
from engine.othello.search.stack import Ply, Search, add_move, take_move
from engine.othello.search.transpositions import INFINITY, probe, settles, store

_REPLY_COST = 24  # In ordering moves: one that leaves fewer replies is quicker to search.


@kernel
def search_position(search: Search, tables: Tables, player: int, opponent: int, colour: int, depth: int) -> int:
    """Return the minimax value, and leave the move in the first ply. Iterative deepening orders the moves."""
    set_position(search.plies[0].position, player, opponent, colour)
    value = 0
    for iteration in range(2 - depth % 2, depth + 1, 2):
        value = _alpha_beta(search, tables, 0, iteration, -INFINITY, INFINITY)
    return value


@recursive
def _alpha_beta(search: Search, tables: Tables, height: int, depth: int, alpha: int, beta: int) -> int:
    """`depth` is at least 1, and a pass uses none of it."""
    ply, child = search.plies[height], search.plies[height + 1].position
    position = ply.position
    search.nodes += 1
    if position.moves == 0:
        make_pass(child, position)
        if child.moves == 0:
            return evaluate(position, tables)
        return -_alpha_beta(search, tables, height + 1, depth, -beta, -alpha)
    if depth == 1:
        return _best_leaf(search, tables, height, beta)

    entry = probe(search.table, position.player, position.opponent)
    if settles(entry, depth, alpha, beta):
        return entry.lower if entry.lower > alpha else entry.upper
    order_moves(ply, search.plies[height + 1], tables, entry.move, _REPLY_COST)
    best = -INFINITY
    while ply.count and best < beta:
        square, floor = take_move(ply), max(alpha, best)
        make_move(child, position, square)
        ceiling = beta if best == -INFINITY else floor + 1
        value = -_alpha_beta(search, tables, height + 1, depth - 1, -ceiling, -floor)
        if ceiling <= value < beta:
            value = -_alpha_beta(search, tables, height + 1, depth - 1, -beta, -value)
        if value > best:
            best, ply.best_move = value, square
    store(search.table, position.player, position.opponent, depth, alpha, beta, best, ply.best_move)
    return best


@kernel
def _best_leaf(search: Search, tables: Tables, height: int, beta: int) -> int:
    ply, child = search.plies[height], search.plies[height + 1].position
    moves, best = ply.position.moves, -INFINITY
    while moves and best < beta:
        search.nodes += 1
        make_move(child, ply.position, first_bit(moves))
        value = -evaluate(child, tables)
        if value > best:
            best, ply.best_move = value, first_bit(moves)
        moves = without_first(moves)
    return best


@kernel
def order_moves(ply: Ply, below: Ply, tables: Tables, hash_move: int, reply_cost: int) -> None:
    """List the moves: the table's first, and then by the evaluation."""
    moves, child = ply.position.moves, below.position
    ply.count = 0
    while moves:
        square, priority = first_bit(moves), INFINITY
        if square != hash_move:
            make_move(child, ply.position, square)
            priority = -evaluate(child, tables) - reply_cost * popcount(child.moves)
        add_move(ply, square, priority)
        moves = without_first(moves)
