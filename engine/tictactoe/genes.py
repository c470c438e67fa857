"""The genes of both players: a move for each board that passes the filter, and the heuristic's weights."""

from engine.genes import Gene
from engine.tictactoe.heuristic import FEATURES
from engine.tictactoe.rules import all_boards, canonical, forced_squares, free_squares, is_over, mover

USE_HEURISTIC = "use_heuristic"

OPEN_BOARDS = [
    board for board in all_boards() if not is_over(board) and not forced_squares(board) and canonical(board)[0] == board
]


def gene_name(board: str) -> str:
    """Name a canonical board's gene by its mover and its rows, as in o_X--/---/---."""
    return f"{mover(board).lower()}_{board[:3]}/{board[3:6]}/{board[6:]}".replace(".", "-")


def _board_gene(board: str) -> Gene:
    squares = tuple(free_squares(board))
    meaning = f"the square that {mover(board)} takes on this board"
    return Gene(gene_name(board), squares[0], squares[-1], squares[0], "choice", meaning, choices=squares)


TICTACTOE_GENES = [
    *map(_board_gene, OPEN_BOARDS),
    *(Gene(name, -1000, 1000, 0, "integer", meaning, step=20, frozen=True) for name, meaning in FEATURES.items()),
    Gene(USE_HEURISTIC, 0, 1, 0, "choice", "1 plays by the features, with no filter", choices=(0, 1), frozen=True),
]
