"""SGF files as people save them."""

import pytest

from engine.errors import InputError
from engine.go.formats.contest import format_position
from engine.go.formats.sgf_reader import read_collection, read_sgf
from engine.go.rules.board import BLACK, WHITE, board_points
from engine.go.rules.vertex import format_vertex

GAME = "(;GM[1]SZ[9]KM[7.5]PB[Zoë]\nAB[cc][cd][dc][dd]\n;W[gg];B[];W[gc]\n;B[ee](;W[ge])(;W[aa]))\n"


@pytest.mark.parametrize(
    "data",
    [
        GAME.encode("utf-8-sig"),
        GAME.encode("utf-16"),
        GAME.encode("latin-1"),
        GAME.replace("Zoë", "表").encode("shift-jis"),
        GAME.replace("Zoë", "評 (;W[aa").encode("shift-jis"),
        GAME.replace("Zoë", "ｱ").replace(";B[]", ";B[]C[能]").replace(";W[gc]", ";W[gc]C[x]").encode("shift-jis"),
        GAME.replace("GM[1]", ";GM[1];").encode(),
        GAME.replace("\n", "  \r\n\r\n").encode(),
        ("Saved from a mail:\n" + GAME + GAME).encode(),
        GAME.replace("[cc][cd][dc][dd]", "[cc:dd]").encode(),
        GAME.replace("[cd][dc]", "[cd]AB[dc]").encode(),
        GAME.replace("B[]", "B[tt]").encode(),
        GAME.replace("(;GM", "(\nGM").replace("Zoë", "山田").encode("shift-jis"),
        GAME.replace("(;W[ge])", "(W[ge])").encode(),
        GAME.replace(";W[gg];B[]", ";W[gg]B[]").encode(),
        GAME.replace("KM[7.5]", "").replace(";B[]", ";B[]KM[7.5]").encode(),
        GAME.replace("Zoë", "Zoë [3k\\] :) ;B[aa\\]").encode(),
        (GAME + ")\n-- \nSent from my phone [1]").encode(),
        *(GAME.replace("7.5", komi).encode() for komi in ("375", "750", "7,5", "")),
    ],
)
def test_sgf_files_as_people_save_them(tmp_path, data):
    (tmp_path / "é.sgf").write_bytes(data)
    record = read_sgf(tmp_path / "é.sgf", komi=7.5 if b"KM[]" in data else 0)
    expected = "000000000 000000000 001100200 001100000 000010200 000000000 000000200 000000000 000000000 0 0 1"
    assert (format_position(record.board).split(), record.komi) == (expected.split(), 7.5)


def test_an_sgf_file_s_defaults(tmp_path):
    blacks = ["(;)", "(;AB[dd][pp]PL[B])", "(;PL[B];AB[dd][pp])", "(;AB[dd][pp];AW[cc])"]
    whites = ["(;HA[2]AB[dd][pp])", "(;HA[2];AB[dd];AB[pp])", "(;AB[dd]AW[pp]PL[White])"]
    for text, turn in {**dict.fromkeys(blacks, BLACK), **dict.fromkeys(whites, WHITE)}.items():
        (tmp_path / "game.sgf").write_text(text)
        record = read_sgf(tmp_path / "game.sgf")
        assert (record.size, record.board.to_move) == (19, turn)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not an SGF game"),
        ("(;B[aa", "not an SGF game"),
        ("(;SZ[9]\nPB[bob [3k]]\n;B[cc])", "line 2: not an SGF game"),
        ("(;SZ[9];B[cc]\nC[smile :]) ];W[dd])", "line 2: a . ends the game here"),
        ("(;SZ[9];B[cc])\n;W[dd])", "line 1: a . ends the game here"),
        ("(;SZ[9];B[cc]C[a]) b](;W[dd])(;W[ee]))", "a . ends the game here"),
        (";SZ[9];B[cc]\n(;W[dd])(;W[ee]))", "line 1: there are moves before the game begins"),
        ("(;SZ[9];B[cc]\nC[c:\\];W[dd];B[ee])", "line 2: a value runs on"),
        ("(;PB[bob SZ[9];B[cc])", "a value runs on"),
        ("(;SZ[9];B[cc]W[dd]B[ee])", "move 1: one node has 2 moves of B"),
        ("(;SZ[9]HA[12];W[cc])", "has no fixed points"),
        ("(;SZ[9];b[cc])", "move 1: a property's name has no capital"),
        ("(;KM[6目半])", "the komi is '6目半'"),
        ("(;SZ[25])", "5 to 19"),
        ("(;SZ[9:13])", "square"),
        ("(;GM[3])", "not Go"),
        ("(;KM[lots])", "komi"),
        ("(;SZ[9];B[aa];W[kk])", "move 2: 'kk' is not a point"),
        ("(;SZ[9];B[aa];W[aa])", "move 2: A9 is taken"),
        ("(;SZ[9]AB[aa]AW[ab][ba])", "A9 has no liberty"),
    ],
)
def test_a_bad_sgf_file_gets_a_clear_error(tmp_path, text, message):
    (tmp_path / "game.sgf").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"game.sgf.*{message}"):
        read_sgf(tmp_path / "game.sgf")


