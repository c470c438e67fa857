"""The tree search: its parts against the naive rules, its judgement, and that it always gives the same move."""

import os
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import convolve2d

from engine.game import Pairing, Player, Setup
from engine.genes import Weights
from engine.go.formats.contest import read_position
from engine.go.game import GoGame
from engine.go.genes import GO_GENES
from engine.go.genes.playouts import PLAYOUT_GENES
from engine.go.genes.static import STATIC_GENES
from engine.go.player.player import GoPlayer
from engine.go.playouts.liberty_set import PLENTY, LibertySet, count_liberties
from engine.go.playouts.local_replies import CandidateMoves, add_local_replies
from engine.go.playouts.odds import EVEN_ODDS, policy_of
from engine.go.playouts.playout import KNOWN_MOVES, Playout, play_out
from engine.go.playouts.policy_games import PolicyGames
from engine.go.rules.board import (
    BLACK,
    EMPTY,
    PASS,
    board_points,
    empty_board,
    joins_into_atari,
    leaves_in_atari,
    point_at,
)
from engine.go.rules.moves import after_move, is_legal
from engine.go.search.constants import constants_of, prior_weights_of
from engine.go.search.locality import WHOLE, Locality, find_local_leads
from engine.go.search.searcher import Searcher, SearchRequest
from engine.kernels.rng import seed_rng
from tests.support.go import RANDOM, champion_weights, coordinates, diagram, finished_game, moves_of
from tests.support.naive_go import NaiveGo

ZERO, CHAMPION = Weights.of(GO_GENES, {}), champion_weights()


def rows(text, to_move="X", ko_rule=False):
    return diagram(text.replace(" ", "\n"), to_move, ko_rule)


def move(board, playouts=2000, weights=CHAMPION, komi=0):
    return coordinates(GoPlayer(weights, board.size).move(SearchRequest(board, komi), playouts))


def wild_weights(seed, genes=GO_GENES):
    """Each of `genes` at one end of its range or the other, or at 0."""
    ends = np.random.default_rng(seed).integers(-1, 2, len(genes))
    return Weights.of(GO_GENES, {gene.name: gene.high * int(end) for gene, end in zip(genes, ends, strict=True)})


def random_positions(size, seed, every):
    naive = NaiveGo(size)
    for number, played in enumerate(moves_of(finished_game(size, RANDOM, RANDOM, seed))):
        naive.play(played)
        if number % every == 0:
            yield naive, read_position(naive.as_text(), "game")


def test_quick_liberty_counts_agree_with_the_naive_rules():
    for naive, board in random_positions(7, 3, every=3):
        for at, colour in naive.stones.items():
            point = point_at(*at)
            if colour == EMPTY:
                liberties = naive.chain(at, {**naive.stones, at: BLACK})[1]
                assert joins_into_atari(board, point, BLACK) == (len(liberties) <= 1)
                continue
            liberties, chain = naive.chain(at)[1], board.chain[point]
            assert min(count_liberties(LibertySet(), board, chain), PLENTY) == min(len(liberties), PLENTY)
            assert leaves_in_atari(board, chain, point_at(*min(liberties))) == (len(liberties) <= 2)


@pytest.mark.parametrize("weights", [ZERO, CHAMPION, wild_weights(1)], ids=["zero", "champion", "wild"])
def test_a_playout_is_a_legal_game_with_the_right_score(weights):
    for seed in range(3):
        policy_games, naive, policy = PolicyGames(), NaiveGo(7), policy_of(weights)
        playout = policy_games.playout
        playout.board, playout.move_count = empty_board(7), KNOWN_MOVES
        seed_rng(playout.rng, seed)
        play_out(playout, policy, policy, policy_games.no_replies)
        for point in playout.moves[KNOWN_MOVES : playout.move_count]:
            naive.play(coordinates(point))
        assert naive.black_lead() == playout.black_lead or weights is not ZERO
        assert abs(naive.black_lead() - playout.black_lead) <= 4  # A seki's liberties go to the stones beside them.


