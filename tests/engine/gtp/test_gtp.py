"""`engine gtp` as real clients drive it, SGF files as people save them, and GTP programs as players."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sgfmill import sgf

from engine.errors import InputError
from engine.go.formats.contest import format_position
from engine.go.formats.sgf_reader import read_sgf
from engine.go.rules.board import BLACK, WHITE, empty_board
from engine.gtp.clock import Clock
from tests.support.programs import SUPPORT

CLIENTS_SEND = """protocol_version name version known_command list_commands boardsize clear_board komi play genmove undo
fixed_handicap place_free_handicap set_free_handicap time_settings time_left final_score final_status_list quit loadsgf
reg_genmove"""
WALLS = ["boardsize 7", *(f"play {colour}{row}" for row in range(1, 8) for colour in ("b d", "w e"))]
GAME = "(;GM[1]SZ[9]KM[7.5]PB[Zoë]\nAB[cc][cd][dc][dd]\n;W[gg];B[];W[gc]\n;B[ee](;W[ge])(;W[aa]))\n"
GNU_GO = "--mode gtp --level 0 --seed {seed} --chinese-rules --never-resign --positional-superko"


@pytest.fixture
def gtp(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*commands, flags=("--playouts", 200)):
        printed = engine("\n".join(commands), "gtp", *flags).out
        assert printed.endswith("\n\n")
        return [reply.rstrip() for reply in printed[:-2].split("\n\n")]

    return run


def gnu_go_says(gnugo, commands):
    done = subprocess.run(
        [gnugo, "--mode", "gtp", "--chinese-rules"], input="\n".join([*commands, ""]), capture_output=True, text=True
    )
    return done.stdout.strip().split("\n\n")


def test_it_knows_what_clients_send(gtp):
    listed, version, *known = gtp("list_commands", "version", "known_command GenMove", "known_command on_play")
    assert set(listed.split()) >= set(CLIENTS_SEND.split())
    assert re.fullmatch(r"= \d+\.\d+[.\d]*", version)
    assert known == ["= true", "= false"]


def test_ids_comments_blank_lines_and_letter_case(gtp):
    lines = [
        "\ufeff",
        "# hello",
        "7 Protocol_Version # why\r",
        " \t",
        "8\tPLAY\tWhite q16",
        "9 dance",
        "10",
        "11 quit",
        "name",
    ]
    assert gtp(*lines) == ["=7 2", "=8", "?9 unknown command", "?10 unknown command", "=11"]


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        ("boardsize 25", "unacceptable size"),
        ("boardsize nine", "syntax error"),
        ("komi nan", "syntax error"),
        ("play b", "syntax error"),
        ("play b I5", "syntax error"),
        ("play red c3", "syntax error"),
        ("play w E5", "illegal move"),
        ("play w T19", "illegal move"),
        ("genmove", "syntax error"),
        ("fixed_handicap 2", "board not empty"),
        ("set_free_handicap a1 a1", "bad vertex list"),
        ("final_status_list asleep", "syntax error"),
        ("time_left b soon 0", "syntax error"),
        ("loadsgf nowhere.sgf", "cannot load file"),
        ("é" * 3_000_000, "unknown command"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_command_is_refused_and_changes_nothing(gtp, command, refusal):
    *_, before, reply, after = gtp("boardsize 9", "play b e5", "showboard", command, "showboard")
    assert reply.startswith(f"? {refusal}")
    assert before == after


def test_any_colour_may_move_and_any_move_be_taken_back(gtp):
    moves = ["play w c3", "play w d4", "play b pass", "genmove b", "genmove b"]
    replies = gtp("boardsize 9", "showboard", *moves, "showboard", *["undo"] * 6, "showboard")
    assert (replies[7].count("X"), replies[7].count("O")) == (2, 2)
    assert replies[-2:] == ["? cannot undo", replies[1]]


def test_ko_and_positional_superko(gtp):
    ko = [
        "boardsize 9",
        *(f"play b {at}" for at in ("a2", "b1", "b3")),
        *(f"play w {at}" for at in ("c1", "c3", "d2", "b2")),
    ]
    replies = gtp(*ko, "play b c2", "play w b2", "play w pass", "play b pass", "play w b2", "play w h8", "play w b2")
    assert replies[len(ko) :] == ["=", "? illegal move", "=", "=", "? illegal move", "=", "="]


def test_fixed_handicaps_are_gnu_go_s(gtp, gnugo):
    sizes = [7, 8, 9, 11, 13, 14, 19]
    commands = [line for size in sizes for n in range(11) for line in (f"boardsize {size}", f"fixed_handicap {n}")]
    for command, ours, theirs in zip(commands, gtp(*commands), gnu_go_says(gnugo, commands), strict=True):
        if command != "fixed_handicap 0":
            assert set(ours.split()) == set(theirs.split()) or ours[0] == theirs[0] == "?", command


def test_free_handicaps(gtp):
    replies = gtp(
        "boardsize 9", "place_free_handicap 12", "showboard", "undo", "clear_board", "set_free_handicap c3 G7"
    )
    assert (len(set(replies[1].split()[1:])), replies[2].count("X")) == (12, 12)
    assert replies[3:] == ["? cannot undo", "=", "="]


def test_scoring_takes_dead_stones_off(gtp):
    replies = gtp(*WALLS, "play w a2", "play w a3", "komi 0.5", "final_status_list dead", "final_score")
    assert replies[-2:] == ["= A3 A2", "= B+6.5"]


def test_only_a_courteous_engine_leaves_dead_stones_or_resigns(gtp):
    game = [*WALLS, "komi 0.5", "play w a2", "play w a3", "play w pass", "genmove b"]
    assert gtp(*game)[-1] != "= pass"
    assert gtp(*game, flags=["--courteous", "--playouts", 500])[-1] == "= pass"
    lost = [
        *WALLS,
        *(f"play b {column}{row}" for row in range(1, 8) for column in "bc"),
        "komi 48.5",
        "play w f2",
        "play w f6",
        "genmove b",
    ]
    assert gtp(*lost, flags=["--playouts", 500])[-1] != "= resign"
    assert gtp(*lost, flags=["--courteous", "--playouts", 500])[-1] == "= resign"


def test_time_only_lowers_the_count():
    clock, board = Clock(), empty_board(10)
    assert clock.playouts(board, 50_000) == 50_000
    for settings, count in [((0, 5, 0), 50_000), ((100, 0, 0), 6_000), ((0, 30, 10), 18_000), ((1e9, 0, 0), 50_000)]:
        clock.set(*settings)
        assert clock.playouts(board, 50_000) == count
    for left, count in [((66, 0), 12_000), ((10, 20), 3_000), ((0, 0), 1), ((-3, 1), 1)]:
        clock.tell(BLACK, *left)
        assert (clock.playouts(board, 50_000), clock.playouts(board, 0)) == (count, 0)


def test_loadsgf_and_reg_genmove(gtp, engine):
    Path("my game.sgf").write_text(GAME, encoding="utf-8")
    replies = gtp(
        "loadsgf my game.sgf 3", "showboard", "reg_genmove w", "showboard", "genmove w", "loadsgf my game.sgf"
    )
    assert (replies[0], replies[1], replies[2], replies[5]) == ("= white", replies[3], replies[4], "= black")
    row, column = map(int, engine("", "go", "--sgf", "my game.sgf", "--move", 3, "--playouts", 200).out.split())
    assert "has 5 moves" in engine("", "go", "--sgf", "my game.sgf", "--move", 7, status=2).err
    assert replies[2] == f"= {'ABCDEFGHJ'[column - 1]}{10 - row}"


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


def test_a_match_with_gnu_go_is_scored_as_gnu_go_scores_it(evolve, gnugo):
    """This GNU Go leaves dead stones on the board."""
    players = ["champion,playouts=100", f"gtp:{gnugo} {GNU_GO}"]
    evolve("match", *players, "--set", "options.size=7", "--pairs", 2, "--out", "match", "--jobs", 1)
    games = sorted(Path("match/games").iterdir())
    assert len(games) == 4
    for path in games:
        verdict = gnu_go_says(gnugo, [f"loadsgf {path}", "final_score"])[1]
        assert sgf.Sgf_game.from_bytes(path.read_bytes()).get_winner().upper() == verdict[2]


def test_the_engine_over_gtp_plays_as_its_weights_do(evolve):
    outside = f"gtp:{sys.executable} -m engine gtp --playouts 50"
    small = ["--set", "options.size=7", "--pairs", 1, "--jobs", 1]
    evolve("match", "champion,playouts=50", outside, *small, "--out", "match")
    first, second = (re.findall(r"\b[BW]\[\w*\]", path.read_text()) for path in Path("match/games").iterdir())
    assert first == second
    assert len(first) > 20


def test_a_gtp_player_is_found_among_the_systems_games(evolve, tmp_path, monkeypatch):
    program = tmp_path / "games" / "passer"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\nexec {sys.executable} {SUPPORT / 'fake_engine.py'} gtp\n")
    program.chmod(0o755)
    match = ["match", "champion,playouts=0", "gtp:passer", "--set", "options.size=5", "--pairs", 1, "--jobs", 1]
    assert "no program that can run" in evolve(*match, status=2).err
    monkeypatch.setattr("evolve.external.programs._GAMES_FOLDERS", str(program.parent))
    assert "gtp:passer" in evolve(*match).out


def test_a_gtp_program_as_a_yardstick_and_a_faulty_one(evolve):
    fake = f"gtp:{sys.executable} {SUPPORT / 'fake_engine.py'} gtp"
    job = {"game": "go", "options": {"size": 5}, "generations": 1, "optimizer": {"population": 4}}
    job |= {"yardsticks": {"players": [fake], "pairs": 1}, "playoff": {"pairs": 1, "verdict_pairs": 1}}
    Path("job.yaml").write_text(json.dumps(job))
    evolve("run", "job.yaml", "--out", "run", "--jobs", 1)
    verdicts = json.loads(Path("run/champion.json").read_text())["provenance"]["stages"][0]["verdict"]
    assert [verdict["wins"] for verdict in verdicts if verdict["opponent"] == fake] == [2]
    assert "illegal move" in evolve("match", "champion", f"{fake} illegal", "--jobs", 1, status=1).err
