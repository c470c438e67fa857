"""The tree search: its parts against the naive rules, its judgement, and that it always gives the same move."""

import numpy as np
import pytest
from scipy.signal import convolve2d

from engine.game import Pairing, Player, Setup
from engine.genes import Weights
from engine.go.formats.contest import read_position
from engine.go.game import GoGame
from engine.go.genes import GO_GENES
from engine.go.playouts.playout import Playout
from engine.go.rules.board import PASS, board_points, empty_board, point_at
from engine.go.rules.moves import after_move
from engine.go.search.locality import WHOLE, Locality, find_local_leads
from engine.go.search.searcher import Searcher, SearchRequest
from engine.go.search.tree import ROOT
from tests.support.go import CHAMPION, RANDOM, ZERO, coordinates, finished_game, rows
from tests.support.naive_go import NaiveGo

CORNER = point_at(1, 1)
THRIFTY = Weights.of(GO_GENES, {**CHAMPION, "search_reuse": 1})


def test_local_leads_are_the_owners_blurred_within_the_board():
    playout, locality, owners = Playout(), Locality(), np.random.default_rng(1).integers(-1, 2, (19, 19))
    for point, owner in zip(board_points(19), owners.ravel(), strict=True):
        playout.owner[point] = owner
    find_local_leads(locality, playout.owner, empty_board(19))
    for _ in range(6):
        owners = convolve2d(owners, [[1, 1, 1], [1, 0, 1], [1, 1, 1]], "same") / 8
    assert [locality.leads[point] / WHOLE for point in board_points(19)] == pytest.approx(owners.ravel(), abs=0.006)


@pytest.mark.parametrize("colour", "XO")
@pytest.mark.parametrize(("gene", "columns"), [("local_gain", [2]), ("local_stake", [1, 2, 3])])
def test_local_judgement_draws_the_search_to_an_unsettled_group(gene, columns, colour):
    """The group in the corner hangs on (1, 2). The lone point at (5, 3) is worth one."""
    board = rows("...OX.X OOOOXXX XXXXX.X XXXXXXX XX.OOOO OOOO.O. OOOOOOO", colour)

    def visits(value):
        found = Searcher(Weights.of(GO_GENES, {gene: value}), 7).search(SearchRequest(board, 49.5), 200)
        return sum(
            candidate.visits
            for candidate in found.candidates
            if candidate.move in [point_at(1, column) for column in columns]
        )

    assert visits(-1000) < visits(0) < visits(1000)


def test_a_decided_game_gets_less_of_the_budget():
    board = empty_board(7)
    assert Searcher(CHAMPION, 7).search(SearchRequest(board, 49.5), 20_000).playouts == 1024
    assert Searcher(CHAMPION, 7).search(SearchRequest(board, 8.5), 20_000).playouts > 10_000


def test_a_search_depends_on_the_position_alone():
    state, searcher = finished_game(9, RANDOM, RANDOM, 1), Searcher(CHAMPION, 9)
    played, naive = empty_board(9, has_ko_rule=False), NaiveGo(9)
    for point in state.moves[:60]:
        played = after_move(played, point)
        naive.play(coordinates(point))
    searcher.search(SearchRequest(empty_board(9)), 500)
    fresh = Searcher(CHAMPION, 9).search(SearchRequest(read_position(naive.as_text(), "game")), 500)
    assert searcher.search(SearchRequest(played), 500) == fresh


def visits_kept(result):
    return sum(candidate.visits for candidate in result.candidates) - result.playouts


def test_a_reused_tree_is_the_subtree_of_the_moves_that_were_played():
    searcher, board = Searcher(THRIFTY, 5), empty_board(5)
    first = searcher.search(SearchRequest(board, 24.5), 2000).candidates[0]
    nodes = searcher._search.tree.nodes

    def unfold(node):
        children = range(nodes.first_child[node], nodes.first_child[node] + nodes.child_count[node])
        return {
            nodes.move[one]: (nodes.visits[one], nodes.value[one], nodes.share[one], unfold(one)) for one in children
        }

    reply, (*_, expected) = max(unfold(ROOT)[first.move][-1].items(), key=lambda item: item[1][0])
    board = after_move(after_move(board, first.move), reply)
    searcher._begin(SearchRequest(board, 24.5, reply, first.move), 100)
    assert unfold(ROOT) == expected
    assert any(grandchildren for *_, grandchildren in expected.values())


@pytest.mark.parametrize(
    "change", [{}, {"komi": 20.5}, {"banned": [CORNER]}, {"last": CORNER}, {"last": PASS}], ids=str
)
def test_a_tree_is_reused_only_for_the_game_that_it_was_grown_for(change):
    searcher = Searcher(THRIFTY, 5)
    first = searcher.search(SearchRequest(empty_board(5), 24.5), 500).candidates[0]
    request = SearchRequest(after_move(empty_board(5), first.move), 24.5, first.move)
    result = searcher.search(request._replace(**change), 100)
    assert visits_kept(result) == (0 if change else first.visits - 2)  # The first two visits found a leaf.
    assert result.playouts >= 50


@pytest.mark.parametrize("playouts", [2001, 17_000])
def test_threads_do_not_change_the_search(playouts):
    one, *more = (Searcher(CHAMPION, 5, n).search(SearchRequest(empty_board(5), 24.5), playouts) for n in (1, 2, 3))
    assert more == [one, one]


def test_the_search_beats_the_static_player_and_its_own_zero_weights():
    game, searcher = GoGame(Setup({"size": 9})), Player(CHAMPION, options={"playouts": 200})
    for other in (Player(CHAMPION), Player(ZERO, options={"playouts": 200})):
        results = game.play([Pairing((searcher, other), seed) for seed in range(5)])
        assert results.odds[:, 0, 0].sum() >= 4
        assert not results.capped.any()
