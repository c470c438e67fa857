"""The features of a move, for a player with a few weights and no filter."""

from engine.tictactoe.rules import LINES, free_squares, marked, mover, other, winning_squares

FEATURES = {
    "square_centre": "is the centre",
    "square_corner": "is a corner",
    "square_edge": "is the middle of an edge",
    "line_opens": "puts a first mark in an empty line (for each)",
    "line_threatens": "puts a second mark in an open line (for each)",
    "line_completes": "completes a line",
    "line_spoils": "closes a line that holds one enemy mark (for each)",
    "line_blocks": "closes a line that holds two enemy marks",
    "fork_makes": "threatens to win on two squares",
    "fork_takes": "takes a square on which the enemy could fork",
    "fork_allows": "leaves the enemy a fork, also one that it makes while it blocks",
}


def feature_amounts(board: str, square: int) -> list[int]:
    """Return the amount of each of FEATURES, in order."""
    mark, after = mover(board), marked(board, square)
    enemy, threats = other(mark), winning_squares(after, mark)
    lines = [[board[place] for place in line] for line in LINES if square in line]
    holds = [(line.count(mark), line.count(enemy)) for line in lines]
    return [
        square == 4,
        square in (0, 2, 6, 8),
        square % 2,
        holds.count((0, 0)),
        holds.count((1, 0)),
        (2, 0) in holds,
        holds.count((0, 1)),
        (0, 2) in holds,
        len(threats) > 1,
        _forks(board, square, enemy),
        len(threats) < 2 and any(_forks(after, reply, enemy) for reply in threats or free_squares(after)),
    ]


def _forks(board: str, square: int, mark: str) -> bool:
    return len(winning_squares(marked(board, square, mark), mark)) > 1
