import csv
import json
from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np
import pytest

from engine.conformance import check_game, trial_pairings
from engine.game import Pairing, Player, Setup
from engine.tictactoe.exact import odds_of_winning
from engine.tictactoe.game import TicTacToe
from engine.tictactoe.genes import OPEN_BOARDS, TICTACTOE_GENES
from engine.tictactoe.player import chosen_square
from engine.tictactoe.policy import policy_of
from engine.tictactoe.rules import all_boards, is_over
from engine.weights import WeightsFile, read_weights, shipped_champion
from tests.support.runs import champion, rows

CAREFUL = Player(fixed="careful")
LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


def has_won(board, mark):
    return any(all(board[int(square)] == mark for square in line) for line in LINES)


def after(board, square):
    assert board[square] == "."
    return board[:square] + "XO"[board.count(".") % 2 == 0] + board[square + 1 :]


@cache
def minimax(board):
    """1 if the side to move can force a win, 0 for a draw, -1 for a loss."""
    if has_won(board, "X") or has_won(board, "O"):
        return -1
    return max((-minimax(after(board, square)) for square in range(9) if board[square] == "."), default=0)


def weights_of(values):
    return WeightsFile("tictactoe", values).weights_for("tictactoe", TICTACTOE_GENES)


def random_players():
    tables = [pairing.players[0] for pairing in trial_pairings(TicTacToe(Setup()), TICTACTOE_GENES, 8)]
    rng, features = Random(1), [gene.name for gene in TICTACTOE_GENES if gene.kind == "integer"]
    heuristics = [{"use_heuristic": 1, **{name: rng.randint(-3, 3) for name in features}} for _ in range(2)]
    return [player for player in tables if player.weights] + [Player(weights_of(own)) for own in heuristics]


def figures(folder):
    return {own["name"]: own["exactly"] for own in champion(folder)["provenance"]["stages"][-1]["figures"]}


def test_the_boards_that_pass_the_filter():
    assert len(all_boards()) == 5478
    assert list(Counter(9 - board.count(".") for board in OPEN_BOARDS).values()) == [1, 3, 12, 18, 24, 17, 16, 5, 5]
    assert check_game(TicTacToe(Setup({"games": 10}))) == []


def test_careful_random_against_itself():
    (odds,) = TicTacToe(Setup({"exact": True})).play([Pairing((CAREFUL, CAREFUL), 0)]).odds
    assert odds[:, 0] == pytest.approx([0.31138, 0.17381], abs=5e-6)


@pytest.mark.parametrize("chance", [{}, {"opening_moves": 8}, {"opening_moves": 2, "slips": 0.2}])
def test_sampled_games_tend_to_the_exact_odds(chance):
    pairings = [Pairing((player, CAREFUL)[:: (-1) ** seed], seed) for seed, player in enumerate(random_players())]
    exact, sampled = (
        TicTacToe(Setup(chance | own)).play(pairings).odds for own in ({"exact": True}, {"games": 200_000})
    )
    assert sampled == pytest.approx(exact, abs=0.005)


def test_training_plays_the_bots_moves_and_gets_its_true_odds():
    game, players = TicTacToe(Setup({"exact": True})), random_players()
    for player in players[-3:]:
        picks = {board: chosen_square(board, player.weights) for board in all_boards() if not is_over(board)}
        policy = dict(zip(all_boards(), policy_of(player).tolist(), strict=True))
        assert all(policy[board] == 1 << square for board, square in picks.items())
        truth = odds_of_winning(
            lambda board, picks=picks: [picks[board]], lambda b: np.flatnonzero([m == "." for m in b]), "X"
        )
        assert game.play([Pairing((player, Player(fixed="random")), 0)]).odds[0, 0, 0] == pytest.approx(float(truth))


