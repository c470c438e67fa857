"""Game records, as people have them."""

import pytest

from engine.errors import InputError
from engine.othello.board import square_name
from engine.othello.transcripts import as_transcript, read_games
from tests.support.othello import SHORTEST_GAME, random_games


def each_line(form):
    return lambda games: "".join(form([square_name(square) for square in game]) + "\n" for game in games).encode()


def pgn(names):
    turns = "\n".join(f"{turn + 1}. {' '.join(names[2 * turn : 2 * turn + 2]).upper()}" for turn in range(30))
    return f'[Event "Open d4"]\n[Black "Ré"]\n[Result "33-31"]\n{turns[:9]}{{ or a1? }}{turns[9:]}\n'


def ggf(names):
    board = "8 " + "-------- " * 3 + "---O*--- ---*O--- " + "-------- " * 3 + "*"
    passed = [*names[:9], "pa", *names[9:]]
    moves = "".join(f"{'BW'[ply % 2]}[{name.upper()}/-1.50/1.2]" for ply, name in enumerate(passed))
    return f"1 (;GM[Othello]PB[b2]PW[Ann]TY[8]RE[+2.00]\nBO[{board}]{moves};)"


def wthor(games):
    moves = [bytes(10 * (square // 8 + 1) + square % 8 + 1 for square in game).ljust(60, b"\0") for game in games]
    return bytes(12) + b"\x08\0\0\0" + b"".join(b"\1" * 8 + game for game in moves)


plain = each_line("".join)
FORMS = {
    "plain.txt": plain,
    "upper.txt": lambda games: plain(games).upper().replace(b"\n", b"\r\n\r\n"),
    "wide.txt": lambda games: plain(games).decode().encode("utf-16"),
    "spaced.txt": each_line(lambda names: f"{' '.join(names[:9])} PA -- pass {', '.join(names[9:])}  40-24"),
    "logistello.gam": each_line(lambda names: f"+{'-'.join(names)}: -14 10"),
    "table.csv": lambda games: b"id,winner,moves\n" + each_line(lambda names: f'7,"b2 Ann",-1,{"".join(names)}')(games),
    "games.pgn": lambda games: each_line(pgn)(games).decode().encode("latin-1"),
    "games.ggf": each_line(ggf),
    "ggf.txt": each_line(ggf),
    "titled.csv": lambda games: b"Games;;\n;;\nmoves;;\n" + plain(games) + b",,\n",
    "WTH_2001.WTB": wthor,
    "ours.txt": lambda games: "".join(as_transcript(game, ["a1\nb2", "c3"], 2) for game in games).encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_games(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name](random_games()))
    assert list(read_games(tmp_path / name)) == random_games()


def test_a_damaged_game_is_yielded_as_its_error(tmp_path):
    lines = [SHORTEST_GAME, "f5f5", "f5d6", "no moves", f"{SHORTEST_GAME}a1", SHORTEST_GAME]
    (tmp_path / "games.txt").write_text("\n".join(lines))
    first, *errors, last = read_games(tmp_path / "games.txt")
    assert first == last == bytes([19, 18, 17, 11, 4, 43, 51, 20, 29])
    assert [str(error).partition("games.txt, ")[2].partition(". ")[0] for error in errors] == [
        "line 2: move 2, f5, is illegal",
        "line 3: the game stops after move 2, before its end",
        "line 4: there are no moves",
        "line 5: move 10, a1, is illegal",
    ]


@pytest.mark.parametrize("change", [("TY[8]", "TY[8a]"), ("O*--- ---*O", "*O--- ---O*")])
def test_a_ggf_game_of_another_kind_is_named_as_such(tmp_path, change):
    game = each_line(ggf)(random_games()[:1]).decode()
    (tmp_path / "a.ggf").write_text(game + game.replace(*change))
    sound, other = read_games(tmp_path / "a.ggf")
    assert sound == random_games()[0]
    assert "line 3: the game is not standard Othello" in str(other)


def test_a_damaged_wthor_file(tmp_path):
    (tmp_path / "cut.wtb").write_bytes(wthor(random_games()[:2])[:-20])
    assert [type(game) for game in read_games(tmp_path / "cut.wtb")] == [bytes, InputError]
    (tmp_path / "text.wtb").write_text(SHORTEST_GAME)
    with pytest.raises(InputError, match="not a WTHOR file"):
        list(read_games(tmp_path / "text.wtb"))