@pytest.mark.parametrize(
    ("gene", "board", "last", "answer"),
    [
        ("capture_1_3+", "..... ..X.. .XOX. ..... .....", (3, 3), (4, 3)),
        ("capture_ko", ".XO.. XO.O. .XO.. ..... .....", (2, 2), (2, 3)),
        ("run_1_free", "..... ..O.. .OXO. ..... .....", (2, 3), (4, 3)),
        ("run_1_caught", "..... .O... OXO.. ..O.. .....", (2, 2), (4, 2)),
        ("rescue_1", "..X.. .XO.. .OXO. ..... .....", (3, 4), (2, 4)),
        ("atari_1_1", "..... ..... ..... X.... O....", (5, 1), None),
        ("atari_1_2", "..... ..... ..... ..X.. ..O..", (5, 3), (5, 2)),
        ("race_2_1", "..... ..... ..O.. .OXX. .XOO.", (3, 3), (5, 5)),
        ("vital_3_2", "...O. OOOO. ..... ..... .....", (1, 4), (1, 2)),
        ("vital_5_3", "...O. ..OO. OOO.. ..... .....", (2, 3), (1, 2)),
    ],
)
def test_an_answer_has_the_odds_of_its_gene(gene, board, last, answer):
    candidates = CandidateMoves()
    add_local_replies(
        candidates, policy_of(Weights.of(GO_GENES, {f"playout_{gene}": 300})), rows(board), point_at(*last)
    )
    favoured = [
        coordinates(candidates.points[n]) for n in range(candidates.count) if candidates.odds[n] == 8 * EVEN_ODDS
    ]
    assert answer in favoured if answer else not favoured


def test_every_hundred_doubles_the_odds():
    values = range(-1200, 1201, 37)
    weights = Weights.of(GO_GENES, {gene.name: n for gene, n in zip(PLAYOUT_GENES.genes, values, strict=False)})
    assert policy_of(weights).odds[: len(values)] == pytest.approx(
        [EVEN_ODDS * 2 ** (n / 100) for n in values], 1e-3, 1
    )


def test_priors_do_not_depend_on_the_scale_of_the_weights():
    larger = Weights.of(GO_GENES, {**CHAMPION, **{gene.name: 2 * CHAMPION[gene.name] for gene in GO_GENES[:1305]}})
    assert constants_of(larger, 9).prior_spread == pytest.approx(2 * constants_of(CHAMPION, 9).prior_spread, 0.01)
    plain, scaled = (Searcher(w, 9).search(SearchRequest(empty_board(9)), 1).candidates for w in (CHAMPION, larger))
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
    gained = Weights.of(GO_GENES, {**CHAMPION, **{name: 0 for name in CHAMPION if name.startswith("search_")}})
    gained = Weights.of(GO_GENES, {**gained, "search_gain_eyes": 100})
    expected = [gained[gene.name] * (1 + gene.name.startswith("eye_")) for gene in STATIC_GENES.genes]
    assert prior_weights_of(gained).values[:] == expected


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


@pytest.mark.parametrize(("top", "fate"), [(".X.OX.X OOOOXXX XXXXX.X", 1), (".XXX.OX OOOOOOX XXXXXXX", -1)])
def test_a_playout_that_would_pass_makes_a_sacrifice_that_kills_and_none_in_a_seki(top, fate):
    board = rows(top + " X.X.XXX" + " XXXXXXX" * 3, ko_rule=True)
    timid = {gene.name: gene.low for gene in GO_GENES if gene.name.startswith("playout_self_atari")}
    for percent, expected in ((0, -1), (100, fate)):
        policy, fates = policy_of(Weights.of(GO_GENES, timid | {"local_sacrifice": percent})), []
        for seed in range(20):
            policy_games = PolicyGames()
            policy_games.playout.board, policy_games.playout.move_count = board, KNOWN_MOVES
            seed_rng(policy_games.playout.rng, seed)
            play_out(policy_games.playout, policy, policy, policy_games.no_replies)
            fates.append(policy_games.playout.owner[point_at(2, 2)])
        assert fates.count(expected) >= 15


