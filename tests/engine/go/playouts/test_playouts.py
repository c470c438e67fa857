"""The playout policy: its parts against the naive rules, and the fights that it must never misjudge."""

import pytest

from engine.game import Pairing, Player, Setup
from engine.genes import Weights
from engine.go.game import GoGame
from engine.go.genes import GO_GENES
from engine.go.genes.playouts import PLAYOUT_GENES
from engine.go.playouts.candidates import LocalReplies
from engine.go.playouts.liberty_set import PLENTY, LibertySet, count_liberties
from engine.go.playouts.local_replies import list_replies
from engine.go.playouts.odds import EVEN_ODDS, policy_of
from engine.go.playouts.playout import KNOWN_MOVES, play_out
from engine.go.playouts.policy import draw_move
from engine.go.playouts.policy_games import PolicyGames, play_policy_games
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
from engine.go.rules.state import GameState
from engine.kernels.jit import compiled
from engine.kernels.rng import Rng, seed_rng
from tests.support.go import CHAMPION, SEKIS, UNRULED, ZERO, coordinates, random_positions, rows, wild_weights
from tests.support.naive_go import NaiveGo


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


@pytest.mark.parametrize(
    "weights", [ZERO, CHAMPION, UNRULED, wild_weights(1)], ids=["zero", "champion", "unruled", "wild"]
)
def test_a_playout_is_a_legal_game_with_the_right_score(weights):
    for seed in range(3):
        policy_games, naive, policy = PolicyGames(), NaiveGo(7), policy_of(weights)
        playout = policy_games.playout
        playout.board, playout.move_count = empty_board(7), KNOWN_MOVES
        seed_rng(playout.rng, seed)
        play_out(playout, policy, policy, policy_games.no_replies)
        for point in playout.moves[KNOWN_MOVES : playout.move_count]:
            naive.play(coordinates(point))
        slack = 0 if weights is ZERO else 4  # A seki's liberties go to the stones beside them.
        assert abs(naive.black_lead() - playout.black_lead) <= slack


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
def test_a_reply_has_the_odds_of_its_gene(gene, board, last, answer):
    replies, policy = LocalReplies(), policy_of(Weights.of(GO_GENES, {f"playout_{gene}": 300}))
    list_replies(replies, policy, rows(board), point_at(*last), PASS)
    listed = [
        (moves.points[n], moves.odds[n]) for moves in (replies.urgent, replies.optional) for n in range(moves.count)
    ]
    favoured = [coordinates(point) for point, odds in listed if odds == 8 * EVEN_ODDS]
    assert answer in favoured if answer else not favoured


def test_every_hundred_doubles_the_odds():
    values = range(-1200, 1201, 37)
    weights = Weights.of(GO_GENES, {gene.name: n for gene, n in zip(PLAYOUT_GENES.genes, values, strict=False)})
    assert policy_of(weights).odds[: len(values)] == pytest.approx(
        [EVEN_ODDS * 2 ** (n / 100) for n in values], 1e-3, 1
    )


TIMID = Weights.of(GO_GENES, {gene.name: gene.low for gene in PLAYOUT_GENES.genes if "/" not in gene.name})
RECKLESS = Weights.of(GO_GENES, {gene.name: gene.high for gene in PLAYOUT_GENES.genes if "strung" in gene.name})


def replies_to(board, last, weights):
    policy, replies, rng = policy_of(weights), LocalReplies(), Rng()
    seed_rng(rng, 1)
    return {coordinates(draw_move(replies, policy, board, rng, point_at(*last), PASS, PASS)) for _ in range(20)}


@pytest.mark.parametrize(
    ("board", "last", "urgent"),
    [
        (
            rows("......... ......... ......O.. ......... ...X..... ..XOOX... .XOOX.... ..XX..... .........", "O"),
            (6, 6),
            {(5, 5)},
        ),
        (
            rows("......... ......... ......... ......... ...X..... ..XOO.... .XOOX.... ..XX..... ........."),
            (6, 5),
            {(6, 6)},
        ),
        (rows("...OX.. OOOOX.. XXXXX.. ....... ....... ....... ......."), (1, 4), {(1, 2)}),
        (
            rows("......... ......... ......... ......... ......... ......... XXXXXOOOO X.OOOXXXO X.OOOX..O"),
            (7, 6),
            {(8, 2), (9, 2)},
        ),
    ],
    ids=["run from a broken ladder", "keep up a ladder that works", "nakade", "an even race"],
)
def test_an_urgent_reply_is_played_whatever_its_odds(board, last, urgent):
    assert replies_to(board, last, TIMID) <= urgent


