"""`engine FILE.py:Class` and `engine play FILE.py:Class`."""

import itertools
import os
import re
import shutil
import time

import pytest

from engine.game import Setup
from engine.turns.cli import bot_of
from engine.weights import WeightsFile
from tests.support import turn_games
from tests.support.turn_games import Coins, Noughts, random_player, random_positions

NOUGHTS = "games.py:Noughts"
CENTRE = {"squares": [[1, 0, 1], [0, 4, 0], [1, 0, 1]], "pairs": 0.5}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(turn_games.__file__, "games.py")
    WeightsFile("noughts", CENTRE).write(tmp_path / "centre.json")


@pytest.mark.parametrize(
    ("stdin", "arguments"),
    [
        ("(0, 0)\n(1, 1)\n(0, 1)\n", []),
        ("(0,0) (1,1), (0, 1)", []),
        ("(0, 0)\r\n\r\n(1, 1)\r\n(0, 1)".encode("utf-16"), []),
        ("", ["(0, 0)", "(1,1) (0,1)"]),
    ],
)
def test_it_reads_the_moves_so_far_as_people_write_them(engine, stdin, arguments):
    assert engine(stdin, NOUGHTS, "--weights", "centre.json", *arguments).out == "(0, 2)\n"


def test_names_that_begin_alike_or_differ_only_in_case_are_told_apart():
    names = {"left": "b", "right": "B", None: "b 1"}
    game = type("Named", (Coins,), {"move_name": lambda game, move: names[move]})(Setup())
    bot = bot_of(game, WeightsFile("named", {}))
    for state, history in random_positions(game, 30):
        assert bot.unfinished_state([("here", " ".join(history))]) == state


@pytest.mark.parametrize(
    ("stdin", "arguments", "message"),
    [
        ("(0, 0)\n(0, 0)", [NOUGHTS], "stdin, line 2: move 2, at '(0, 0)', is not legal. The legal moves are (0, 1),"),
        ("(0,0) (1,0) (0,1) (1,1) (0,2)", [NOUGHTS], "the game is over"),
        ("(0,0) (1,0) (0,1) (1,1) (0,2) (2,2)", [NOUGHTS], "over by then"),
        ("", [NOUGHTS, "--depth", "0"], "--depth: 0 is out of range"),
        ("", ["games.py:Coins", "--weights", "centre.json"], "these weights are for 'noughts'"),
        ("", ["play", "games.py"], "name the class too"),
        ("", ["play", "games.py:Nought"], "can't load games.py:Nought"),
        ("", ["play", "missing.py:Noughts"], "No such file"),
        ("", ["play", "tests.support.toy_game:Darts"], "is not a TurnGame"),
    ],
)
def test_bad_input_is_refused(engine, stdin, arguments, message):
    assert message in engine(stdin, *arguments, status=2).err


def test_the_loop_answers_each_line_and_ends_with_the_game(engine):
    lines = "\n(0,1)\r\n(0,2)\n\n"
    printed = engine(lines, NOUGHTS, "--weights", "centre.json", "--loop", "--depth", "1").out
    assert printed == "(1, 1)\n(0, 0)\n(2, 2)\n"
    assert "stdin, line 2: move 1" in engine("\n(1,1)\n", NOUGHTS, "--weights", "centre.json", "--loop", status=2).err


def test_the_clock_ends_a_search_and_python_s_start_counts_against_the_first_move(engine, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(time, "perf_counter", lambda: next(ticks) / 1000)
    monkeypatch.setattr(time, "process_time", lambda: 0.06)
    engine("", NOUGHTS, "--ms", "100")
    assert 40 <= next(ticks) <= 45


def test_a_person_plays_and_may_slip(engine):
    typed = "(0,0)\n(1,1)\n(2,2)\n(2,1)\n(1,0)\n(0,1)\n(1,2)\n(2,0)\n"
    printed = engine(typed, "play", NOUGHTS, "--weights", "centre.json", "--side", "second").out
    assert printed.startswith("I play (1, 1).\n\n...\n.X.\n...\n")
    assert "'(1,1)' is not legal" in printed
    assert printed.endswith("I win.\n")
    assert engine("quit\n", "play", NOUGHTS).out.endswith("Game abandoned.\n")


def test_the_newest_champion_of_that_game_plays_with_its_trained_options(engine, tmp_path):
    assert "the default weights play" in engine("", "games.py:Coins").err
    for age, (run, game, coins) in enumerate([("other", "Noughts", 9), ("new", "Coins", 1), ("old", "Coins", 9)]):
        path = tmp_path / "runs" / run / "champion.json"
        path.parent.mkdir(parents=True)
        WeightsFile(game, {}, {"job": {"game": f"games.py:{game}", "options": {"coins": coins}}}).write(path)
        os.utime(path, (1000 - age, 1000 - age))
    printed = engine("left", "games.py:Coins", status=2).err
    assert "runs/new plays" in printed
    assert "the game is over" in printed


def test_an_explanation_gives_the_features_at_the_end_of_the_best_line(engine):
    printed = engine("(0,0) (0,1)", NOUGHTS, "--weights", "centre.json", "--depth", "1", "--explain")
    rows = [re.split(r"\s{2,}", line) for line in printed.err.splitlines()]
    assert printed.out == "(1, 1)\n"
    assert rows[1:3] == [["(1, 1)", "5.5", "(1, 1)"], ["(2, 0)", "2.5", "(2, 0)"]]
    assert ["squares[1, 1]", "4", "1", "4", "4"] in rows
    assert rows[-1] == ["total", "5.5", "3"]


def test_an_explanation_begins_with_the_move_that_is_played():
    game = Noughts(Setup({"depth": 3}))
    bot = bot_of(game, WeightsFile("noughts", random_player(game).weights.plain()))
    for state, _ in random_positions(game, 16):
        assert bot.explain(state, bot.choose(state)[1]).splitlines()[1].startswith(game.move_name(bot.best_move(state)))
