"""The critic's forecast, and how a search heeds it."""

import numpy as np
import pytest

from engine.genes import Weights
from engine.go.critic.scene import Look
from engine.go.formats.contest import read_position
from engine.go.genes import GO_GENES
from engine.go.genes.critic import CRITIC_CELLS
from engine.go.learning.choices import _rate_and_play
from engine.go.rules.board import PASS, STRIDE, Board, board_points, empty_board
from engine.go.rules.moves import after_move
from engine.go.search.constants import Constants, constants_of
from engine.go.search.ownership import Ownership
from engine.go.search.prior import Prior, set_weights
from engine.go.search.searcher import Searcher, SearchRequest
from engine.go.search.tree import Tree, select_child
from engine.kernels.jit import compiled, reserve
from tests.support.go import CHAMPION, RANDOM, ZERO, finished_game, rows, with_noisy_critic

NOISY = with_noisy_critic(ZERO, 1)


def prior_of(weights, size):
    prior = Prior()
    set_weights(prior, weights, size)
    return prior


def holds(prior, board):
    compiled(_rate_and_play)(prior, Board.from_buffer_copy(board), PASS, PASS, PASS, True)
    return np.reshape(
        [prior.critic.scene.own.hold[point] / 255 for point in board_points(board.size)], (board.size, -1)
    )


def board_of(stones, mover):
    return read_position("\n".join("".join(map(str, row)) for row in stones) + f"\n0 0 {mover}", "test")


@pytest.mark.parametrize("size", [5, 9, 19])
def test_a_forecast_depends_on_the_position_and_not_on_its_history_its_colours_or_a_mirror(size):
    used = prior_of(NOISY, size)
    board = empty_board(size)
    for number, move in enumerate(finished_game(size, RANDOM, RANDOM, seed=size).moves[: size * size]):
        board = after_move(board, move)
        if number % size:
            continue
        stones = np.reshape([board.stone[point] for point in board_points(size)], (size, size))
        swapped = board_of((3 - stones.T) % 3, 3 - board.to_move)
        assert np.array_equal(holds(used, board), holds(prior_of(NOISY, size), swapped).T)
        assert used.lead == pytest.approx((2 * holds(used, board) - 1).sum())


def test_every_hundred_doubles_the_odds_and_the_looks_add_up():
    by_life, by_area = np.zeros((3, 4, 4)), np.zeros((3, 3, 16, 16))
    by_life[1], by_life[2], by_area[:, 1], by_area[0, 0] = 100, -200, 100, -100
    prior = prior_of(Weights.of(GO_GENES, {"critic_life": by_life, "critic_area": by_area}), 5)
    found = holds(prior, rows("X.... ..... ..... ..... ....O"))
    assert [found[0, 0], found[2, 2], found[4, 4]] == pytest.approx([16 / 17, 1 / 3, 1 / 5], abs=0.005)


@pytest.mark.parametrize("mover", "XO")
def test_the_champion_s_critic_tells_dead_groups_from_living_ones(mover):
    """White's top left has one eye inside a living wall. Black's lone stone is lost in White's bottom right."""
    board = rows("O.OX..... OOOX.X... XXXXXXXXX ...XOOOOO .X.XO.O.O ..XXOOOOO .XXOO.... .XOO.O.X. .XO......", mover)
    found = holds(prior_of(CHAMPION, 9), board)
    black = found if mover == "X" else 1 - found
    assert min(black[0, 0], black[2, 2], black[3, 1]) > 0.8
    assert max(black[7, 7], black[5, 5]) < 0.25


@pytest.mark.parametrize("line", [0, 1, 2])
def test_a_search_plays_where_its_critic_foretells_a_gain(line):
    """This critic wants stones on one line of the board, whoever is to move."""
    table = np.zeros((3, 9, 9, 4))
    table[1, ..., line], table[2, ..., line] = 600, -600
    weights = Weights.of(GO_GENES, {"critic_influence": table, "forecast_weight": 500, "search_exploration": 400})
    row, column = divmod(Searcher(weights, 7).search(SearchRequest(empty_board(7)), 300).candidates[0].move, STRIDE)
    assert min(row, column, 8 - row, 8 - column) - 1 == line


@pytest.mark.parametrize(("visits", "playouts", "chosen"), [(100, 9999, 2), (4000, 9999, 1), (4000, 200, 2)])
def test_forecasts_fade_at_a_position_with_plenty_of_its_search_s_playouts(visits, playouts, chosen):
    """The first move wins 6% more of its playouts, and the second is foretold 6 points more."""
    tree, constants = reserve(Tree), constants_of(ZERO, 9)
    nodes, constants.playouts = tree.nodes, playouts
    nodes.first_child[0], nodes.child_count[0], nodes.visits[0], nodes.value[0] = 1, 2, 2 * visits, visits
    for node, value, lead in ((1, 0.53, -3), (2, 0.47, 3)):
        nodes.visits[node], nodes.value[node], nodes.forecasts[node] = visits, value * visits, lead * visits
    assert compiled(chosen_child)(tree, constants, Ownership()) == chosen


def chosen_child(tree: Tree, constants: Constants, ownership: Ownership) -> int:
    return select_child(tree, 0, constants, ownership.black_bias)


def test_a_look_can_name_every_cell():
    assert np.iinfo(np.ctypeslib.as_array(Look().points).dtype).max + 1 >= CRITIC_CELLS
