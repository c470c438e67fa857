"""`engine go`: positions as people type them, and as they get them wrong."""

import pytest

from engine.go.formats.contest import format_position, read_position
from tests.support.inputs import POSITION, SAVED_AS, WEIGHTS


def test_a_position_may_have_spaces_between_its_digits():
    spaced = "\n".join(" ".join(line) for line in POSITION.splitlines()[:-1]) + "\n0  0\tBlack"
    assert format_position(read_position(spaced, "spaced")) == POSITION


@pytest.mark.parametrize("playouts", [0, 200])
def test_explain_gives_terms_that_add_up(engine, playouts):
    printed = engine(POSITION, "go", "--explain", "--playouts", playouts)
    moves = []
    for line in printed.err.splitlines()[bool(playouts) :]:
        if line.startswith(" "):
            product, _, weight, _, amount, *_ = line.split()
            assert int(product) == int(weight) * int(amount)
            moves[-1][2].append(int(product))
        else:
            moves.append((*line.split(": score "), []))
    assert len(moves) == 5
    assert moves[0][0] + "\n" == printed.out == engine(POSITION, "go", "--playouts", playouts).out
    assert all(int(score.partition(",")[0]) == sum(products) for _, score, products in moves)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "stdin: no position"),
        (POSITION.replace("0 0 1\n", ""), "line 19: found"),
        (POSITION.replace("0 0 1", "0 0 3"), "line 20: found '0 0 3'"),
        (POSITION.replace("0 0 1", "-1 0 1"), "line 20"),
        (POSITION.replace("121", "1x1"), "line 7: found 'x'"),
        (POSITION.replace("121", "12"), "line 7: 18 digits"),
        (POSITION[20:], "19 digits, but the board has 18 rows"),
        ("000\n" * 3 + "0 0 1", "3 rows. Give 5 to 19"),
        ("21000\n10000\n00000\n00000\n00000\n0 0 1", "line 1: the chain at row 1, column 1 has no liberty"),
        ("0" * 2_000_000, "limit of 1 MiB"),
        (b"\xe9\xff", "Save it as UTF-8"),
    ],
    ids=range(11),
)
def test_bad_positions(engine, text, message):
    printed = engine(text, "go", status=2)
    assert message in printed.err
    assert printed.out == ""


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_position_however_saved_gives_the_clean_result(tmp_path, engine, save):
    path = tmp_path / "mon fichier é"
    path.write_bytes(save(WEIGHTS))
    assert engine(save(POSITION), "go", "--weights", path, "--playouts", 0).out == "6 5\n"
