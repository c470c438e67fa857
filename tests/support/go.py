import numpy as np

from engine.genes import Weights
from engine.go.board import PASS, STRIDE, empty_board
from engine.go.contest import read_position
from engine.go.genes import STATIC_TABLE
from engine.go.search.genes import GO_GENES
from engine.go.selfplay import Bout, Seat, play_bout
from engine.go.static import Mind, static_move
from engine.go.tally import table_of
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


def table(**values):
    return table_of(Weights.of(GO_GENES, values))


def champion_weights():
    return read_weights(shipped_champion("go")).weights_for("go", GO_GENES)


def champion_table():
    return table_of(champion_weights())


def noisy_table(seed):
    noise = np.random.default_rng(seed).integers(-300, 300, len(STATIC_TABLE.genes))
    return table(**{gene.name: int(value) for gene, value in zip(STATIC_TABLE.genes, noise, strict=True)})


def best_move(board, weights):
    return coordinates(compiled(static_move)(Mind(), board, weights))


def finished_bout(size, black, white, seed, ko_rule=True, opening_moves=4):
    bout = Bout(start=empty_board(size, ko_rule), opening_moves=opening_moves)
    compiled(play_bout)(bout, black, white, seed)
    return bout


def moves_of(bout):
    return [coordinates(point) for point in bout.moves[: bout.move_count]]