def test_a_decided_game_gets_less_of_the_budget():
    board = empty_board(7)
    assert Searcher(CHAMPION, 7).search(SearchRequest(board, 49.5), 20_000).playouts == 1024
    assert Searcher(CHAMPION, 7).search(SearchRequest(board, 8.5), 20_000).playouts > 10_000


@pytest.mark.parametrize("colour", "XO")
def test_it_finds_the_point_that_decides_life_and_death(colour):
    board = rows("...OX.. OOOOX.. XXXXX.. XXXXXXX OOOOOOO .O.O.O. OOOOOOO", colour)
    assert move(board, komi=0.5) == (1, 2)


def test_it_wins_a_capturing_race_from_the_outside():
    race = "..OOO.XXX.. XXXXOOOOXXO ...XXXXOOOO XXX.XXXO.O. XXXXXXXOOOO"
    filler = " XXXXXXOOOOO" * 6
    assert move(rows(race + filler), komi=20.5) in [(1, 1), (1, 2)]


@pytest.mark.parametrize("weights", [ZERO, CHAMPION], ids=["zero", "champion"])
@pytest.mark.parametrize("top", [".X.X... XXXX.O. XXXX...", "...OX.X OOOOXXX XXXXX.X", "..OX.X. ..OXXXX OOOXXXX"])
def test_dead_stones_are_captured_before_a_pass(top, weights):
    board = rows(top + " XXXXXXX" * 4)
    while played := move(board, 300, weights):
        board = after_move(after_move(board, point_at(*played)), PASS)
    assert {board.stone[point] for point in board_points(7)} == {EMPTY, BLACK}


@pytest.mark.parametrize(("top", "dead"), [(".X.OX.X OOOOXXX XXXXX.X", 5), (".XXX.OX OOOOOOX XXXXXXX", 0)])
def test_a_group_that_falls_to_a_sacrifice_is_dead_and_one_in_seki_is_not(top, dead):
    for colour in "XO":
        board = rows(top + " X.X.XXX" + " XXXXXXX" * 3, colour)
        assert len(GoPlayer(CHAMPION, 7).dead_stones(SearchRequest(board))) == dead


def test_it_passes_when_all_is_settled_and_leaves_a_seki_alone():
    for text in (
        "..XO.O. XXXOOOO ..XO..O XXXOOOO .X.XO.. XXXXOOO XXXOOOO",
        "OOO.XO. OOOXXOO .XXXOO. XXOOOOO" + " OOOOOOO" * 3,
    ):
        assert [move(rows(text, colour)) for colour in "XO"] == [None, None]


@pytest.mark.parametrize(
    ("text", "colour"),
    [
        (".....XO.. ....XXO.. ....XO... ..X.XO... ...XO.... ..XOO..O. ..XXOO... ..X.XOO.. ...XXXO..", "O"),
        (".....OO.O ..OXXXO.O .OOOOOXOO OOOXXXXXX XOOOOXX.. XOOXXX.X. .XX...... ......X.. .........", "X"),
    ],
    ids=["a cut", "a hane"],
)
def test_a_weakness_is_mended_before_a_pass(text, colour):
    """Both games were lost to GNU Go by a pass."""
    board, player = rows(text, colour, ko_rule=True), GoPlayer(CHAMPION, 9)
    mended = after_move(board, player.move(SearchRequest(board, 7.5), 4000))
    assert player.search(SearchRequest(mended, 7.5), 4000).win_rate < 0.3
    assert player.search(SearchRequest(after_move(board, PASS), 7.5), 4000).win_rate > 0.5


def test_it_passes_when_it_leads_the_count_only_by_its_dead_stones():
    assert move(rows("..OOOX. OOOXXX. XO.OXX. XOOOOOO .XOXXXO .XXXX.X ...X..X"), 45_000) is None


