"""The prior: its evolved part, its learnt tables and its large patterns."""

import numpy as np
import pytest

from engine.genes import Weights
from engine.go.genes import GO_GENES
from engine.go.genes.static import STATIC_GENES
from engine.go.rules.board import PASS, board_points, empty_board, point_at
from engine.go.search.constants import constants_of, prior_weights_of
from engine.go.search.searcher import Searcher, SearchRequest
from engine.go.tactics.large_patterns import LargePatterns, find_patterns, view_board
from engine.kernels.jit import compiled
from tests.support.go import CHAMPION, coordinates, random_positions, rows

EVOLVED = Weights.of(GO_GENES, {name: value for name, value in CHAMPION.items() if not name.startswith("prior_")})


def test_priors_do_not_depend_on_the_scale_of_the_weights():
    smaller, larger = (
        Weights.of(GO_GENES, {**EVOLVED, **{gene.name: n * (EVOLVED[gene.name] // 2) for gene in GO_GENES[:1305]}})
        for n in (1, 2)
    )
    assert constants_of(larger, 9).rating_scale == pytest.approx(constants_of(smaller, 9).rating_scale / 2, 0.01)
    plain, scaled = (Searcher(w, 9).search(SearchRequest(empty_board(9)), 1).candidates for w in (smaller, larger))
    assert sorted(c.prior for c in plain) == pytest.approx(sorted(c.prior for c in scaled), 0.1)


@pytest.mark.parametrize(
    ("genes", "favoured"),
    [
        ({"search_contact_beside_diagonal": 100}, {(4, 4), (6, 4)}),
        ({"search_contact_apart_beside": 100}, {(5, 6)}),
        ({"playout_away_XO-/-+-/---": 100, "search_loan_away": 100}, {(4, 5), (6, 5)}),
    ],
)
def test_a_bonus_of_one_unit_doubles_a_prior(genes, favoured):
    board = rows("......... " * 4 + "...XO...." + " ........." * 4)
    found = Searcher(Weights.of(GO_GENES, genes), 9).search(SearchRequest(board), 1)
    priors = {coordinates(candidate.move): candidate.prior for candidate in found.candidates}
    assert {place for place, prior in priors.items() if prior == pytest.approx(2 * priors[1, 1])} == favoured


def test_a_gain_scales_its_own_features_alone():
    gained = Weights.of(GO_GENES, {**EVOLVED, **{name: 0 for name in EVOLVED if name.startswith("search_")}})
    gained = Weights.of(GO_GENES, {**gained, "search_gain_eyes": 100})
    expected = [gained[gene.name] * (1 + gene.name.startswith("eye_")) for gene in STATIC_GENES.genes]
    assert prior_weights_of(gained).values[:] == expected


def priors_of(board, values, last=PASS):
    found = Searcher(Weights.of(GO_GENES, values), board.size).search(SearchRequest(board, 0, last), 1)
    return {coordinates(candidate.move): candidate.prior for candidate in found.candidates}


def test_a_hundred_in_a_table_doubles_a_prior():
    board, by_distance, by_point = (
        rows("......... " * 4 + "....O...." + " ........." * 4),
        np.zeros((2, 18)),
        np.zeros((6, 10, 10)),
    )
    by_distance[0, 4] = by_point[0, 2, 2] = 100
    priors = priors_of(board, {"prior_distance": by_distance, "prior_point": by_point}, point_at(5, 5))
    doubled = {place for place, prior in priors.items() if prior == pytest.approx(2 * priors[1, 1])}
    assert doubled == {(3, 5), (7, 5), (5, 3), (5, 7), (3, 3), (3, 7), (7, 3), (7, 7)}


def cells_of(text, point, to_move="X", last=PASS):
    patterns = LargePatterns()
    compiled(view_board)(patterns, rows(text, to_move))
    find_patterns(patterns, point, last)
    return patterns.cells[: patterns.count]


CORNER = "......... ......... ...O..... ..X...... ......... ......... ......... ......... ........."


def test_large_patterns_are_the_same_turned_mirrored_and_with_colours_swapped():
    grid, expected = (
        np.array([list(row) for row in CORNER.split()]),
        cells_of(CORNER, point_at(4, 4), last=point_at(3, 4)),
    )
    assert len(set(expected)) == 7
    places = np.arange(81).reshape(9, 9)
    for flip in (np.asarray, np.transpose):
        for turns in range(4):
            text, moved = " ".join(map("".join, np.rot90(flip(grid), turns))), np.rot90(flip(places), turns)
            point, last = (point_at(*(np.argwhere(moved == place)[0] + 1).tolist()) for place in (30, 21))
            assert cells_of(text.translate(str.maketrans("XO", "OX")), point, "O", last) == expected


@pytest.mark.parametrize(
    ("place", "shared"), [((5, 5), 0), ((4, 6), 1), ((5, 6), 2), ((6, 6), 3), ((5, 7), 4), ((7, 7), 5), ((8, 8), 6)]
)
def test_a_stone_changes_only_the_patterns_that_reach_it(place, shared):
    grid = [list(row) for row in CORNER.split()]
    grid[place[0] - 1][place[1] - 1] = "X"
    before, after = cells_of(CORNER, point_at(4, 4)), cells_of(" ".join(map("".join, grid)), point_at(4, 4))
    assert [old == new for old, new in zip(before, after, strict=True)] == [True] * shared + [False] * (6 - shared)


def test_patterns_do_not_depend_on_the_boards_that_were_viewed_before():
    kept = LargePatterns()
    for size in (19, 5, 9):
        for _, board in random_positions(size, 1, every=size * size // 3 | 1):
            found = []
            for patterns in (kept, LargePatterns()):
                compiled(view_board)(patterns, board)
                for point in board_points(size)[:: size + 2]:
                    find_patterns(patterns, point, PASS)
                    found.append(patterns.cells[: patterns.count])
            assert found[: len(found) // 2] == found[len(found) // 2 :]


def test_a_pattern_sees_an_atari_beside_the_move():
    free, caught = (f"....... ....... ...{stone}... ..XOX.. ....... ....... ......." for stone in ".X")
    assert cells_of(free, point_at(5, 4))[0] != cells_of(caught, point_at(5, 4))[0]
