"""An Othello champion on show: the corners that it likes and dislikes most, and a game with its view of every move."""

import numpy as np

from engine.exhibits import Diagram, Frame, Gallery, Replay
from engine.genes import Weights
from engine.othello.board import COLOUR_NAMES, COLUMNS, Board, square_name
from engine.othello.evaluation import Position, evaluate, make_move, set_position, tables_of
from engine.othello.genes import PHASE_OF
from engine.othello.rules import BLACK, WHITE

_CORNERS_SHOWN = 12
_EMPTIES_SHOWN = 24


def corner_galleries(weights: Weights) -> list[Gallery]:
    values = weights["pattern_corner_3x3"][PHASE_OF[_EMPTIES_SHOWN]]
    grids = np.stack(np.unravel_index(np.arange(len(values)), [3] * 9), axis=1).reshape(-1, 3, 3)
    mirror_images = np.ravel_multi_index(tuple(grids.transpose(2, 1, 0).reshape(9, -1)), [3] * 9)
    ranked = [filling for filling in np.argsort(values, kind="stable") if filling <= mirror_images[filling]]
    legend = f"The corner is at the top left, and Black is to move. The number is its weight with {_EMPTIES_SHOWN} empty squares."
    return [
        Gallery(
            title,
            legend,
            [
                Diagram(["".join("O-X"[digit] for digit in row) for row in grids[filling]], f"{values[filling]:+.0f}")
                for filling in fillings[:_CORNERS_SHOWN]
            ],
        )
        for title, fillings in (("The best corners", ranked[::-1]), ("The worst corners", ranked))
    ]


def replay_of(squares: bytes, weights: Weights, opening_moves: int) -> Replay:
    """`squares` is a game that these weights played against themselves at one ply."""
    board, tables, position, child, frames = Board(), tables_of(weights), Position(), Position(), []
    for number, square in enumerate(squares, 1):
        why = ", by the seeded opening" if number <= opening_moves else ", after a pass" * board.must_pass
        board = board.for_next_move()
        set_position(position, *board)
        scores: list[int | None] = [None] * 64
        for legal in board.legal_squares():
            make_move(child, position, legal)
            scores[legal] = -evaluate(child, tables)
        caption = f"Move {number}: {COLOUR_NAMES[board.colour]} plays {square_name(square)}{why}."
        frames.append(Frame(board.marks(), square, scores, caption))
        board = board.after(square)
    lead = board.black_lead
    result = f"{COLOUR_NAMES[BLACK if lead > 0 else WHITE]} wins by {abs(lead)}." if lead else "A draw."
    frames.append(Frame(board.marks(), None, [None] * 64, result))
    return Replay(COLUMNS, "The champion plays both sides, at one ply.", frames, on_squares=True)
