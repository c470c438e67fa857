import pytest

from engine.mastermind.history import read_history
from engine.mastermind.rules import Shape


@pytest.mark.parametrize(
    "table",
    [
        "guess,black,white\n1123,1,0\n1425,0,2",
        "guess,white,black\n1123,0,1\n1425,2,0",
        "Code;Whites;Reds\n1123;0;1\n1425;2;0",
        "# guess, w, b\n1123 0 1\n# result\n1425 2 0",
        "white pegs,black pegs,guess\n0,1,1123\n2,0,1425",
        "white,guess,black\n0,1123,1\n2,1425,0",
        "turn,guess,white,black\n1,1123,0,1\n2,1425,2,0",
        "#,guess,white,black\n1,1123,0,1\n2,1425,2,0",
        "guess,white,black\n1123 1 black\n1425 0 black 2 white",
        'My game,,,\nguess,white,black,Remarks\n1123,0,1,"hard, 2 1"\n1425,2,0,',
        "sep=;\nDate;guess;white;black\n1/2;1123;0;1\n1/2;1425;2;0",
        "# guess, white, black, notes\n1123 0 1\n1425 2 0",
        "1123 1 0\nguess,white,black\n1425,2,0",
    ],
)
def test_a_header_gives_the_order_of_the_columns(table):
    turns, palette = read_history([("here", line) for line in table.split("\n")], Shape(4, 6, True), None)
    assert [(palette.write(turn.guess), *turn.reply) for turn in turns] == [("1123", 1, 0), ("1425", 0, 2)]
