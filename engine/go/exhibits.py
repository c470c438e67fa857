"""A Go champion on show: the patterns that it likes and dislikes most, and a game with its view of every move."""

from engine.exhibits import Diagram, Frame, Gallery, Replay
from engine.genes import Weights
from engine.go.board import BLACK, PASS, Board, board_points
from engine.go.genes import PATTERN
from engine.go.patterns import PATTERN_NAMES
from engine.go.rules import play
from engine.go.selfplay import CAPPED, PASSED, REPEATED, Bout
from engine.go.static import NEVER, Mind, rank_move, static_move
from engine.go.tally import table_of
from engine.go.vertex import COLUMNS, format_vertex
from engine.kernels.jit import compiled

_PATTERNS_SHOWN = 12
_HOW_IT_ENDED = {PASSED: "Two passes", REPEATED: "A repeat", CAPPED: "The move cap"}


def pattern_galleries(weights: Weights) -> list[Gallery]:
    values = weights.vector[PATTERN : PATTERN + len(PATTERN_NAMES)].tolist()
    ranked = sorted(zip(values, PATTERN_NAMES, strict=True))
    best = [(value, name) for value, name in ranked[::-1][:_PATTERNS_SHOWN] if value > 0]
    worst = [(value, name) for value, name in ranked[:_PATTERNS_SHOWN] if value < 0]
    legend = "Black plays on the red mark. The number is added to the move's score, in any turn or mirror."
    nothing = "No pattern has such a weight. A job that freezes pattern_* leaves them all at 0."
    return [
        Gallery(title, legend if own else nothing, [Diagram(name.split("/"), f"{value:+.0f}") for value, name in own])
        for title, own in (("The best patterns", best), ("The worst patterns", worst))
    ]


def replay_of(bout: Bout, weights: Weights, lead: float) -> Replay:
    """`bout` holds a game that these weights played against themselves, which Black won by `lead`."""
    board, mind, table = Board.from_buffer_copy(bout.start), Mind(), table_of(weights)
    points, frames = board_points(board.size), []
    for number, move in enumerate(bout.moves[: bout.move_count], 1):
        compiled(static_move)(mind, board, table)
        scores = [None if rank_move(mind, board, point, NEVER) == NEVER else mind.tally.score for point in points]
        deed = "passes" if move == PASS else f"plays {format_vertex(move, board.size)}"
        why = ", by the seeded opening" * (number <= bout.opening_moves)
        caption = f"Move {number}: {'Black' if board.to_move == BLACK else 'White'} {deed}{why}."
        frames.append(Frame(_stones(board), None if move == PASS else points.index(move), scores, caption))
        play(board, move)
    result = f"{'Black' if lead > 0 else 'White'} wins by {abs(lead):g}" if lead else "a draw"
    frames.append(Frame(_stones(board), None, [None] * len(points), f"{_HOW_IT_ENDED[bout.ending]}: {result}."))
    return Replay(COLUMNS[: board.size], "The champion plays both sides.", frames)


def _stones(board: Board) -> str:
    return "".join("-XO"[board.stone[point]] for point in board_points(board.size))
