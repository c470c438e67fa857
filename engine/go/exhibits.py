"""A Go champion on show: the patterns that it likes and dislikes most, and a game with its view of every move."""

from engine.exhibits import Diagram, Frame, Gallery, Replay
from engine.genes import Weights
from engine.go.genes.static import PATTERN
from engine.go.rules.board import BLACK, PASS, Board, board_points
from engine.go.rules.moves import play
from engine.go.rules.state import CAPPED, PASSED, REPEATED, GameState
from engine.go.rules.vertex import COLUMNS, format_vertex
from engine.go.static.evaluator import NEVER, Evaluator, rank_move, static_move
from engine.go.static.score import static_weights_of
from engine.go.tactics.patterns import PATTERN_NAMES
from engine.kernels.jit import compiled

_PATTERNS_SHOWN = 12
_HOW_IT_ENDED = {PASSED: "Two passes", REPEATED: "A repeat", CAPPED: "The move cap"}


def pattern_galleries(weights: Weights) -> list[Gallery]:
    values = weights.part(slice(PATTERN, PATTERN + len(PATTERN_NAMES))).tolist()
    ranked = sorted(zip(values, PATTERN_NAMES, strict=True))
    best = [(value, name) for value, name in ranked[::-1][:_PATTERNS_SHOWN] if value > 0]
    worst = [(value, name) for value, name in ranked[:_PATTERNS_SHOWN] if value < 0]
    legend = "Black plays on the red mark. The number is added to the move's score, in any turn or mirror."
    nothing = "No pattern has such a weight. A job that freezes pattern_* leaves them all at 0."
    return [
        Gallery(
            title, legend if listed else nothing, [Diagram(name.split("/"), f"{value:+.0f}") for value, name in listed]
        )
        for title, listed in (("The best patterns", best), ("The worst patterns", worst))
    ]


def replay_of(state: GameState, weights: Weights, lead: float) -> Replay:
    """`state` holds a game that these weights played against themselves, which Black won by `lead`."""
    board, evaluator, static_weights = Board.from_buffer_copy(state.start), Evaluator(), static_weights_of(weights)
    points, frames = board_points(board.size), []
    for number, move in enumerate(state.moves[: state.move_count], 1):
        compiled(static_move)(evaluator, board, static_weights)
        scores = [
            None if rank_move(evaluator, board, point, NEVER) == NEVER else evaluator.score.total for point in points
        ]
        deed = "passes" if move == PASS else f"plays {format_vertex(move, board.size)}"
        why = ", by the seeded opening" * (number <= state.opening_moves)
        caption = f"Move {number}: {'Black' if board.to_move == BLACK else 'White'} {deed}{why}."
        frames.append(Frame(_stones(board), None if move == PASS else points.index(move), scores, caption))
        play(board, move)
    result = f"{'Black' if lead > 0 else 'White'} wins by {abs(lead):g}" if lead else "a draw"
    frames.append(Frame(_stones(board), None, [None] * len(points), f"{_HOW_IT_ENDED[state.ending]}: {result}."))
    return Replay(COLUMNS[: board.size], "The champion plays both sides.", frames)


def _stones(board: Board) -> str:
    return "".join("-XO"[board.stone[point]] for point in board_points(board.size))