@pytest.mark.parametrize(("wall", "takes"), [("XXXXXXX .X.X.X. XXXXXXX", False), ("OOOOOOO .O.O.O. OOOOOOO", True)])
def test_under_contest_rules_a_ko_is_taken_only_when_behind(wall, takes):
    board = rows(f".XXO.O. XXO.OOO .XXOO.O XXXOOOO {wall}")
    assert (move(board) == (2, 4)) == takes
    board.has_ko_rule = True
    assert move(board) == (2, 4)


def test_it_passes_for_the_win_when_only_a_ko_is_left():
    board = rows("OOOO.O.O. XXOOOOOXO .XOOXOXXX XXXXXXXX. XOXX.X.XX OOXOXXX.X O.OOX.XX. .OOOOXX.X OO.OXXXX.")
    assert [move(board, playouts) for playouts in (100, 2000)] == [None, None]


def test_a_move_that_would_repeat_a_position_is_not_played():
    board = rows(".XXO.O. XXO.OOO .XXOO.O XXXOOOO XXXXXXX .X.X.X. XXXXXXX", ko_rule=True)
    seen = {bytes(after_move(board, point_at(2, 4)).stone)}
    for playouts in (0, 500):
        assert GoPlayer(CHAMPION, 7).move(SearchRequest(board), playouts) == point_at(2, 4)
        assert GoPlayer(CHAMPION, 7).move(SearchRequest(board), playouts, seen) != point_at(2, 4)


def test_a_search_depends_on_the_position_alone():
    state, searcher = finished_game(9, RANDOM, RANDOM, 1), Searcher(CHAMPION, 9)
    played, naive = empty_board(9, has_ko_rule=False), NaiveGo(9)
    for point in state.moves[:60]:
        played = after_move(played, point)
        naive.play(coordinates(point))
    searcher.search(SearchRequest(empty_board(9)), 500)
    fresh = Searcher(CHAMPION, 9).search(SearchRequest(read_position(naive.as_text(), "game")), 500)
    assert searcher.search(SearchRequest(played), 500) == fresh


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


def test_policy_games_are_won_by_the_evolved_policy():
    game = GoGame(Setup({"size": 9, "policy_games": 100}))
    results = game.play([Pairing((Player(CHAMPION), Player(fixed="random")), 1)])
    assert results.odds[0, 0, 0] == results.odds[0, 1, 2] > 0.8
    assert {gene.name for gene in game.genes if not gene.frozen} == {gene.name for gene in PLAYOUT_GENES.genes}


def signature(genes=GO_GENES):
    found = []
    for seed, size in enumerate((5, 7, 9, 13, 19)):
        for weights in (ZERO, wild_weights(seed, genes)):
            player = GoPlayer(weights, size)
            for _, board in random_positions(size, seed, every=size * size // 4):
                board.has_ko_rule = seed % 2 == 0
                point = player.move(SearchRequest(board, 0.5), 100)
                assert point == PASS or is_legal(board, point)
                found.append((point, player.result.candidates))
    return zlib.crc32(repr(found).encode())


def test_the_search_changes_only_with_the_game_version():
    """If this fails, raise GoGame.version, retrain the shipped weights and measure them again."""
    assert (GoGame.version, signature()) == (1, 948441810)


def test_weights_without_the_added_genes_play_as_they_did_before_them():
    assert signature([gene for gene in GO_GENES if not gene.added]) == 1769104605


def test_play_stays_in_bounds_and_is_the_same_on_a_generic_cpu():
    from tests.engine.go.static.test_static import signature as static_signature

    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic", "NUMBA_OPT": "1"}
    script = """
from tests.engine.go.static import test_static as test_go_static
from tests.engine.go.search.test_search import *
from engine.kernels.jit import compiled
with pytest.raises(IndexError):
    compiled(is_legal)(empty_board(9), -1)
print(test_go_static.signature(), signature())
"""
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[4], env=checked, capture_output=True
    )
    assert run.stdout.decode() == f"{static_signature()} {signature()}\n", run.stderr.decode()
