import numpy as np

from engine.genes import Weights
from engine.go.formats.contest import read_position
from engine.go.genes import GO_GENES
from engine.go.genes.static import STATIC_GENES
from engine.go.rules.board import PASS, STRIDE, empty_board
from engine.go.rules.state import GameState
from engine.go.static.evaluator import Evaluator, static_move
from engine.go.static.games import Seat, play_static_game
from engine.go.static.score import static_weights_of
from engine.kernels.jit import compiled
from engine.weights import read_weights, shipped_champion

RANDOM = Seat(is_random=True)


def diagram(text, to_move="X", ko_rule=False):
    """Return the board drawn with X for Black and O for White."""
    digits = text.translate(str.maketrans(".XO", "012"))
    board = read_position(f"{digits}\n0 0 {1 + 'XO'.index(to_move)}", "diagram")
    board.has_ko_rule = ko_rule
    return board


def coordinates(point):
    return None if point == PASS else divmod(point, STRIDE)


def static_weights(**values):
    return static_weights_of(Weights.of(GO_GENES, values))


def champion_weights():
    return read_weights(shipped_champion("go")).weights_for("go", GO_GENES)


def static_champion():
    return static_weights_of(champion_weights())


def noisy_weights(seed):
    noise = np.random.default_rng(seed).integers(-300, 300, len(STATIC_GENES.genes))
    return static_weights(**{gene.name: int(value) for gene, value in zip(STATIC_GENES.genes, noise, strict=True)})


def best_move(board, weights):
    return coordinates(compiled(static_move)(Evaluator(), board, weights))


def finished_game(size, black, white, seed, ko_rule=True, opening_moves=4):
    state = GameState(start=empty_board(size, ko_rule), opening_moves=opening_moves)
    compiled(play_static_game)(state, Evaluator(), black, white, seed)
    return state


def moves_of(state):
    return [coordinates(point) for point in state.moves[: state.move_count]]