def test_the_shipped_champion_gives_nothing_away_on_any_board(engine):
    boards = [board for board in all_boards() if not is_over(board)]
    squares = map(int, engine("\n".join(boards), "tictactoe").out.split())
    spoilt = [
        board for board, square in zip(boards, squares, strict=True) if -minimax(after(board, square)) < minimax(board)
    ]
    assert spoilt == []
    player = Player(weights_of(read_weights(shipped_champion("tictactoe")).values))
    found = {name: value for name, value, _ in TicTacToe(Setup()).figures(player)}
    assert [found[name] for name in ("X wins", "O wins")] == [Fraction(89, 96), Fraction(82, 315)]
    assert [found[name] for name in ("X loses", "O loses", "ways to beat X", "ways to beat O")] == [0] * 4


def test_a_sweep_of_the_penalty_finds_each_optimum(evolve, tmp_path):
    arguments = ["sweep", "tictactoe", "rewards.loss", -1, -5, -7, "--out", "sweep", "--set", "yardsticks.every=50"]
    assert "82/315" in evolve(*arguments, "--set", "optimizer.population=150", "--jobs", 1).out
    found = [figures(tmp_path / f"sweep/loss_{loss}") for loss in (-1, -5, -7)]
    assert [(own["O wins"], own["O loses"]) for own in found] == [
        ("46/105", "4/105"),
        ("26/63", "8/315"),
        ("82/315", "0"),
    ]
    assert {(own["X wins"], own["X loses"]) for own in found} == {("89/96", "0")}
    table = list(csv.DictReader((tmp_path / "sweep/sweep.csv").read_text().splitlines()))
    assert (table[0]["rewards.loss"], float(table[0]["O wins"])) == ("-1", pytest.approx(46 / 105))
    assert (tmp_path / "sweep/sweep.png").read_bytes().startswith(b"\x89PNG")
    assert "generation" not in evolve(*arguments, "--set", "optimizer.population=150").err
    assert "a different job" in evolve(*arguments, status=2).err
    assert "Give each value once" in evolve("sweep", "tictactoe", "seed", 1, 1, status=2).err
    assert "A penalty is negative" in evolve("sweep", "tictactoe", "rewards.loss", -1, 5, status=2).err
    assert not (tmp_path / "runs").exists()


def test_the_article_plays_a_million_games_a_generation(evolve, tmp_path):
    small = ["--set", "generations=2", "--set", "playoff.pairs=2"]
    evolve("run", "tictactoe-article", *small, "--out", "run", "--jobs", 1)
    assert [int(row["games"]) for row in rows(tmp_path / "run/history.csv")] == [10**6 * n for n in (1, 2, 3, 4)]
    assert {row["unit"] for row in rows(tmp_path / "run/yardsticks.csv")} > {"reward", "odds against careful random"}


def test_self_play_makes_the_heuristic_unbeatable(evolve, engine, tmp_path):
    evolve("run", "tictactoe-heuristic", "--out", "run", "--jobs", 1, "--set", "yardsticks.every=100")
    assert [figures(tmp_path / "run")[f"ways to beat {mark}"] for mark in "XO"] == ["0", "0"]
    assert engine("", "tictactoe", "--weights", "run", "XX.OO....").out == "2\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_boards_as_people_write_them(engine, encoding):
    assert engine("xx. / oo. / ...\r\n\r\n XX.O..... \r\n---OO-XX-".encode(encoding), "tictactoe").out == "2\n2\n8\n"


def test_a_board_as_arguments(engine):
    assert engine("", "tictactoe", "---OO-XX-").out == engine("", "tictactoe", "...", "OO.", "XX.").out == "8\n"


@pytest.mark.parametrize(
    ("board", "message"),
    [("XO", "nine of"), ("XO..Z....", "nine of"), ("OO.......", "can't come up"), ("XXXOO....", "finished")],
)
def test_bad_boards(engine, board, message):
    assert message in engine("", "tictactoe", board, status=2).err
    assert "stdin, line 2" in engine(f".........\n{board}\n", "tictactoe", status=2).err


def test_games_without_any_chance_count_once(evolve):
    match = ["match", "champion", "zero", "--set=game=tictactoe", "--pairs", 20, "--json"]
    assert json.loads(evolve(*match).out)["effective_pairs"] == 1
    assert "effective_pairs" not in json.loads(evolve(*match, "--set=options.opening_moves=2").out)
