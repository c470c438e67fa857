import pytest

from evolve.chess.protocol import MATE_SCORE, Option, last_score


@pytest.mark.parametrize(
    ("output", "score"),
    [
        ("info depth 1 score cp 5\ninfo depth 2 score cp -12 pv e2e4\ninfo nodes 9", -12),
        ("info multipv 1 score cp 800 pv d2d5\ninfo multipv 2 score cp -700 pv d2d4\ninfo score cp 1 multipv 12", 800),
        ("info score cp 30\ninfo score cp 900 lowerbound\ninfo score upperbound cp -900", 30),
        ("info depth 9 score cp 900 upperbound nodes 5", None),
        ("info\tscore  cp\t+7\r\ninfo string score cp 900\ninfo depth 3 string my score cp 900\nmy score cp 900", 7),
        ("info score cp 3 string no upperbound here", 3),
        ("info depth 1 multipv  1 score cp 20\ninfo multipv\t 2 score cp 3", 20),
        ("info score mate 2", MATE_SCORE),
        ("info score mate -2", -MATE_SCORE),
    ],
)
def test_the_score_is_the_last_exact_one_of_the_best_line(output, score):
    assert last_score(output) == score


@pytest.mark.parametrize(
    ("kind", "rest", "fields"),
    [
        ("spin", " default -3 min -10 max 20", ("-3", "-10", "20", [])),
        ("string", " default my default var file", ("my default var file", "", "", [])),
        ("string", " default", ("", "", "", [])),
        (
            "combo",
            " default min risk var min risk var default var max",
            ("min risk", "", "", ["min risk", "default", "max"]),
        ),
        ("button", "", ("", "", "", [])),
    ],
)
def test_an_option_is_read_whatever_words_its_values_hold(kind, rest, fields):
    assert Option.read("Name", kind, rest)[2:] == fields
