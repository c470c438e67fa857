"""`engine gtp` as real clients drive it, and GTP programs as players."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sgfmill import sgf, sgf_moves

from engine.genes import Weights
from engine.go.genes import GO_GENES
from engine.go.gtp.clock import Clock
from engine.go.gtp.session import Session
from engine.go.rules.board import BLACK, empty_board
from engine.go.search.searcher import Searcher
from tests.support.go import CHAMPION, SEKIS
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
        ("kgs-rules japanese", "unsupported rules"),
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


def test_an_opponent_keeps_to_simple_ko_and_the_engine_to_superko(gtp):
    ko = [
        "boardsize 7",
        *(f"play b {at}" for at in ("a2", "b1", "b3")),
        *(f"play w {at}" for at in ("c1", "c3", "d2", "b2")),
    ]
    ko += ["play b c2", "play w b2", "play w pass", "play b pass"]
    Path("loves.json").write_text(json.dumps({"format": 1, "game": "go", "weights": {"ko_takes": 9000}}))
    flags = ["--playouts", 0, "--weights", "loves.json"]
    *_, at_once, _, _, chosen, later = gtp(*ko, "reg_genmove w", "play w b2", flags=flags)
    assert (at_once, chosen != "= B2", later) == ("? illegal move", True, "=")
    assert gtp(*ko, "play b g7", "genmove w", flags=flags)[-1] == "= B2"


HANDICAP_GAME = [
    *(f"play {move}" for row in "123456" for move in (f"b E{row}", f"w F{row}")),
    *(f"play {move}" for row in "789" for move in (f"b D{row}", f"w E{row}")),
    *(f"play {move}" for move in ("w F7", "b D6", "w G3", "w H7", "w H5", "w pass")),
]


@pytest.mark.parametrize(
    ("flags", "commands", "score"),
    [
        ([], [], "B+2.5"),
        (["--courteous"], [], "W+1.5"),
        (["--rules", "AGA"], [], "W+0.5"),
        ([], ["kgs-rules chinese", "clear_board"], "W+1.5"),
        (["--courteous"], ["kgs-rules new_zealand"], "B+2.5"),
    ],
)
@pytest.mark.parametrize(
    "stones", [["set_free_handicap C3 C7 B5 D5"], ["play b C3", "play b C7", "play b B5", "play b D5", "play w pass"]]
)
def test_white_gets_points_for_a_handicap_as_the_rules_say(gtp, flags, commands, stones, score):
    game = ["boardsize 9", "komi 0.5", *commands, *stones, *HANDICAP_GAME]
    assert gtp(*game, "final_score", flags=flags)[-1] == f"= {score}"


def test_a_handicap_is_scored_as_gnu_go_scores_it(gtp, gnugo):
    game = ["boardsize 9", "komi 0.5", "set_free_handicap C3 C7 B5 D5", *HANDICAP_GAME, "final_score"]
    assert gtp(*game, flags=["--rules", "chinese"])[-1] == gnu_go_says(gnugo, game)[-1]


@pytest.mark.parametrize("seki", SEKIS.values(), ids=SEKIS)
def test_no_stone_in_a_seki_is_dead_as_gnu_go_agrees(gtp, gnugo, seki):
    stones = [(stone, x, y) for y, row in enumerate(seki.split(), 1) for x, stone in zip("ABCDEFG", row, strict=True)]
    game = ["boardsize 7", *(f"play {'b' if stone == 'X' else 'w'} {x}{y}" for stone, x, y in stones if stone != ".")]
    *_, dead, in_seki = gnu_go_says(gnugo, [*game, "final_status_list dead", "final_status_list seki"])
    assert gtp(*game, "final_status_list dead")[-1] == dead.strip() == "=" != in_seki.strip()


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
    assert gtp(*game[:-1], "kgs-genmove_cleanup b", flags=["--courteous", "--playouts", 500])[-1] != "= pass"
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


def test_a_match_with_gnu_go_is_scored_as_gnu_go_scores_it(evolve, gnugo):
    """This GNU Go leaves dead stones on the board."""
    players = ["champion,playouts=100", f"gtp:{gnugo} {GNU_GO}"]
    evolve("match", *players, "--set", "options.size=7", "--pairs", 2, "--out", "match", "--jobs", 1)
    games = sorted(Path("match/games").iterdir())
    assert len(games) == 4
    for path in games:
        verdict = gnu_go_says(gnugo, [f"loadsgf {path}", "final_score"])[1]
        assert sgf.Sgf_game.from_bytes(path.read_bytes()).get_winner().upper() == verdict[2]


def test_gnu_go_wins_every_game_against_a_player_that_calls_no_stone_dead(evolve, gnugo):
    players = [f"gtp:{gnugo} --mode gtp --level 0 --chinese-rules --seed 1", "random"]
    result = json.loads(evolve("match", *players, "--set", "options.size=7", "--pairs", 6, "--json", "--jobs", 1).out)
    assert (result["wins"], result["losses"]) == (12, 0)


def test_under_contest_rules_a_gtp_engine_s_game_is_counted_with_every_stone_alive(evolve, gnugo):
    """This GNU Go leaves dead stones on the board. The count is sgfmill's."""
    players = [f"gtp:{gnugo} --mode gtp --level 0 --chinese-rules --no-ko --seed 1", "random"]
    options = ["--set", "options.size=7", "--set", "options.rules=contest"]
    evolve("match", *players, *options, "--pairs", 3, "--out", "match", "--jobs", 1)
    games = [sgf.Sgf_game.from_bytes(path.read_bytes()) for path in Path("match/games").iterdir()]
    counted = [game for game in games if game.get_winner()]
    assert len(counted) > 3
    for game in counted:
        board, moves = sgf_moves.get_setup_and_moves(game)
        for colour, point in moves:
            if point:
                board.play(*point, colour)
        assert float(game.root.get("RE").replace("B+", "").replace("W+", "-")) == board.area_score()


def test_the_engine_over_gtp_plays_as_its_weights_do(evolve):
    outside = f"gtp:{sys.executable} -m engine gtp --playouts 50"
    small = ["--set", "options.size=7", "--pairs", 1, "--jobs", 1]
    evolve("match", "champion,playouts=50", outside, *small, "--out", "match")
    first, second = (re.findall(r"\b[BW]\[\w*\]", path.read_text()) for path in Path("match/games").iterdir())
    assert first == second
    assert len(first) > 20


def test_the_engine_keeps_its_tree_between_moves_if_its_weights_say_so(monkeypatch):
    results, search = [], Searcher.search
    monkeypatch.setattr(Searcher, "search", lambda *given: results.append(search(*given)) or results[-1])
    for reuse in (0, 1):
        session = Session(Weights.of(GO_GENES, {**CHAMPION, "search_reuse": reuse}), 500, 1, False, None)
        session.on_boardsize("5")
        session.on_genmove("b")
        session.on_genmove("w")
        assert (sum(candidate.visits for candidate in results[-1].candidates) > results[-1].playouts) == reuse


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