def read(tmp_path, text):
    (tmp_path / "game.sgf").write_text(text)
    return read_sgf(tmp_path / "game.sgf")


@pytest.mark.parametrize(
    ("text", "black_stones", "full_komi"),
    [
        ("(;GM[1]SZ[19]HA[3]KM[0.5];W[qp];B[oq])", "D16 Q16 D4 P3", 0.5),
        ("(;HA[2]KM[0.5]RU[Chinese])", "Q16 D4", 2.5),
        ("(;HA[2]KM[0.5]RU[AGA]AB[aa][bb];W[cc])", "A19 B18", 1.5),
        ("(;HA[2]KM[0.5]RU[Chinese];B[aa];B[bb];W[cc];B[dd])", "A19 B18 D16", 2.5),
        ("(;HA[1]KM[0.5]RU[Chinese];B[aa];W[cc])", "A19", 0.5),
    ],
)
def test_handicaps(tmp_path, text, black_stones, full_komi):
    record = read(tmp_path, text)
    stones = [format_vertex(point, 19) for point in board_points(19) if record.board.stone[point] == BLACK]
    assert (stones, record.full_komi) == (black_stones.split(), full_komi)


@pytest.mark.parametrize(
    ("header", "komi"),
    [
        ("AP[foxwq]RU[Chinese]KM[350]", 7),
        ("AP[foxwq]RU[Japanese]KM[650]", 6.5),
        ("AP[foxwq]RU[Japanese]KM[50]", 0.5),
        ("AP[foxwq]KM[0]", 0),
        ("RU[Chinese]KM[350]", 7),
        ("RU[Chinese]KM[750]", 7.5),
        ("RU[Chinese]KM[3.5]", 3.5),
        ("KM[3.75]", 7.5),
        ("KM[275]", 5.5),
        ("KM[50]", 50),
        ("KM[-6.5]", -6.5),
        ("KM[-650]", -6.5),
        ("KM[-375]", -7.5),
    ],
)
def test_komi_in_hundredths_and_in_stones(tmp_path, header, komi):
    assert read(tmp_path, f"(;GM[1]SZ[9]{header})").komi == komi


def test_a_damaged_game_in_a_collection_costs_only_itself(tmp_path):
    games = ["(;SZ[9];B[aa])", "(;SZ[9]C[a] b](;B[bb])(;B[cc]))", "(;SZ[9];B[aa];W[aa])", "(;SZ[9];B[aa];W[bb])"]
    (tmp_path / "all.sgf").write_text("\n".join(games))
    first, broken, illegal, last = read_collection(tmp_path / "all.sgf")
    assert (first.move_count, last.move_count) == (1, 2)
    assert "all.sgf, line 2" in str(broken)
    assert "all.sgf, game 3, move 2: A9 is taken" in str(illegal)
