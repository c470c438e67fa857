"""Othello as the trainer sees it."""

import json
import sys

import pytest

from engine.conformance import check_game
from engine.game import Pairing, Player, SettingError, Setup
from engine.othello.game import Othello
from engine.othello.referee import referee
from engine.othello.transcripts import read_games
from tests.support import naive_othello
from tests.support.othello import random_weights, value_of
from tests.support.programs import program

RANDOM = Player(fixed="random")
SMALL_PLAYOFF = "playoff={finalists: 1, past_champions: 0, pairs: 5, verdict_pairs: 5}"


def transcripts(black, white, seeds, **options):
    return Othello(Setup(options)).transcribe([Pairing((black, white), seed) for seed in seeds]).transcripts


def test_it_keeps_the_promises_of_a_game():
    assert check_game(Othello(Setup())) == []


def test_self_play_is_legal_greedy_and_scored_as_the_naive_rules_have_it():
    player = Player(random_weights())
    seats = [(player, RANDOM), (RANDOM, player), (player, player), (player, RANDOM)]
    results = Othello(Setup({"opening_moves": 44})).transcribe(
        [Pairing(pair, 2**63 + n) for n, pair in enumerate(seats)]
    )
    for pair, squares, margins in zip(seats, results.transcripts, results.margins, strict=True):
        *positions, (end, _) = naive_othello.positions(squares)
        assert naive_othello.moves(end, "X") == naive_othello.moves(end, "O") == []
        assert margins.tolist() == [naive_othello.lead(end, side) for side in "XO"]
        for (marks, side), square in list(zip(positions, squares, strict=True))[44:]:
            if pair["XO".index(side)] is player:
                values = {
                    move: value_of(naive_othello.after(marks, side, move), naive_othello.OTHER[side])
                    for move in naive_othello.moves(marks, side)
                }
                assert square == min(values, key=values.get)
    assert len(set(results.digests)) == 4


def test_the_referee_plays_the_games_that_the_kernel_does():
    """Solving from one empty square changes no move, but takes the search and the referee."""
    player, seeds = Player(random_weights()), range(10)
    for pair in ((player, player), (RANDOM, player)):
        assert transcripts(*pair, seeds) == transcripts(*pair, seeds, solve=1)


def test_a_player_s_own_options_come_before_the_game_s():
    plain, deep = Player(random_weights()), Player(random_weights(), options={"depth": 2, "solve": 6})
    assert transcripts(deep, deep, [1]) == transcripts(plain, plain, [1], depth=2, solve=6)
    assert transcripts(deep, deep, [1]) != transcripts(plain, plain, [1])


def test_a_resignation_loses_the_whole_board():
    squares, lead = referee(None, lambda board, squares: None, 1, 8)
    assert (len(squares), lead) == (9, 64)


def test_short_openings_are_counted():
    assert [Othello(Setup({"opening_moves": moves})).opening_count() for moves in (0, 3, 8)] == [1, 56, None]


@pytest.mark.parametrize("options", [{"depth": 0}, {"solve": 61}, {"opening_moves": 1.5}, {"dept": 2}])
def test_bad_options_are_refused(options):
    with pytest.raises(SettingError, match=next(iter(options))):
        Othello(Setup(options))
    with pytest.raises(SettingError, match=next(iter(options))):
        Othello(Setup()).check_player(Player(random_weights(), options=options))


def test_the_replay_rates_each_legal_move_and_plays_the_best():
    game = Othello(Setup())
    *frames, end = game.replay(Player(random_weights()), 3).frames
    for frame in frames[8:]:
        side = "X" if "Black" in frame.caption else "O"
        rated = {square: score for square, score in enumerate(frame.scores) if score is not None}
        assert list(rated) == naive_othello.moves(frame.stones, side)
        assert frame.move == max(rated, key=rated.get)
    assert str(abs(naive_othello.lead(end.stones, "X"))) in end.caption


def test_the_champion_beats_grhino_and_the_records_can_be_read_back(evolve, tmp_path):
    grhino = f"gtp:{program('gtp-rhino', 'grhino')} -b 0 -r 0 -m 1 -e 1 -w 1"
    match = ["match", "champion,depth=2", grhino, "--set=game=othello", "--pairs", 3, "--out", "match", "--json"]
    assert json.loads(evolve(*match).out)["wins"] >= 5
    games = [game for path in (tmp_path / "match" / "games").iterdir() for game in read_games(path)]
    assert [type(game) for game in games] == [bytes] * 6


def test_an_engine_s_illegal_move_is_a_fault(evolve, tmp_path):
    (tmp_path / "a1.py").write_text("import sys\nfor line in sys.stdin: print('= a1\\n', flush=True)")
    match = ["match", "random", f"gtp:{sys.executable} -I -S a1.py", "--set=game=othello", "--pairs", 1]
    assert "made the illegal move 'a1'" in evolve(*match, status=1).err