@pytest.mark.parametrize(
    ("board", "last", "needless"),
    [
        (
            rows("......... ......... ......... ......... ...X..... ..XOOX... .XOOX.... ..XX..... .........", "O"),
            (6, 6),
            (5, 5),
        ),
        (
            rows("......... ......... ......O.. ......... ...X..... ..XOO.... .XOOX.... ..XX..... ........."),
            (6, 5),
            (6, 6),
        ),
        (rows("...O.OX OOOOOOX XXXXXXX ....... ....... ....... ......."), (1, 4), (1, 2)),
    ],
    ids=["run into a ladder", "chase a broken ladder", "nakade beside a second eye"],
)
def test_a_reply_that_settles_nothing_is_left_to_its_odds(board, last, needless):
    assert replies_to(board, last, TIMID) - {needless}


@pytest.mark.parametrize(
    "weights", [TIMID, RECKLESS, CHAMPION, UNRULED], ids=["timid", "reckless", "champion", "unruled"]
)
@pytest.mark.parametrize(
    ("top", "owner"), [(".X.OX.X OOOOXXX XXXXX.X", 1), (".XXX.OX OOOOOOX XXXXXXX", -1)], ids=["dead", "seki"]
)
def test_playouts_kill_a_group_with_one_big_eye_and_keep_a_seki(top, owner, weights):
    games, policy, owners = PolicyGames(games=1), policy_of(weights), set()
    state = GameState(board=rows(top + " X.X.XXX" + " XXXXXXX" * 3, ko_rule=True))
    for seed in range(100):
        compiled(play_policy_games)(games, state, policy, policy, seed)
        owners.add(games.playout.owner[point_at(2, 2)])
    assert owners == {owner}


@pytest.mark.parametrize(
    "weights", [TIMID, RECKLESS, CHAMPION, UNRULED], ids=["timid", "reckless", "champion", "unruled"]
)
@pytest.mark.parametrize("seki", SEKIS.values(), ids=SEKIS)
def test_playouts_never_give_up_a_small_chain_that_is_in_seki(seki, weights):
    games, policy, board = PolicyGames(games=1), policy_of(weights), rows(seki, ko_rule=True)
    owners = {point: 1 if board.stone[point] == BLACK else -1 for point in board_points(7) if board.stone[point]}
    for seed in range(50):
        compiled(play_policy_games)(games, GameState(board=board), policy, policy, seed)
        assert {point: games.playout.owner[point] for point in owners} == owners


@pytest.mark.parametrize(
    "text",
    [
        "OOOOXXX O..OXXX O..OXXX OOOOXXX XXXXXXX X.X.XXX XXXXXXX",
        ".XXOOO. O.OXXO. OOOXOOO XXXXO.. .X.XOOO XXXXOOO XXXXOOO",
    ],
    ids=["a dead square four", "a seki whose outer wall has only big eyes"],
)
def test_playouts_judge_a_hard_fight_in_the_corner(text):
    games, policy, state = PolicyGames(games=1), policy_of(CHAMPION), GameState(board=rows(text, ko_rule=True))
    for seed in range(50):
        compiled(play_policy_games)(games, state, policy, policy, seed)
        assert games.playout.owner[point_at(1, 2)] == 1


def test_policy_games_are_won_by_the_evolved_policy():
    game = GoGame(Setup({"size": 9, "policy_games": 100}))
    results = game.play([Pairing((Player(CHAMPION), Player(fixed="random")), 1)])
    assert results.odds[0, 0, 0] == results.odds[0, 1, 2] > 0.8
    assert {gene.name for gene in game.genes if not gene.frozen} == {gene.name for gene in PLAYOUT_GENES.genes}
