"""A suite of positions, each with its right answer: ladders, nakade, races, seki, passing and cycles."""

import pytest

from engine.go.flags import DEFAULT_PLAYOUTS
from engine.go.player.player import GoPlayer
from engine.go.rules.board import BLACK, EMPTY, PASS, board_points, point_at
from engine.go.rules.moves import after_move
from engine.go.search.searcher import SearchRequest
from tests.support.go import CHAMPION, SEKIS, ZERO, rows, searched_move

LADDER = ".....X. ....XOO ...XOOX ..XOOX. ...XX.."


def ladder(breaker, to_move="X", fight=LADDER):
    """The fight begins on row 13, and its ladder runs towards the breaker at the top right."""
    lines = [""] * 4 + ["." * 14 + breaker] + [""] * 7 + fight.split() + [""] * 2
    return rows(" ".join(line.ljust(19, ".") for line in lines), to_move, ko_rule=True)


@pytest.mark.parametrize(("breaker", "works"), [("O", False), (".", True)], ids=["broken", "working"])
def test_it_carries_on_a_long_ladder_only_if_that_works(breaker, works):
    assert (searched_move(ladder(breaker), 1500, komi=7.5, last=(14, 7)) == (14, 8)) == works


@pytest.mark.parametrize(("breaker", "escapes"), [("O", True), (".", False)], ids=["broken", "working"])
def test_it_runs_from_a_long_ladder_only_if_that_is_broken(breaker, escapes):
    board = ladder(breaker, "O", LADDER.replace("....XOO", "....XOOX"))
    assert (searched_move(board, 1500, komi=7.5, last=(14, 8)) == (13, 7)) == escapes


@pytest.mark.parametrize("colour", "XO")
def test_it_finds_the_point_that_decides_life_and_death(colour):
    board = rows("...OX.. OOOOX.. XXXXX.. XXXXXXX OOOOOOO .O.O.O. OOOOOOO", colour)
    assert searched_move(board, komi=0.5) == (1, 2)


@pytest.mark.parametrize(
    ("top", "vital"),
    [
        ("OOO.OXX OXX.OXX .OOOOXX XXXXXXX", (2, 4)),
        ("O.OOXXX O.XOXXX OXXOXXX .OOOXXX", (2, 2)),
        ("OX.OXXX OOX.OXX .OOOOXX XXXXXXX", (1, 3)),
        ("OXXO.XX OX..OXX OXOOOXX OOOXXXX", (2, 3)),
        (".XOO.XX X.XO.XX OOOOXXX XXXXXXX", (2, 2)),
    ],
    ids=["straight three", "square four", "bent three", "bulky five", "pyramid four with an eye"],
)
def test_it_kills_by_a_sacrifice_that_looks_like_a_seki(top, vital):
    """The victim is two chains that meet at a false eye, or else the stones to be given up have an eye."""
    assert searched_move(rows(top + " XXXXXXX X.X.XXX XXXXXXX"), DEFAULT_PLAYOUTS, komi=30.5) == vital


def test_with_the_rules_for_eyes_a_small_search_kills_a_square_four():
    board = rows("O.OOXXX O.XOXXX OXXOXXX .OOOXXX XXXXXXX X.X.XXX XXXXXXX")
    assert searched_move(board, 3000, komi=30.5) == (2, 2)


def test_it_wins_a_capturing_race_from_the_outside():
    race = "..OOO.XXX.. XXXXOOOOXXO ...XXXXXOOO XXX.XXXO.O. XXXXXXXOOOO"
    filler = " XXXXXXOOOOO" * 6
    assert searched_move(rows(race + filler), komi=20.5) == (1, 2)


@pytest.mark.parametrize("weights", [ZERO, CHAMPION], ids=["zero", "champion"])
@pytest.mark.parametrize("top", [".X.X... XXXX.O. XXXX...", "...OX.X OOOOXXX XXXXX.X", "..OX.X. ..OXXXX OOOXXXX"])
def test_dead_stones_are_captured_before_a_pass(top, weights):
    board = rows(top + " XXXXXXX" * 4)
    while played := searched_move(board, 300, weights):
        board = after_move(after_move(board, point_at(*played)), PASS)
    assert {board.stone[point] for point in board_points(7)} == {EMPTY, BLACK}


@pytest.mark.parametrize(("top", "dead"), [(".X.OX.X OOOOXXX XXXXX.X", 5), (".XXX.OX OOOOOOX XXXXXXX", 0)])
def test_a_group_that_falls_to_a_sacrifice_is_dead_and_one_in_seki_is_not(top, dead):
    for colour in "XO":
        board = rows(top + " X.X.XXX" + " XXXXXXX" * 3, colour)
        assert len(GoPlayer(CHAMPION, 7).dead_stones(SearchRequest(board))) == dead


def test_it_passes_when_all_is_settled():
    settled = "..XO.O. XXXOOOO ..XO..O XXXOOOO .X.XO.. XXXXOOO XXXOOOO"
    assert [searched_move(rows(settled, colour)) for colour in "XO"] == [None, None]


@pytest.mark.parametrize("seki", SEKIS.values(), ids=SEKIS)
def test_it_leaves_a_seki_alone_and_counts_its_stones_as_alive(seki):
    assert [searched_move(rows(seki, colour)) for colour in "XO"] == [None, None]
    assert GoPlayer(CHAMPION, 7).dead_stones(SearchRequest(rows(seki))) == []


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


@pytest.mark.parametrize(("wall", "takes"), [("XXXXXXX .X.X.X. XXXXXXX", False), ("OOOOOOO .O.O.O. OOOOOOO", True)])
def test_under_contest_rules_a_ko_is_taken_only_when_behind(wall, takes):
    board = rows(f".XXO.O. XXO.OOO .XXOO.O XXXOOOO {wall}")
    assert (searched_move(board) == (2, 4)) == takes
    board.has_ko_rule = True
    assert searched_move(board) == (2, 4)


def test_it_passes_for_the_win_when_only_a_ko_is_left():
    board = rows("OOOO.O.O. XXOOOOOXO .XOOXOXXX XXXXXXXX. XOXX.X.XX OOXOXXX.X O.OOX.XX. .OOOOXX.X OO.OXXXX.")
    assert [searched_move(board, playouts) for playouts in (100, 2000)] == [None, None]


def test_a_move_that_would_repeat_a_position_is_not_played():
    board = rows(".XXO.O. XXO.OOO .XXOO.O XXXOOOO XXXXXXX .X.X.X. XXXXXXX", ko_rule=True)
    seen = {bytes(after_move(board, point_at(2, 4)).stone)}
    for playouts in (0, 500):
        assert GoPlayer(CHAMPION, 7).move(SearchRequest(board), playouts) == point_at(2, 4)
        assert GoPlayer(CHAMPION, 7).move(SearchRequest(board), playouts, seen) != point_at(2, 4)


SEND_TWO = ".O.X.XO OXXXXXO OOOOXOO O.OXXO. OOOXOOO XXXXO.O OOOOOOO"


@pytest.mark.parametrize(("ko_rule", "draws"), [(False, True), (True, False)], ids=["contest", "standard"])
def test_under_contest_rules_the_search_sees_a_cycle_that_is_longer_than_a_ko(ko_rule, draws):
    """In this seki, White can send two stones and return one. Black must capture them, and can then only pass."""
    result = GoPlayer(CHAMPION, 7).search(SearchRequest(rows(SEND_TWO, "X", ko_rule), -40.5), 2000)
    (passing,) = [candidate for candidate in result.candidates if candidate.move == PASS]
    assert (passing.value < 0.6) == draws
