"""An Othello champion on show: the corners that it likes and dislikes most, and a game with its view of every move."""

import numpy as np

from engine.exhibits import Diagram, Frame, Gallery, Replay
from engine.genes import Weights
from engine.othello.board import COLOUR_NAMES, COLUMNS, Board, square_name
from engine.othello.evaluation.evaluate import Position, evaluate, make_move, set_position, tables_of
from engine.othello.evaluation.genes import PHASE_OF
from engine.othello.evaluation.patterns import PATTERNS
from engine.othello.rules import BLACK, WHITE

(_CORNER,) = (pattern for pattern in PATTERNS if pattern.name == "corner_3x3")
_CORNERS_SHOWN = 12
_EMPTIES_SHOWN = 24


def corner_galleries(weights: Weights) -> list[Gallery]:
    values = weights[_CORNER.gene][PHASE_OF[_EMPTIES_SHOWN]]
    distinct = np.unique(_CORNER.symmetry_labels())
    ranked = distinct[np.argsort(values[distinct], kind="stable")].tolist()
    best, worst = ranked[::-1][:_CORNERS_SHOWN], ranked[:_CORNERS_SHOWN]
    legend = (
        "The corner is at the top left, and Black is to move. "
        f"The number is the pattern's weight with {_EMPTIES_SHOWN} empty squares."
    )
    return [
        Gallery(
            title,
            legend,
            [_diagram(configuration, values[configuration]) for configuration in configurations],
            on_squares=True,
        )
        for title, configurations in (("The best corners", best), ("The worst corners", worst))
    ]


def _diagram(configuration: int, weight: float) -> Diagram:
    marks = np.base_repr(configuration, 3).zfill(9).translate(str.maketrans("012", "O-X"))
    return Diagram([marks[:3], marks[3:6], marks[6:]], f"{weight:+.0f}")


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
