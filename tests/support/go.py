from functools import cache

import numpy as np

from engine.genes import Weights
from engine.go.formats.contest import read_position
from engine.go.genes import GO_GENES
from engine.go.genes.critic import CRITIC_TABLES
from engine.go.genes.fights import FIGHT_GENES
from engine.go.genes.prior import PRIOR_TABLES
from engine.go.genes.search import HEED_GENES, SEARCH_GENES, TREE_REUSE
from engine.go.genes.static import PATTERN_END, STATIC_GENES
from engine.go.player.player import GoPlayer
from engine.go.rules.board import PASS, STRIDE, empty_board, point_at
from engine.go.rules.state import GameState
from engine.go.search.searcher import SearchRequest
from engine.go.static.evaluator import Evaluator, static_move
from engine.go.static.games import Seat, play_static_game
from engine.go.static.score import static_weights_of
from engine.kernels.jit import compiled
from engine.weights import read_weights, shipped_champion
from tests.support.naive_go import NaiveGo

RANDOM = Seat(is_random=True)
# Noise leaves these at 0, so that adding one changes no signature.
NEW_GENES = [*STATIC_GENES.genes[PATTERN_END:], *FIGHT_GENES.genes, *HEED_GENES.genes, SEARCH_GENES.genes[TREE_REUSE]]

# Finished games in which every stone lives, some of them in seki.
SEKIS = {
    "a long chain": "OOO.XO. OOOXXOO .XXXOO. XXOOOOO OOOOOOO OOOOOOO OOOOOOO",
    "three stones between walls": "OOX.OXX .OX.OX. OOXOOXX .OOXXX. OOOOXXX OOOOXXX OOOOXXX",
    "two stones between walls": ".XXOOO. O.OXXOO OOOXOO. XXXXOOO .X.XOOO XXXXOOO XXXXOOO",
    "one eye each": ".XOO.OX XX.OOOX OOOOXXX XXXXXXX X.X.XXX XXXXXXX XXXXXXX",
}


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


@cache
def champion_weights():
    return read_weights(shipped_champion("go")).weights_for("go", GO_GENES)


def static_champion():
    return static_weights_of(champion_weights())


def noisy_weights(seed):
    noise = np.random.default_rng(seed).integers(-300, 300, PATTERN_END)
    return static_weights(**{gene.name: int(value) for gene, value in zip(STATIC_GENES.genes, noise, strict=False)})


def best_move(board, weights):
    return coordinates(compiled(static_move)(Evaluator(), board, weights))


def finished_game(size, black, white, seed, ko_rule=True, opening_moves=4):
    state = GameState(start=empty_board(size, ko_rule), opening_moves=opening_moves)
    compiled(play_static_game)(state, Evaluator(), black, white, seed)
    return state


def moves_of(state):
    return [coordinates(point) for point in state.moves[: state.move_count]]


def rows(text, to_move="X", ko_rule=False):
    """Return a diagram whose rows are parted by spaces."""
    return diagram(text.replace(" ", "\n"), to_move, ko_rule)


def searched_move(board, playouts=2000, weights=None, komi=0, last=None):
    request = SearchRequest(board, komi, point_at(*last) if last else PASS)
    return coordinates(GoPlayer(weights or CHAMPION, board.size).move(request, playouts))


def wild_weights(seed):
    """Each single gene at one end of its range or the other, or at 0, and noise in the tables."""
    rng, singles = np.random.default_rng(seed), [gene for gene in GO_GENES if not (gene.shape or gene in NEW_GENES)]
    values = {
        gene.name: gene.high * int(end) for gene, end in zip(singles, rng.integers(-1, 2, len(singles)), strict=True)
    }
    return Weights.of(GO_GENES, values | {table.name: rng.integers(-50, 50, table.shape) for table in PRIOR_TABLES})


def with_noisy_critic(weights, seed):
    rng = np.random.default_rng(seed)
    noise = {gene.name: rng.integers(-40, 40, gene.shape) for gene in CRITIC_TABLES}
    return Weights.of(
        GO_GENES, {**weights, **noise, **{gene.name: int(rng.integers(-99, 99)) for gene in HEED_GENES.genes}}
    )


def random_positions(size, seed, every):
    naive = NaiveGo(size)
    for number, played in enumerate(moves_of(finished_game(size, RANDOM, RANDOM, seed))):
        naive.play(played)
        if number % every == 0:
            yield naive, read_position(naive.as_text(), "game")


ZERO, CHAMPION = Weights.of(GO_GENES, {}), champion_weights()
UNRULED = Weights.of(GO_GENES, {**CHAMPION, **{gene.name: 0 for gene in FIGHT_GENES.genes}})  # Without life and death.
